// cuBLAS as a contender on a sparse matrix stored with all its zeros.
#include <cublas_v2.h>

#include "cuda_pool.hpp"

namespace riffle::peers {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

class DenseProduct : public compare::Trial {
 public:
  DenseProduct(cublasHandle_t handle, const compare::Problem& problem) : handle_(handle), problem_(problem) {}
  void run() override {
    constexpr double one = 1;
    constexpr double zero = 0;
    const int rows = static_cast<int>(problem_.a.rows);
    const int cols = static_cast<int>(problem_.a.cols);
    const int n = problem_.columns;
    const double* a = problem_.z.as<double>();
    const double* x = problem_.x.as<double>();
    auto* y = problem_.y.as<double>();
    // cuBLAS is column-major, so it sees the transposes: y^T = x^T a^T.
    check(n == 1 ? cublasDgemv(handle_, CUBLAS_OP_T, cols, rows, &one, a, cols, x, 1, &zero, y, 1)
                 : cublasDgemm(handle_, CUBLAS_OP_N, CUBLAS_OP_N, n, rows, cols, &one, x, n, a, cols, &zero,
                               y, n));
  }
  compare::Result result() override { return {{}, {}, problem_.y}; }

 private:
  cublasHandle_t handle_;
  compare::Problem problem_;
};

class CublasPeer : public CudaPeer {
 public:
  CublasPeer() {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    handle_.reset(handle);
  }
  [[nodiscard]] compare::Identity identity() const override {
    return {"cublas", std::to_string(CUBLAS_VER_MAJOR) + "." + std::to_string(CUBLAS_VER_MINOR),
            compare::Place::device, ""};
  }
  [[nodiscard]] std::vector<std::string> methods(const compare::Problem& problem) const override {
    if (problem.kernel != compare::Kernel::densified) return {};
    return {"dense"};
  }
  std::unique_ptr<compare::Trial> prepare(const compare::Problem& problem,
                                          std::string_view /*method*/) override {
    return std::make_unique<DenseProduct>(handle_.get(), problem);
  }

 private:
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> handle_{nullptr, &cublasDestroy};
};

}  // namespace
}  // namespace riffle::peers

extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int /*threads*/) {
  contenders.push_back(std::make_unique<riffle::peers::CublasPeer>());
}
