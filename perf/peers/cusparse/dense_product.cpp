// SpMV, SpMM and SDDMM. Workspace is allocated beforehand; only a planned problem is preprocessed.
#include <functional>
#include <utility>

#include "common.hpp"

namespace riffle::peers::cusparse {
namespace {

using DenseVector = Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec>;
using DenseMatrix = Owned<cusparseDnMatDescr_t, cusparseDestroyDnMat>;

DenseVector describe_vector(const compare::Array& x) {
  return create<DenseVector>(cusparseCreateDnVec, x.size, x.data, value_type(x));
}

DenseMatrix describe_matrix(const compare::Array& x, int columns) {
  return create<DenseMatrix>(cusparseCreateDnMat, x.size / columns, columns, columns, x.data, value_type(x),
                             CUSPARSE_ORDER_ROW);
}

class DenseProduct : public compare::Trial {
 public:
  DenseProduct(cusparseHandle_t handle, const Problem& problem, std::string_view method) : y_(problem.y) {
    const auto op = problem.transposed ? CUSPARSE_OPERATION_TRANSPOSE : plain;
    const void* alpha = one(y_);
    const cudaDataType type = value_type(y_);
    compare::Csr a = problem.a;
    if (problem.kernel == compare::Kernel::sddmm) {
      a.values = y_;
    }
    a_ = describe(a);

    if (problem.kernel == compare::Kernel::spmv) {
      vectors_ = {describe_vector(problem.x), describe_vector(y_)};
      const auto algorithm = method == "ALG1" ? CUSPARSE_SPMV_CSR_ALG1 : CUSPARSE_SPMV_CSR_ALG2;
      set_up(problem, cusparseSpMV_bufferSize, cusparseSpMV_preprocess, cusparseSpMV, handle, op, alpha,
             a_.get(), vectors_[0].get(), zero.data(), vectors_[1].get(), type, algorithm);
    } else if (problem.kernel == compare::Kernel::spmm) {
      matrices_ = {describe_matrix(problem.x, problem.columns), describe_matrix(y_, problem.columns)};
      const auto later = method == "ALG2" ? CUSPARSE_SPMM_CSR_ALG2 : CUSPARSE_SPMM_CSR_ALG3;
      const auto algorithm = method == "ALG1" ? CUSPARSE_SPMM_CSR_ALG1 : later;
      set_up(problem, cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM, handle, op, plain,
             alpha, a_.get(), matrices_[0].get(), zero.data(), matrices_[1].get(), type, algorithm);
    } else {
      matrices_ = {describe_matrix(problem.x, problem.columns), describe_matrix(problem.z, problem.columns)};
      set_up(problem, cusparseSDDMM_bufferSize, cusparseSDDMM_preprocess, cusparseSDDMM, handle, plain,
             CUSPARSE_OPERATION_TRANSPOSE, alpha, matrices_[0].get(), matrices_[1].get(), zero.data(),
             a_.get(), type, CUSPARSE_SDDMM_ALG_DEFAULT);
    }
  }
  void reset() override {
    // The calls may multiply y's old values by beta, and zero times NaN is NaN.
    if (!std::exchange(cleared_, true)) check(cudaMemsetAsync(y_.data, 0, y_.bytes()));
  }
  void run() override { run_(); }
  compare::Result result() override { return {{}, {}, y_}; }

 private:
  /// The three calls of each operation differ only in their last argument.
  template <class Size, class Step, class... Arguments>
  void set_up(const Problem& problem, Size workspace_size, Step preprocess, Step compute,
              Arguments... arguments) {
    std::size_t bytes = 0;
    check(workspace_size(arguments..., &bytes));
    workspace_ = DeviceBuffer(bytes);
    if (problem.planned) {
      const cusparseStatus_t status = preprocess(arguments..., workspace_.get());
      if (status != CUSPARSE_STATUS_NOT_SUPPORTED) check(status);  // not every algorithm has this step
    }
    run_ = [=, workspace = workspace_.get()] { check(compute(arguments..., workspace)); };
  }

  compare::Array y_;
  bool cleared_ = false;
  SparseMatrix a_;
  std::array<DenseVector, 2> vectors_;
  std::array<DenseMatrix, 2> matrices_;
  DeviceBuffer workspace_;
  std::function<void()> run_;
};

}  // namespace

TrialPointer dense_product(cusparseHandle_t handle, const Problem& problem, std::string_view method) {
  return std::make_unique<DenseProduct>(handle, problem, method);
}

}  // namespace riffle::peers::cusparse
