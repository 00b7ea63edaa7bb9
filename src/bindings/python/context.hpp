// Where a call runs, and how its failure becomes an exception.
#pragma once

#include <nanobind/nanobind.h>

#include <memory>
#include <riffle/config.hpp>
#include <stdexcept>
#include <string>

#include "runtime.hpp"

#if RIFFLE_HAS_TBB
#include <oneapi/tbb/task_arena.h>
#endif

namespace riffle::python {

namespace nb = nanobind;

/// nanobind turns this into a MemoryError with the message.
class ExhaustedMemory : public std::bad_alloc {
 public:
  explicit ExhaustedMemory(const char* text) : text_(text) {}
  [[nodiscard]] const char* what() const noexcept override { return text_.what(); }

 private:
  std::runtime_error text_;
};

/// Needs no GIL.
inline void check(riffle_status status) {
  switch (status) {
    case RIFFLE_SUCCESS:
      return;
    case RIFFLE_INVALID_ARGUMENT:
      throw std::invalid_argument(riffle_last_error());
    case RIFFLE_OVERFLOW:
      throw std::overflow_error(riffle_last_error());
    case RIFFLE_OUT_OF_MEMORY:
      throw ExhaustedMemory(riffle_last_error());
    case RIFFLE_UNSUPPORTED:
      throw nb::type_error(riffle_last_error());
    default:
      throw std::runtime_error(riffle_last_error());
  }
}

/// A backend with its thread count, or with its stream.
class Context {
 public:
  /// Zero threads means the backend's default.
  Context(riffle_backend backend, int threads, std::uintptr_t stream) : on_gpu_(backend == RIFFLE_CUDA) {
    riffle_context* made = nullptr;
    check(create_context(backend, threads, reinterpret_cast<void*>(stream), &made));
    handle_.reset(made, &riffle_context_destroy);
#if RIFFLE_HAS_TBB
    if (backend == RIFFLE_TBB && threads > 0) arena_ = std::make_unique<tbb::task_arena>(threads);
#endif
  }

  [[nodiscard]] bool on_gpu() const { return on_gpu_; }

  /// Calls function(context, arguments...) without the GIL, and throws if it fails.
  template <class Function, class... Arguments>
  void run(const Function& function, const Arguments&... arguments) const {
    const nb::gil_scoped_release release;
    // An arena may run this on another thread, and the message of a failure stays with that thread.
    const auto call = [&] { check(function(handle_.get(), arguments...)); };
#if RIFFLE_HAS_TBB
    if (arena_) return arena_->execute(call);
#endif
    call();
  }

 private:
  bool on_gpu_;
  std::shared_ptr<riffle_context> handle_;
#if RIFFLE_HAS_TBB
  std::unique_ptr<tbb::task_arena> arena_;
#endif
};

}  // namespace riffle::python
