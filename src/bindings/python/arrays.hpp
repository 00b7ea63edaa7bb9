// Between DLPack's arrays and those of the C interface, with no copy.
#pragma once

#include <nanobind/ndarray.h>

#include <complex>
#include <riffle/error.hpp>

#include "context.hpp"

namespace riffle::python {

using Array = nb::ndarray<nb::ro>;

inline nb::dlpack::dtype dtype_of(riffle_type type) {
  switch (type) {
    case RIFFLE_INT32:
      return nb::dtype<std::int32_t>();
    case RIFFLE_INT64:
      return nb::dtype<std::int64_t>();
    case RIFFLE_FLOAT:
      return nb::dtype<float>();
    case RIFFLE_DOUBLE:
      return nb::dtype<double>();
    case RIFFLE_COMPLEX_FLOAT:
      return nb::dtype<std::complex<float>>();
    default:
      return nb::dtype<std::complex<double>>();
  }
}

/// The array's element type, after checking its rank and that the context can reach it.
inline riffle_type checked_type(const Context& context, const Array& array, std::size_t rank) {
  if (array.ndim() != rank)
    detail::refuse("riffle: an array has ", array.ndim(), " dimensions but needs ", rank);
  const int device = array.device_type();
  const bool on_gpu = device == nb::device::cuda::value || device == nb::device::cuda_managed::value;
  const bool on_cpu = device == nb::device::cpu::value || device == nb::device::cuda_host::value;
  if (context.on_gpu() ? !on_gpu || array.device_id() != 0 : !on_cpu)
    detail::refuse("riffle: an array is not on ", context.on_gpu() ? "GPU 0" : "the CPU",
                   ", where the call runs");
  for (riffle_type type = RIFFLE_INT32; type <= RIFFLE_COMPLEX_DOUBLE; ++type) {
    if (array.dtype() == dtype_of(type)) return type;
  }
  throw nb::type_error("riffle: an array must be of int32, int64, float32, float64, complex64 or complex128");
}

/// None stands for an array that is left out.
inline riffle_array vector_of(const Context& context, const Array& array) {
  if (!array.is_valid()) return {};
  const riffle_type type = checked_type(context, array, 1);
  if (array.shape(0) > 1 && array.stride(0) != 1)
    detail::refuse("riffle: a vector must be contiguous but has stride ", array.stride(0));
  return {const_cast<void*>(array.data()), static_cast<std::int64_t>(array.shape(0)), type};
}

inline riffle_dense dense_of(const Context& context, const Array& array) {
  const riffle_type type = checked_type(context, array, 2);
  const auto extent = [&](std::size_t axis) { return static_cast<std::int64_t>(array.shape(axis)); };
  return {const_cast<void*>(array.data()), extent(0), extent(1), array.stride(0), array.stride(1), type};
}

/// A NumPy array, or on a GPU a DLPack object, that keeps `owner` alive.
inline nb::object exported(const riffle_array& array, bool on_gpu, nb::handle owner) {
  const auto size = static_cast<std::size_t>(array.size);
  const auto dtype = dtype_of(array.type);
  if (!on_gpu) return nb::ndarray<nb::numpy>(array.data, 1, &size, owner, nullptr, dtype).cast();
  return nb::ndarray<nb::array_api>(array.data, 1, &size, owner, nullptr, dtype, nb::device::cuda::value)
      .cast();
}

}  // namespace riffle::python
