// y = op(A) x through KokkosSparse::spmv, for a vector or a row-major matrix x.
#pragma once

#include <KokkosSparse_spmv.hpp>

#include "common.hpp"

namespace riffle::peers::kk {

template <class Space, class Dense>
class DenseProduct : public compare::Trial {
 public:
  explicit DenseProduct(const Request& request)
      : mode_(request.problem.transposed ? "T" : "N"),
        handle_(request.method == "merge path" ? KokkosSparse::SPMV_NATIVE_MERGE_PATH
                                               : KokkosSparse::SPMV_NATIVE),
        a_(matrix<Space>(request.problem.a)),
        x_(dense(request.problem.x, request.problem.columns)),
        y_(dense(request.problem.y, request.problem.columns)) {}
  void run() override { KokkosSparse::spmv(Space{}, &handle_, mode_, 1.0, a_, x_, 0.0, y_); }
  compare::Result result() override { return {{}, {}, array(y_)}; }

 private:
  static Dense dense(const compare::Array& values, [[maybe_unused]] int columns) {
    if constexpr (Dense::rank == 1) {
      return Dense(values.as<double>(), values.size);
    } else {
      return Dense(values.as<double>(), values.size / columns, columns);
    }
  }

  const char* mode_;
  KokkosSparse::SPMVHandle<Device<Space>, Matrix<Space>, Dense, Dense> handle_;
  Matrix<Space> a_;
  Dense x_;
  Dense y_;
};

}  // namespace riffle::peers::kk
