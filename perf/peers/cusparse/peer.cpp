// cuSPARSE as a contender, with every CSR algorithm that it has for each operation.
#include "common.hpp"

namespace riffle::peers::cusparse {
namespace {

using compare::Kernel;

class CusparsePeer : public CudaPeer {
 public:
  [[nodiscard]] compare::Identity identity() const override {
    const auto property = [](libraryPropertyType which) {
      int value = 0;
      check(cusparseGetProperty(which, &value));
      return std::to_string(value);
    };
    int cuda = 0;
    check(cudaRuntimeGetVersion(&cuda));
    return {"cusparse",
            property(MAJOR_VERSION) + "." + property(MINOR_VERSION) + "." + property(PATCH_LEVEL) +
                " (CUDA " + std::to_string(cuda / 1000) + "." + std::to_string(cuda % 1000 / 10) + ")",
            compare::Place::device, ""};
  }

  [[nodiscard]] std::vector<std::string> methods(const Problem& problem) const override {
    using Methods = std::vector<std::string>;
    const bool usual = problem.has_default_types();
    switch (problem.kernel) {
      case Kernel::spgemm:
      case Kernel::galerkin:
        return problem.planned ? Methods{"reuse"} : Methods{"ALG1", "ALG2", "ALG3"};
      case Kernel::top_row_dots:
        return {"ALG1", "ALG2", "ALG3"};
      case Kernel::blocked_spmv:
        return {"bsrmv"};
      case Kernel::spmv:
        return {"ALG1", "ALG2"};
      case Kernel::spmm:
        return problem.transposed ? Methods{"ALG2", "ALG1"} : Methods{"ALG2", "ALG3", "ALG1"};
      case Kernel::sddmm:
        return {"default"};
      case Kernel::transpose:
        return usual && !problem.planned ? Methods{"csr2cscEx2"} : Methods{};
      case Kernel::add:
        return usual ? Methods{"csrgeam2"} : Methods{};
      case Kernel::color:
        return {"csrcolor"};
      default:
        return {};
    }
  }

  TrialPointer prepare(const Problem& problem, std::string_view method) override {
    switch (problem.kernel) {
      case Kernel::spgemm:
      case Kernel::galerkin:
        return product(handle_.get(), problem, method);
      case Kernel::top_row_dots:
        return top_row_dots(handle_.get(), problem, method);
      case Kernel::blocked_spmv:
        return blocked_spmv(handle_.get(), problem);
      case Kernel::transpose:
        return transpose(handle_.get(), problem);
      case Kernel::add:
        return add(handle_.get(), problem);
      case Kernel::color:
        return color(handle_.get(), problem);
      default:
        return dense_product(handle_.get(), problem, method);
    }
  }

 private:
  using Handle = Owned<cusparseHandle_t, cusparseDestroy>;
  Handle handle_ = create<Handle>(cusparseCreate);
};

}  // namespace
}  // namespace riffle::peers::cusparse

extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int /*threads*/) {
  contenders.push_back(std::make_unique<riffle::peers::cusparse::CusparsePeer>());
}
