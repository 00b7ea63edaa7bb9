// Two ways to find the lanes of a warp whose keys, of a few bits, equal this lane's.
#pragma once

#include "team/arithmetic.hpp"

namespace riffle::detail {

/// A vote on each bit.
struct VoteMatcher {
  template <int Bits, class Team>
  static RIFFLE_INLINE std::uint32_t match(const Team& team, unsigned key) {
    return team.warp().template match_small<Bits>(static_cast<int>(key));
  }
};

/// Lives in scratch, where each lane sets its bit in the mask of its key's low bits. That takes fewer
/// instructions than votes do, unless most lanes share a key.
template <class Team>
class MaskMatcher {
 public:
  template <int Bits>
  RIFFLE_INLINE std::uint32_t match(const Team& team, unsigned key) {
    const auto warp = team.warp();
    std::uint32_t* mask = masks_[team.warp_index()] + key % (1U << masked_bits);
    *mask = 0;
    warp.sync();
    team.scratch_or(mask, 1U << warp.lane());
    warp.sync();
    const std::uint32_t peers = *mask;
    warp.sync();
    return peers & VoteMatcher::match<Bits - masked_bits>(team, key >> masked_bits);
  }

 private:
  static constexpr int masked_bits = 8;

  std::uint32_t masks_[Team::warps][1 << masked_bits];
};

}  // namespace riffle::detail
