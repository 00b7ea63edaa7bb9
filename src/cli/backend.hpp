// Which backends this build has, and starting them. Free of Kokkos; see with_backend.hpp for the rest.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::cli {

/// `host` stands in for `openmp` when Kokkos was built with another host execution space.
enum class Backend : std::uint8_t { cuda, openmp, host, tbb };
inline constexpr std::array backend_names = {"cuda", "openmp", "host", "tbb"};

/// The backends of this build. The first is the default.
std::vector<Backend> available_backends();

std::string name_of(Backend backend);

/// Throws, saying what would provide it, if this build has no backend of that name.
Backend backend_named(std::string_view name);

/// The GPU that Kokkos uses, while a Runtime lives; empty in a build without one.
std::string gpu_name();

/// With OMP_PROC_BIND set, OpenMP pins the main thread to one core as the program loads, and oneTBB's and
/// the file reader's threads would inherit that. This lets it run on all of OpenMP's places again.
void unpin_main_thread();
/// Undoes that.
void pin_main_thread();

/// Keeps Kokkos, and with it the GPU if there is one, initialised. A process can make only one.
class Runtime {
 public:
  /// With 0 threads, OpenMP's default applies to both CPU backends.
  explicit Runtime(int threads);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  [[nodiscard]] int threads() const { return threads_; }

 private:
  struct State;
  std::unique_ptr<State> state_;
  int threads_;
};

}  // namespace riffle::cli
