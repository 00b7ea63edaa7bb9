// Errors, the checks of arrays, and the life of Kokkos and of contexts.
#include "context.hpp"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <riffle/backends/tbb/runner.hpp>
#include <riffle/memory.hpp>

namespace riffle::detail::c {
namespace {

// Of fixed size, so that reporting exhausted memory needs none.
thread_local char last_error[512];

riffle_status record(riffle_status status, const char* text) noexcept {
  std::snprintf(last_error, sizeof last_error, "%s", text);
  return status;
}

bool is_type(riffle_type type) { return type >= RIFFLE_INT32 && type <= RIFFLE_COMPLEX_DOUBLE; }

void start_kokkos() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (Kokkos::is_finalized()) throw std::logic_error("context_create: Kokkos has been finalised");
  if (Kokkos::is_initialized()) return;
  Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
  make_pools();
  std::atexit([] {
    if (!Kokkos::is_finalized()) Kokkos::finalize();
  });
}

void check_backend(riffle_backend backend, const void* stream) {
  if (backend < RIFFLE_HOST || backend > RIFFLE_CUDA) refuse("context_create: ", backend, " is no backend");
  if (backend != RIFFLE_CUDA && stream != nullptr) refuse("context_create: only CUDA takes a stream");
#if !RIFFLE_HAS_TBB || defined(KOKKOS_ENABLE_ATOMICS_BYPASS)
  if (backend == RIFFLE_TBB) throw Unsupported("context_create: Riffle was built without oneTBB or atomics");
#endif
#if !defined(KOKKOS_ENABLE_CUDA)
  if (backend == RIFFLE_CUDA) throw Unsupported("context_create: Riffle was built without CUDA");
#endif
}

}  // namespace

void make_pools() {
  memory_usage(Kokkos::DefaultHostExecutionSpace());
  memory_usage(Kokkos::DefaultExecutionSpace());
}

riffle_status status_of_current_exception() noexcept {
  try {
    throw;
  } catch (const std::invalid_argument& error) {
    return record(RIFFLE_INVALID_ARGUMENT, error.what());
  } catch (const std::overflow_error& error) {
    return record(RIFFLE_OVERFLOW, error.what());
  } catch (const std::bad_alloc& error) {
    return record(RIFFLE_OUT_OF_MEMORY, error.what());
  } catch (const Unsupported& error) {
    return record(RIFFLE_UNSUPPORTED, error.what());
  } catch (const std::exception& error) {
    return record(RIFFLE_FAILURE, error.what());
  } catch (...) {
    return record(RIFFLE_FAILURE, "riffle: an unknown exception");
  }
}

const char* type_name(riffle_type type) {
  constexpr const char* names[] = {"int32", "int64", "float", "double", "complex float", "complex double"};
  return is_type(type) ? names[type - RIFFLE_INT32] : "no type";
}

void check_array(const char* operation, const char* name, const riffle_array& array) {
  if (!is_type(array.type))
    refuse(operation, ": ", name, " must be a contiguous array of a type that Riffle knows");
  if (array.size < 0) refuse(operation, ": ", name, " cannot have ", array.size, " elements");
}

void check_array(const char* operation, const char* name, const riffle_array& array, riffle_type expected) {
  check_array(operation, name, array);
  if (array.type != expected)
    refuse(operation, ": ", name, " is of ", type_name(array.type), " but must be of ", type_name(expected));
}

void check_dense(const char* operation, const char* name, const riffle_dense& dense, riffle_type expected) {
  check_array(operation, name, {dense.data, 0, dense.type}, expected);
  if (dense.rows < 0 || dense.cols < 0)
    refuse(operation, ": ", name, " cannot be ", dense.rows, " by ", dense.cols);
  if (dense.row_stride < 0 || dense.column_stride < 0)
    refuse(operation, ": ", name, " cannot have strides ", dense.row_stride, " and ", dense.column_stride);
  if (dense.data == nullptr && dense.rows > 0 && dense.cols > 0) refuse(operation, ": ", name, " is null");
}

HostDevice HostExecutor::device() const {
#if RIFFLE_HAS_TBB
  if (backend == RIFFLE_TBB) return {this, &run_on_tbb, tbb_concurrency()};
#endif
  return device_of(space);
}

extern "C" {

const char* riffle_last_error(void) { return last_error; }
const char* riffle_version(void) { return RIFFLE_VERSION; }

riffle_status riffle_context_create(riffle_backend backend, void* stream, riffle_context** context) {
  return guarded([&] {
    auto& result = required("context_create", "context", context);
    check_backend(backend, stream);
    start_kokkos();
    auto made = std::make_unique<riffle_context>(riffle_context{{backend, {}}});
#if defined(KOKKOS_ENABLE_CUDA)
    if (backend == RIFFLE_CUDA) made->cuda.emplace(static_cast<cudaStream_t>(stream));
#endif
    result = made.release();
  });
}

void riffle_context_destroy(riffle_context* context) { destroy(context); }

riffle_status riffle_synchronize(const riffle_context* context) {
  return on_backend("synchronize", context, [](const auto& call) {
    if constexpr (requires { call.exec.fence(); }) call.exec.fence("riffle::synchronize");
  });
}

riffle_status riffle_release_memory(const riffle_context* context) {
  return on_backend("release_memory", context, [](const auto& call) { release_memory(call.exec); });
}

}  // extern "C"
}  // namespace riffle::detail::c
