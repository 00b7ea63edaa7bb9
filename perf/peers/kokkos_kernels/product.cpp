// A B and A (B C). The numeric phase sorts its result.
#include <KokkosSparse_spgemm.hpp>
#include <deque>

#include "common.hpp"

namespace riffle::peers::kk {
namespace {

template <class Space>
class Product {
 public:
  Product(const Matrix<Space>& a, const Matrix<Space>& b) : a_(a), b_(b) {
    handle_.create_spgemm_handle(KokkosSparse::SPGEMM_KK);  // the default on a CPU is the serial code
    KokkosSparse::spgemm_symbolic(handle_, a_, false, b_, false, c_);
    fill();  // a product that takes this one as its operand needs the column indices
  }
  void fill() { KokkosSparse::spgemm_numeric(handle_, a_, false, b_, false, c_); }
  [[nodiscard]] const Matrix<Space>& result() const { return c_; }

 private:
  Handle<Space> handle_;
  Matrix<Space> a_;
  Matrix<Space> b_;
  Matrix<Space> c_;
};

template <class Space>
class Products : public compare::Trial {
 public:
  explicit Products(const Request& request) : problem_(request.problem) {
    if (problem_.planned) {
      multiply();
    }
  }
  void run() override {
    if (!problem_.planned) {
      multiply();
      return;
    }
    for (auto& product : products_) {
      product.fill();
    }
  }
  compare::Result result() override { return result_of(products_.back().result()); }

 private:
  void multiply() {
    products_.clear();
    auto right = matrix<Space>(problem_.b);
    if (problem_.kernel == compare::Kernel::galerkin) {
      right = products_.emplace_back(right, matrix<Space>(problem_.c)).result();
    }
    products_.emplace_back(matrix<Space>(problem_.a), right);
  }

  compare::Problem problem_;
  std::deque<Product<Space>> products_;
};

}  // namespace

TrialPointer product(const Request& request) { return make_trial<Products>(request); }

}  // namespace riffle::peers::kk
