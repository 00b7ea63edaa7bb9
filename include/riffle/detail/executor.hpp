#pragma once

namespace riffle::detail {

/// Specialised by each backend: `MemorySpace`, and `device(exec)`, which the compiled kernels take.
template <class Exec>
struct ExecutorTraits;

template <class Exec>
using MemorySpaceOf = typename ExecutorTraits<Exec>::MemorySpace;

template <class Exec>
auto device_of(const Exec& exec) {
  return ExecutorTraits<Exec>::device(exec);
}

}  // namespace riffle::detail

namespace riffle {

/// An execution space instance that Riffle has a backend for.
template <class Exec>
concept Executor = requires { typename detail::ExecutorTraits<Exec>::MemorySpace; };

}  // namespace riffle
