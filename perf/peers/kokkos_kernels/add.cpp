// A + B, with the inputs declared sorted and free of duplicates.
#include <KokkosSparse_spadd.hpp>

#include "common.hpp"

namespace riffle::peers::kk {
namespace {

template <class Space>
class Add : public compare::Trial {
 public:
  explicit Add(const Request& request)
      : planned_(request.problem.planned),
        a_(matrix<Space>(request.problem.a)),
        b_(matrix<Space>(request.problem.b)) {
    if (planned_) {
      analyse();
    }
  }
  void run() override {
    if (!planned_) {
      analyse();
    }
    KokkosSparse::spadd_numeric(Space{}, &handle_, 1.0, a_, 1.0, b_, c_);
  }
  compare::Result result() override { return result_of(c_); }

 private:
  void analyse() {
    c_ = {};
    handle_.create_spadd_handle(true, true);
    KokkosSparse::spadd_symbolic(Space{}, &handle_, a_, b_, c_);
  }

  bool planned_;
  Handle<Space> handle_;
  Matrix<Space> a_;
  Matrix<Space> b_;
  Matrix<Space> c_;
};

}  // namespace

TrialPointer add(const Request& request) { return make_trial<Add>(request); }

}  // namespace riffle::peers::kk
