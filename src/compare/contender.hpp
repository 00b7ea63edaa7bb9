// What the comparison harness asks of anything it times: one of Riffle's backends, or a peer library.
// Peers are separate shared libraries, and this header is all that they know of Riffle.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace riffle::compare {

enum class Element : std::uint8_t { int32, int64, real32, real64, complex128 };

constexpr std::size_t size_of(Element element) {
  if (element == Element::complex128) {
    return 16;
  }
  return element == Element::int32 || element == Element::real32 ? 4 : 8;
}

/// The element type of T; any class type is taken to be a library's complex double.
template <class T>
constexpr Element element_of() {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8 || sizeof(T) == sizeof(std::complex<double>));
  if constexpr (std::is_integral_v<T>) {
    return sizeof(T) == 4 ? Element::int32 : Element::int64;
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? Element::real32 : Element::real64;
  } else {
    return Element::complex128;
  }
}

/// Somebody else's array, in the memory of the contender that is given it or returns it.
struct Array {
  void* data = nullptr;
  std::int64_t size = 0;
  Element element = Element::int32;

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data);
  }
  [[nodiscard]] std::size_t bytes() const { return static_cast<std::size_t>(size) * size_of(element); }
};

template <class T, class Size>
Array array_of(const T* data, Size size) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the peers' C interfaces lack const.
  return {const_cast<T*>(data), static_cast<std::int64_t>(size), element_of<T>()};
}

/// A matrix with indices from 0, sorted rows and no duplicates.
struct Csr {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Array offsets;
  Array indices;
  Array values;

  [[nodiscard]] std::int64_t entries() const { return indices.size; }
};

/// What to compute, from which members of Problem. Dense matrices are row-major.
enum class Kernel : std::uint8_t {
  validate,         ///< check a
  segmented_merge,  ///< merge a's rows, indices as keys, into the segments given
  spgemm,           ///< a b
  galerkin,         ///< a (b c)
  masked_spgemm,    ///< the values of a b at c's entries
  transpose,        ///< a^T
  add,              ///< a + b
  assemble,         ///< the matrix of a's shape from the triplets (entry_rows, a.indices, a.values)
  spmv,             ///< y = op(a) x
  spmm,             ///< y = op(a) x with `columns` columns
  sddmm,            ///< y = the values of x z^T at a's entries, with `columns` columns in x and z
  row_dots,         ///< y = the values of a a^T at c's entries, whose rows are also in entry_rows
  color,            ///< distance-1 colors of the symmetric graph a
  color_distance2,  ///< distance-2 colors of the symmetric graph a
  gauss_seidel,     ///< y = one symmetric multicolor sweep on a y = x, from y = 0
  color_columns,    ///< colors of a's columns, which differ where they share a row
  aggregate,        ///< multigrid aggregates of the symmetric graph a, as labels in the place of colors
  top_row_dots,     ///< the `columns` largest entries of each row of a b, where b = c^T, in batches
  blocked_spmv,     ///< y = a x, where b is a again in 3 by 3 row-major blocks
  densified,        ///< y = a x with `columns` columns, where z is a again as a dense matrix
};

struct Problem {
  Kernel kernel = Kernel::validate;
  std::string_view variant;  ///< Which of Riffle's methods to use; empty for its default.
  bool planned = false;      ///< Analysis belongs in Contender::prepare, not in Trial::run.
  bool transposed = false;
  int columns = 1;

  Csr a;
  Csr b;
  Csr c;
  Array segment_runs;     ///< The first row of each segment or batch, then a.rows.
  Array segment_offsets;  ///< The first entry of each segment, then a's entry count.
  Array entry_rows;
  Array x;
  Array z;
  Array y;  ///< Room for a dense result.

  /// Whether the operands are the usual doubles with 32-bit indices.
  [[nodiscard]] bool has_default_types() const {
    return a.values.element == Element::real64 && a.indices.element == Element::int32;
  }
};

/// A matrix fills all three arrays, a merge the last two, colors `indices`, and a dense result `values`.
/// Top row dots are 64-bit `indices` and their `values`, largest first, padded with -1 and 0.
struct Result {
  Array offsets;
  Array indices;
  Array values;
};

/// One contender set up for one problem.
class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial(Trial&&) = delete;
  Trial& operator=(const Trial&) = delete;
  Trial& operator=(Trial&&) = delete;
  virtual ~Trial() = default;

  /// Untimed, before each run or batch of runs: restores what a run in place has overwritten.
  virtual void reset() {}
  /// Timed: drops the previous result and starts computing it again.
  virtual void run() = 0;
  /// Untimed: the last run's result, valid until the next call.
  virtual Result result() = 0;
};

enum class Place : std::uint8_t { host, device };

struct Identity {
  std::string name;
  std::string version;
  Place place = Place::host;
  std::string thread_pool;  ///< Whose worker threads it uses; they may spin for a while after a call.
};

class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender(Contender&&) = delete;
  Contender& operator=(const Contender&) = delete;
  Contender& operator=(Contender&&) = delete;
  virtual ~Contender() = default;

  [[nodiscard]] virtual Identity identity() const = 0;
  /// The algorithms to try, of which the fastest counts; none if it does not do this problem.
  /// Only the problem's kind and types may be looked at: its arrays are not in place yet.
  [[nodiscard]] virtual std::vector<std::string> methods(const Problem& problem) const = 0;
  /// The problem's arrays outlive the trial. Failures are exceptions.
  virtual std::unique_ptr<Trial> prepare(const Problem& problem, std::string_view method) = 0;
  /// Returns when all work that its trials started has finished.
  virtual void wait() {}
  /// Called after each problem, to give back pooled memory that would starve the other contenders.
  virtual void release() {}
};

using Contenders = std::vector<std::unique_ptr<Contender>>;

}  // namespace riffle::compare

/// The one symbol that a peer's library exports. It appends its contenders, set to `threads` threads.
extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int threads);
