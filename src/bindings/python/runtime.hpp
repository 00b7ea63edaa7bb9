// The part of the module that needs Kokkos. It is kept apart so that nanobind never meets a device compiler.
#pragma once

#include <riffle/riffle.h>

#include <array>
#include <vector>

namespace riffle::python {

/// The backends of this build, and its (value, offset, index) types.
std::vector<riffle_backend> compiled_backends();
std::vector<std::array<riffle_type, 3>> compiled_types();

/// Like riffle_context_create, but Kokkos is never finalised: Python frees matrices in any order, and a
/// forked child has lost the threads that finalising would wait for. With `threads` above zero, a context of
/// RIFFLE_HOST uses that many.
riffle_status create_context(riffle_backend backend, int threads, void* stream, riffle_context** context);

}  // namespace riffle::python
