// oneMKL's inspector-executor sparse routines as a contender.
#define MKL_Complex16 std::complex<double>
#include <complex>
// The definition above must come first.
#include <mkl_cblas.h>
#include <mkl_service.h>
#include <mkl_spblas.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "compare/contender.hpp"
#include "host_top.hpp"

namespace riffle::peers {
namespace {

using compare::Csr;
using compare::Element;
using compare::Kernel;
using compare::Problem;
using Complex = std::complex<double>;

constexpr auto plain = SPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto transposed = SPARSE_OPERATION_TRANSPOSE;
constexpr matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL, SPARSE_DIAG_NON_UNIT};

void check(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS) {
    throw std::runtime_error("sparse_status_t " + std::to_string(status));
  }
}

/// The calls whose names depend on the value and index types.
template <class ValueType, class IndexType, auto Create, auto Export, auto Multiply, auto Order, auto Destroy>
struct Calls {
  using Value = ValueType;
  using Index = IndexType;
  static constexpr auto create = Create;
  static constexpr auto export_csr = Export;
  static constexpr auto multiply = Multiply;
  static constexpr auto order = Order;
  static constexpr auto destroy = Destroy;
};
template <class Value, auto Create, auto Export>
using Calls32 = Calls<Value, int, Create, Export, mkl_sparse_spmm, mkl_sparse_order, mkl_sparse_destroy>;
using DoubleCalls = Calls32<double, mkl_sparse_d_create_csr, mkl_sparse_d_export_csr>;
using FloatCalls = Calls32<float, mkl_sparse_s_create_csr, mkl_sparse_s_export_csr>;
using ComplexCalls = Calls32<Complex, mkl_sparse_z_create_csr, mkl_sparse_z_export_csr>;
using WideCalls = Calls<double, MKL_INT64, mkl_sparse_d_create_csr_64, mkl_sparse_d_export_csr_64,
                        mkl_sparse_spmm_64, mkl_sparse_order_64, mkl_sparse_destroy_64>;

template <class Mkl = DoubleCalls>
class Matrix {
 public:
  using Index = typename Mkl::Index;
  using Value = typename Mkl::Value;

  Matrix() = default;
  explicit Matrix(const Csr& a) {
    check(Mkl::create(&handle_, SPARSE_INDEX_BASE_ZERO, static_cast<Index>(a.rows),
                      static_cast<Index>(a.cols), a.offsets.as<Index>(), a.offsets.as<Index>() + 1,
                      a.indices.as<Index>(), a.values.as<Value>()));
  }
  Matrix(const Matrix&) = delete;
  Matrix(Matrix&&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  Matrix& operator=(Matrix&&) = delete;
  ~Matrix() { clear(); }

  [[nodiscard]] sparse_matrix_t get() const { return handle_; }
  /// For a call that fills this matrix again.
  sparse_matrix_t* address() { return &handle_; }
  /// For a call that makes a new matrix.
  sparse_matrix_t* replacement() {
    clear();
    return &handle_;
  }

  compare::Result result() {
    sparse_index_base_t base{};
    Index rows = 0;
    Index cols = 0;
    Index* begins = nullptr;
    Index* ends = nullptr;
    Index* indices = nullptr;
    Value* values = nullptr;
    check(Mkl::export_csr(handle_, &base, &rows, &cols, &begins, &ends, &indices, &values));
    if (ends != begins + 1) {
      throw std::runtime_error("the result is not three-array CSR");
    }
    return {compare::array_of(begins, rows + 1), compare::array_of(indices, begins[rows]),
            compare::array_of(values, begins[rows])};
  }

 private:
  void clear() {
    if (handle_ != nullptr) {
      Mkl::destroy(handle_);
      handle_ = nullptr;
    }
  }

  sparse_matrix_t handle_ = nullptr;
};

/// A B or A (B C); only the final result is sorted.
template <class Mkl>
class Product : public compare::Trial {
 public:
  explicit Product(const Problem& problem)
      : triple_(problem.kernel == Kernel::galerkin),
        a_(problem.a),
        b_(problem.b),
        c_(triple_ ? problem.c : problem.b) {}
  void run() override {
    Matrix<Mkl> inner;
    sparse_matrix_t* output = product_.replacement();
    if (triple_) {
      check(Mkl::multiply(plain, b_.get(), c_.get(), inner.address()));
    }
    check(Mkl::multiply(plain, a_.get(), triple_ ? inner.get() : b_.get(), output));
    check(Mkl::order(product_.get()));
  }
  compare::Result result() override { return product_.result(); }

