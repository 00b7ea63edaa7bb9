// SuiteSparse:GraphBLAS as a contender. Operands are put in its own format, with 64-bit indices, before
// timing starts, and each run ends with a wait that finishes and sorts the result.
extern "C" {
#include <GraphBLAS.h>
}

#include <cstdlib>
#include <stdexcept>

#include "compare/contender.hpp"
#include "host_top.hpp"

namespace riffle::peers {
namespace {

using compare::Array;
using compare::Csr;
using compare::Kernel;
using compare::Problem;

void check(GrB_Info info) {
  if (info != GrB_SUCCESS) {
    throw std::runtime_error("GrB_Info " + std::to_string(info));
  }
}

// GraphBLAS takes over, and gives back, arrays from malloc.
struct Free {
  void operator()(void* data) const { std::free(data); }
};
template <class T>
using Malloced = std::unique_ptr<T, Free>;

/// The bytes of an array of 64-bit elements; GraphBLAS refuses empty ones.
GrB_Index wide_bytes(const Array& array) { return static_cast<GrB_Index>(array.size + 1) * 8; }

template <class To, class From>
Malloced<To> copy_as(const Array& array) {
  Malloced<To> copy(static_cast<To*>(std::malloc(wide_bytes(array))));
  if (!copy) {
    throw std::bad_alloc();
  }
  To* to = copy.get();
  const From* from = array.as<From>();
#pragma omp parallel for
  for (std::int64_t i = 0; i < array.size; ++i) {
    to[i] = static_cast<To>(from[i]);
  }
  return copy;
}

struct FreeMatrix {
  void operator()(GrB_Matrix matrix) const { GrB_Matrix_free(&matrix); }
};
using Matrix = std::unique_ptr<std::remove_pointer_t<GrB_Matrix>, FreeMatrix>;

Matrix empty_matrix(std::int64_t rows, std::int64_t cols) {
  GrB_Matrix matrix = nullptr;
  check(GrB_Matrix_new(&matrix, GrB_FP64, static_cast<GrB_Index>(rows), static_cast<GrB_Index>(cols)));
  return Matrix(matrix);
}

Matrix sparse_matrix(const Csr& a) {
  if (a.offsets.size == 0) {
    return nullptr;
  }
  Matrix matrix = empty_matrix(a.rows, a.cols);
  GrB_Index* offsets = copy_as<GrB_Index, int>(a.offsets).release();
  GrB_Index* indices = copy_as<GrB_Index, int>(a.indices).release();
  void* values = copy_as<double, double>(a.values).release();
  check(GxB_Matrix_pack_CSR(matrix.get(), &offsets, &indices, &values, wide_bytes(a.offsets),
                            wide_bytes(a.indices), wide_bytes(a.values), false, false, nullptr));
  return matrix;
}

Matrix dense_matrix(const Array& x, int columns) {
  if (x.size == 0) {
    return nullptr;
  }
  Matrix matrix = empty_matrix(x.size / columns, columns);
  void* values = copy_as<double, double>(x).release();
  check(GxB_Matrix_pack_FullR(matrix.get(), &values, wide_bytes(x), false, nullptr));
  return matrix;
}

Matrix new_csr(std::int64_t rows, std::int64_t cols) {
  Matrix matrix = empty_matrix(rows, cols);
  check(GrB_Matrix_set_INT32(matrix.get(), GrB_ROWMAJOR, GrB_STORAGE_ORIENTATION_HINT));
  check(GrB_Matrix_set_INT32(matrix.get(), GxB_SPARSE, static_cast<GrB_Field>(GxB_SPARSITY_CONTROL)));
  return matrix;
}

Matrix multiply(std::int64_t rows, std::int64_t cols, const Matrix& mask, const Matrix& a, const Matrix& b,
                GrB_Descriptor descriptor) {
  Matrix product = new_csr(rows, cols);
  check(GrB_mxm(product.get(), mask.get(), nullptr, GrB_PLUS_TIMES_SEMIRING_FP64, a.get(), b.get(),
                descriptor));
  return product;
}

Matrix transpose(const Csr& shape, const Matrix& a) {
  Matrix transposed = new_csr(shape.cols, shape.rows);
  check(GrB_transpose(transposed.get(), nullptr, nullptr, a.get(), nullptr));
  return transposed;
}

/// Takes the arrays out of a matrix, sorted or not, and keeps them until the next.
class Unpacker {
 public:
  compare::Result unpack(const Matrix& matrix) {
    GrB_Index rows = 0;
    GrB_Index unused_size = 0;
    GrB_Index* offsets = nullptr;
    GrB_Index* indices = nullptr;
    void* values = nullptr;
    bool jumbled = false;
    check(GrB_Matrix_nrows(&rows, matrix.get()));
    check(GxB_Matrix_unpack_CSR(matrix.get(), &offsets, &indices, &values, &unused_size, &unused_size,
                                &unused_size, nullptr, &jumbled, nullptr));
    offsets_.reset(offsets);
    indices_.reset(indices);
    values_.reset(static_cast<double*>(values));
    return {compare::array_of(offsets, rows + 1), compare::array_of(indices, offsets[rows]),
            compare::array_of(values_.get(), offsets[rows])};
  }

