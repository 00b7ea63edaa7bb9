// The problem that each operation poses on one matrix.
#pragma once

#include <array>
#include <map>

#include "compare/derive.hpp"
#include "compare/operations.hpp"
#include "io/host_matrix.hpp"

namespace riffle::compare {

/// Derives each operand once, when it is first needed, and keeps it in host memory.
class Inputs {
 public:
  /// Throws if the matrix is too large for 32-bit offsets.
  explicit Inputs(io::HostMatrix matrix);

  /// Throws Skipped if the operation does not apply to this matrix. The problem's y has no memory yet.
  Problem problem(const Operation& operation);

  [[nodiscard]] const io::HostMatrix& matrix() const { return matrix_; }

 private:
  Problem operands(const Operation& operation);
  Problem merge_operands(std::int64_t rows_per_segment);
  Problem product_operands(const Operation& operation);
  Problem top_operands(int count);
  Problem dense_operands(const Operation& operation);
  Problem graph_operands(Kernel kernel);
  Problem galerkin_operands(int level);

  Csr with_values(Element element);
  Csr transpose(Element element);
  Csr graph();
  Array dense(std::int64_t size, Element element, std::uint64_t seed);
  Csr widened(Csr a);

  template <class T>
  static T cached(std::map<std::string, T>& cache, const std::string& key, const auto& derive) {
    const auto found = cache.find(key);
    return found != cache.end() ? found->second : cache.emplace(key, derive()).first->second;
  }

  io::HostMatrix matrix_;
  Arena arena_;
  Csr given_;
  std::map<std::string, Csr> matrices_;
  std::map<std::string, Problem> problems_;
  std::map<std::string, Array> arrays_;
};

/// A problem of the operation's kind and types, without arrays: enough for Contender::methods.
Problem outline_of(const Operation& operation);

/// Every array that a problem's kernel may read.
std::array<Array*, 14> operand_arrays(Problem& problem);

/// The fewest bytes that solving it must move: operands once in, result once out. A plan may hold
/// patterns in any form, so only values count for a planned problem.
double floor_bytes(Problem problem, const Result& result);

}  // namespace riffle::compare