 private:
  bool triple_;
  Matrix<Mkl> a_;
  Matrix<Mkl> b_;
  Matrix<Mkl> c_;
  Matrix<Mkl> product_;
};

/// The last stage of the two-stage product. Repeating it writes the values in the first call's unsorted
/// order, even after mkl_sparse_order, so a stored permutation sorts them.
class Refill : public compare::Trial {
 public:
  explicit Refill(const Problem& problem) : a_(problem.a), b_(problem.b) {
    stage(SPARSE_STAGE_NNZ_COUNT);
    stage(SPARSE_STAGE_FINALIZE_MULT);
    const compare::Result unsorted = product_.result();
    const int* offsets = unsorted.offsets.as<int>();
    const int* columns = unsorted.indices.as<int>();
    size_ = unsorted.indices.size;
    sources_ = std::make_unique_for_overwrite<int[]>(size_);
    columns_ = std::make_unique_for_overwrite<int[]>(size_);
    values_ = std::make_unique_for_overwrite<double[]>(size_);
    int* sources = sources_.get();
#pragma omp parallel for schedule(dynamic, 64)
    for (std::int64_t row = 0; row < problem.a.rows; ++row) {
      std::iota(sources + offsets[row], sources + offsets[row + 1], offsets[row]);
      std::sort(sources + offsets[row], sources + offsets[row + 1],
                [&](int i, int j) { return columns[i] < columns[j]; });
      for (int i = offsets[row]; i < offsets[row + 1]; ++i) columns_[i] = columns[sources[i]];
    }
  }
  void run() override {
    stage(SPARSE_STAGE_FINALIZE_MULT);
    const double* unsorted = product_.result().values.as<double>();
#pragma omp parallel for
    for (std::int64_t i = 0; i < size_; ++i) values_[i] = unsorted[sources_[i]];
  }
  compare::Result result() override {
    return {product_.result().offsets, compare::array_of(columns_.get(), size_),
            compare::array_of(values_.get(), size_)};
  }

 private:
  void stage(sparse_request_t request) {
    check(mkl_sparse_sp2m(plain, general, a_.get(), plain, general, b_.get(), request, product_.address()));
  }

  Matrix<> a_;
  Matrix<> b_;
  Matrix<> product_;
  std::int64_t size_ = 0;
  std::unique_ptr<int[]> sources_;
  std::unique_ptr<int[]> columns_;
  std::unique_ptr<double[]> values_;
};

/// Both calls give sorted rows from sorted inputs, which the harness checks.
class TransposeOrAdd : public compare::Trial {
 public:
  explicit TransposeOrAdd(const Problem& problem)
      : adds_(problem.kernel == Kernel::add), a_(problem.a), b_(adds_ ? problem.b : problem.a) {}
  void run() override {
    check(adds_ ? mkl_sparse_d_add(plain, a_.get(), 1, b_.get(), output_.replacement())
                : mkl_sparse_convert_csr(a_.get(), transposed, output_.replacement()));
  }
  compare::Result result() override { return output_.result(); }

 private:
  bool adds_;
  Matrix<> a_;
  Matrix<> b_;
  Matrix<> output_;
};

class DenseProduct : public compare::Trial {
 public:
  DenseProduct(const Problem& problem, std::string_view method)
      : problem_(problem), op_(problem.transposed ? transposed : plain), a_(problem.a) {
    constexpr int expected_calls = 1000;
    if (method == "optimized") {
      check(problem.kernel == Kernel::spmv
                ? mkl_sparse_set_mv_hint(a_.get(), op_, general, expected_calls)
                : mkl_sparse_set_mm_hint(a_.get(), op_, general, SPARSE_LAYOUT_ROW_MAJOR, problem.columns,
                                         expected_calls));
      check(mkl_sparse_optimize(a_.get()));
    }
  }
  void run() override {
    const int n = problem_.columns;
    const auto* x = problem_.x.as<double>();
    auto* y = problem_.y.as<double>();
    check(problem_.kernel == Kernel::spmv
              ? mkl_sparse_d_mv(op_, 1, a_.get(), general, x, 0, y)
              : mkl_sparse_d_mm(op_, 1, a_.get(), general, SPARSE_LAYOUT_ROW_MAJOR, x, n, n, 0, y, n));
  }
  compare::Result result() override { return {{}, {}, problem_.y}; }

