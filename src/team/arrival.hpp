// Lets the last of several tiles finish the work that they share, so that none waits for another.
#pragma once

#include <riffle/backends/function.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

/// Whether this share, which is not empty, completes the whole. Then the writes of all the shares can be
/// read, and the counter rests at zero again. For teams of one lane, whose atomics acquire and release.
template <class Team>
RIFFLE_INLINE bool arrives_last(const Team& team, Count* counter, Count share, Count whole) {
  if (share == whole) return true;
  if (team.atomic_add(counter, share) + share < whole) return false;
  *counter = 0;
  return true;
}

}  // namespace riffle::detail
