// The factors of an update of the form y = alpha (product) + beta y.
#pragma once

#include <riffle/types.hpp>

namespace riffle {

/// Alpha multiplies the finished sum, and beta's term comes last. With beta = 0, y is never read.
template <class Scalar>
struct Scaling {
  Scalar alpha = 1;
  Scalar beta = 0;
};

/// The factors of Scaling, with the way in which the product reads its sparse matrix.
template <class Scalar>
struct ProductOptions {
  Scalar alpha = 1;
  Scalar beta = 0;
  Op op = Op::none;
};

}  // namespace riffle