 private:
  Problem problem_;
  sparse_operation_t op_;
  Matrix<> a_;
};

class TopRowDots : public HostTop {
 public:
  explicit TopRowDots(const Problem& problem) : HostTop(problem), b_(problem.b) {}

 private:
  compare::Result multiply(const Csr& rows) override {
    check(mkl_sparse_spmm(plain, Matrix<>(rows).get(), b_.get(), product_.replacement()));
    return product_.result();
  }

  Matrix<> b_;
  Matrix<> product_;
};

class DenseBlas : public compare::Trial {
 public:
  explicit DenseBlas(const Problem& problem) : problem_(problem) {}
  void run() override {
    const int rows = static_cast<int>(problem_.a.rows);
    const int cols = static_cast<int>(problem_.a.cols);
    const int n = problem_.columns;
    const double* a = problem_.z.as<double>();
    const double* x = problem_.x.as<double>();
    auto* y = problem_.y.as<double>();
    if (n == 1) {
      cblas_dgemv(CblasRowMajor, CblasNoTrans, rows, cols, 1, a, cols, x, 1, 0, y, 1);
    } else {
      cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, n, cols, 1, a, cols, x, n, 0, y, n);
    }
  }
  compare::Result result() override { return {{}, {}, problem_.y}; }

 private:
  Problem problem_;
};

std::unique_ptr<compare::Trial> product(const Problem& problem) {
  if (problem.planned) {
    return std::make_unique<Refill>(problem);
  }
  if (problem.a.indices.element == Element::int64) {
    return std::make_unique<Product<WideCalls>>(problem);
  }
  switch (problem.a.values.element) {
    case Element::real32:
      return std::make_unique<Product<FloatCalls>>(problem);
    case Element::complex128:
      return std::make_unique<Product<ComplexCalls>>(problem);
    default:
      return std::make_unique<Product<DoubleCalls>>(problem);
  }
}

class MklPeer : public compare::Contender {
 public:
  [[nodiscard]] compare::Identity identity() const override {
    MKLVersion version{};
    mkl_get_version(&version);
    return {"onemkl", std::to_string(version.MajorVersion) + "." + std::to_string(version.UpdateVersion),
            compare::Place::host, "openmp"};
  }

  [[nodiscard]] std::vector<std::string> methods(const Problem& problem) const override {
    using Methods = std::vector<std::string>;
    if (problem.kernel == Kernel::spgemm && !problem.planned) {
      return {"spmm, order"};
    }
    if (!problem.has_default_types()) {
      return {};
    }
    switch (problem.kernel) {
      case Kernel::spgemm:
        return {"sp2m, gather"};
      case Kernel::top_row_dots:
        return {"spmm, select"};
      case Kernel::densified:
        return {"dense"};
      case Kernel::galerkin:
      case Kernel::transpose:
      case Kernel::add:
        return problem.planned ? Methods{} : Methods{"plain"};
      case Kernel::spmv:
      case Kernel::spmm:
        // Optimizing a transposed call may store the transpose, which is not the call being compared.
        return problem.planned && !problem.transposed ? Methods{"optimized", "plain"} : Methods{"plain"};
      default:
        return {};
    }
  }

  std::unique_ptr<compare::Trial> prepare(const Problem& problem, std::string_view method) override {
    switch (problem.kernel) {
      case Kernel::transpose:
      case Kernel::add:
        return std::make_unique<TransposeOrAdd>(problem);
      case Kernel::spmv:
      case Kernel::spmm:
        return std::make_unique<DenseProduct>(problem, method);
      case Kernel::top_row_dots:
        return std::make_unique<TopRowDots>(problem);
      case Kernel::densified:
        return std::make_unique<DenseBlas>(problem);
      default:
        return product(problem);
    }
  }
};

}  // namespace
}  // namespace riffle::peers

extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int threads) {
  mkl_set_dynamic(0);  // or it would use fewer threads than the others where cores have two
  mkl_set_num_threads(threads);
  contenders.push_back(std::make_unique<riffle::peers::MklPeer>());
}
