// Launches for one-lane teams, whose tiles are a few long sequential jobs.
#pragma once

#include "team/arithmetic.hpp"

namespace riffle::detail {

template <class Device, bool Ordered, class Body>
struct Jobs {
  static_assert(has_one_lane<Device>);
  using Team = TeamOf<Device, 32>;
  using Scratch = NoScratch;
  static constexpr bool ordered_tiles = Ordered;

  Body body;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count job) const { body(team, job); }
};

/// Calls body(team, job) for each job below `count`, in any order.
template <class Device, class Body>
void run_jobs(const Device& device, const char* label, Count count, const Body& body) {
  launch(device, label, count, Jobs<Device, false, Body>{body});
}

/// The same, but the jobs start in order, so that one may wait for an earlier one.
template <class Device, class Body>
void run_ordered_jobs(const Device& device, const char* label, Count count, const Body& body) {
  launch(device, label, count, Jobs<Device, true, Body>{body});
}

}  // namespace riffle::detail
