// What Kokkos Tools sees of a piece of work.
#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::test {

struct Events {
  std::vector<std::string> launches;
  int fences = 0;
  std::uint64_t allocated_bytes = 0;
};

template <class Body>
Events events_of(const Body& body) {
  namespace tools = Kokkos::Tools::Experimental;
  static Events events;
  events = {};
  const tools::EventSet earlier = tools::get_callbacks();
  tools::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) { events.launches.emplace_back(label); });
  // Bytes, not requests: with each CUDA team launch, Kokkos asks itself for a scratch of zero bytes.
  tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle, const char*, const void*,
                                       std::uint64_t bytes) { events.allocated_bytes += bytes; });
  tools::set_begin_fence_callback([](const char* label, std::uint32_t, std::uint64_t*) {
    // Kokkos itself fences around each launch that a tool watches.
    if (!std::string_view(label).starts_with("Kokkos::Tools")) ++events.fences;
  });
  body();
  tools::set_callbacks(earlier);
  return events;
}

}  // namespace riffle::test