 private:
  Malloced<GrB_Index> offsets_;
  Malloced<GrB_Index> indices_;
  Malloced<double> values_;
};

class TopRowDots : public HostTop {
 public:
  explicit TopRowDots(const Problem& problem)
      : HostTop(problem), cols_(problem.b.cols), b_(sparse_matrix(problem.b)) {}

 private:
  compare::Result multiply(const Csr& rows) override {
    unpacker_ = {};
    return unpacker_.unpack(peers::multiply(rows.rows, cols_, nullptr, sparse_matrix(rows), b_, nullptr));
  }

  std::int64_t cols_;
  Matrix b_;
  Unpacker unpacker_;
};

class GraphBlasTrial : public compare::Trial {
 public:
  GraphBlasTrial(const Problem& problem, std::string_view method)
      : problem_(problem),
        by_dots_(method == "dot"),
        a_(sparse_matrix(problem.a)),
        b_(sparse_matrix(problem.b)),
        c_(sparse_matrix(problem.c)),
        x_(dense_matrix(problem.x, problem.columns)),
        z_(dense_matrix(problem.z, problem.columns)) {
    if (by_dots_) b_ = transpose(problem.b, b_);  // a triangle counter has both triangles at hand
    if (problem.kernel == Kernel::assemble) {
      triplet_rows_ = copy_as<GrB_Index, int>(problem.entry_rows);
      triplet_cols_ = copy_as<GrB_Index, int>(problem.a.indices);
    }
  }

  void run() override {
    const Csr& a = problem_.a;
    output_.reset();
    switch (problem_.kernel) {
      case Kernel::spgemm:
        output_ = multiply(a.rows, problem_.b.cols, nullptr, a_, b_, nullptr);
        break;
      case Kernel::galerkin:
        output_ = multiply(a.rows, problem_.c.cols, nullptr, a_,
                           multiply(problem_.b.rows, problem_.c.cols, nullptr, b_, c_, nullptr), nullptr);
        break;
      case Kernel::masked_spgemm:
        output_ = by_dots_ ? multiply(a.rows, a.rows, c_, a_, b_, GrB_DESC_ST1)
                           : multiply(a.rows, problem_.b.cols, c_, a_, b_, GrB_DESC_S);
        break;
      case Kernel::row_dots:
        output_ = multiply(a.rows, a.rows, c_, a_, a_, GrB_DESC_ST1);
        break;
      case Kernel::sddmm:
        output_ = multiply(a.rows, a.cols, a_, x_, z_, GrB_DESC_ST1);
        break;
      case Kernel::transpose:
        output_ = transpose(a, a_);
        break;
      case Kernel::add:
        output_ = new_csr(a.rows, a.cols);
        check(GrB_Matrix_eWiseAdd_BinaryOp(output_.get(), nullptr, nullptr, GrB_PLUS_FP64, a_.get(), b_.get(),
                                           nullptr));
        break;
      default:
        output_ = new_csr(a.rows, a.cols);
        check(GrB_Matrix_build_FP64(output_.get(), triplet_rows_.get(), triplet_cols_.get(),
                                    a.values.as<double>(), static_cast<GrB_Index>(a.entries()),
                                    GrB_PLUS_FP64));
    }
    check(GrB_Matrix_wait(output_.get(), GrB_MATERIALIZE));
  }

