#pragma once

#include <cstddef>
#include <riffle/detail/buffer.hpp>
#include <riffle/detail/dense_ref.hpp>

namespace riffle::detail {

template <class Scalar>
struct RealOf {
  using type = Scalar;
};
template <class Real>
struct RealOf<Complex<Real>> {
  using type = Real;
};
template <class Scalar>
using RealPart = typename RealOf<Scalar>::type;

/// A number from the host, or one that earlier work leaves in device memory.
template <class Scalar>
struct Factor {
  Scalar value;
  const Scalar* at;

  [[nodiscard]] RIFFLE_INLINE Scalar get() const { return at != nullptr ? *at : value; }
};

/// Workspace for a reduction of up to `size` terms of any type.
template <class Device>
Buffer<std::byte> reduction_workspace(const Device& device, Count size);

template <class Device, class Scalar>
void dot(const Device& device, Count size, const Scalar* x, const Scalar* y, std::byte* workspace,
         Scalar* result);

template <class Device, class Scalar>
void norm2(const Device& device, Count size, const Scalar* x, std::byte* workspace, RealPart<Scalar>* result);

template <class Device, class Scalar>
void axpby(const Device& device, Count size, Factor<Scalar> alpha, const Scalar* x, Factor<Scalar> beta,
           Scalar* y);

}  // namespace riffle::detail