  compare::Result result() override {
    const compare::Result csr = unpacker_.unpack(output_);
    switch (problem_.kernel) {
      case Kernel::masked_spgemm:
      case Kernel::row_dots:
        return values_at(problem_.c, csr);
      case Kernel::sddmm:
        return values_at(problem_.a, csr);
      default:
        return csr;
    }
  }

 private:
  /// GraphBLAS leaves out the mask's entries that have no terms; here they become zeros.
  compare::Result values_at(const Csr& mask, const compare::Result& csr) {
    const int* mask_offsets = mask.offsets.as<int>();
    const int* mask_indices = mask.indices.as<int>();
    const auto* offsets = csr.offsets.as<std::int64_t>();
    const auto* indices = csr.indices.as<std::int64_t>();
    auto* y = problem_.y.as<double>();
#pragma omp parallel for schedule(guided)
    for (std::int64_t row = 0; row < mask.rows; ++row) {
      std::int64_t next = offsets[row];
      for (int entry = mask_offsets[row]; entry < mask_offsets[row + 1]; ++entry) {
        const bool present = next < offsets[row + 1] && indices[next] == mask_indices[entry];
        y[entry] = present ? csr.values.as<double>()[next++] : 0;
      }
    }
    return {{}, {}, problem_.y};
  }

  Problem problem_;
  bool by_dots_;
  Matrix a_;
  Matrix b_;
  Matrix c_;
  Matrix x_;
  Matrix z_;
  Matrix output_;
  Malloced<GrB_Index> triplet_rows_;
  Malloced<GrB_Index> triplet_cols_;
  Unpacker unpacker_;
};

class GraphBlasPeer : public compare::Contender {
 public:
  [[nodiscard]] compare::Identity identity() const override {
    return {"graphblas",
            std::to_string(GxB_IMPLEMENTATION_MAJOR) + "." + std::to_string(GxB_IMPLEMENTATION_MINOR) + "." +
                std::to_string(GxB_IMPLEMENTATION_SUB),
            compare::Place::host, "openmp"};
  }

  [[nodiscard]] std::vector<std::string> methods(const Problem& problem) const override {
    if (problem.kernel == Kernel::top_row_dots) return {"mxm, select"};
    if (!problem.has_default_types() || problem.planned) {
      return {};
    }
    switch (problem.kernel) {
      case Kernel::masked_spgemm:
        return {"saxpy", "dot"};
      case Kernel::spgemm:
      case Kernel::galerkin:
      case Kernel::transpose:
      case Kernel::add:
      case Kernel::assemble:
      case Kernel::sddmm:
      case Kernel::row_dots:
        return {"default"};
      default:
        return {};
    }
  }

  std::unique_ptr<compare::Trial> prepare(const Problem& problem, std::string_view method) override {
    if (problem.kernel == Kernel::top_row_dots) return std::make_unique<TopRowDots>(problem);
    return std::make_unique<GraphBlasTrial>(problem, method);
  }
};

}  // namespace
}  // namespace riffle::peers

extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int threads) {
  using riffle::peers::check;
  check(GrB_init(GrB_NONBLOCKING));
  check(GrB_Global_set_INT32(GrB_GLOBAL, threads, static_cast<GrB_Field>(GxB_GLOBAL_NTHREADS)));
  // Its compiled-in kernels cover doubles. The rest would be compiled into the user's home folder.
  check(GrB_Global_set_INT32(GrB_GLOBAL, GxB_JIT_OFF, static_cast<GrB_Field>(GxB_JIT_C_CONTROL)));
  contenders.push_back(std::make_unique<riffle::peers::GraphBlasPeer>());
}
