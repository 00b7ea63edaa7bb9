// Runs the lanes of one team as fibers, in shuffled order, so that a missing barrier gives wrong results.
#pragma once

#include <cstdint>
#include <functional>

namespace riffle::emulator {

inline constexpr int warp_lanes = 32;
inline constexpr int most_exchange_bytes = 32;

/// Runs body(lane) for every lane. Throws std::logic_error if the lanes deadlock.
void run_team(int lanes, const std::function<void(int)>& body);

enum class TileOrder : std::uint8_t { shuffled, ascending };
void for_each_tile(std::int64_t tiles, TileOrder order, const std::function<void(std::int64_t)>& body);

// For the running lane.
int current_lane();
/// Lets another lane run.
void yield();
/// Waits for the team's lanes that have not returned, and tells whether any of them voted true.
bool team_barrier(bool vote);

struct ExchangeSlot {
  unsigned char bytes[most_exchange_bytes];
};
/// Waits for all 32 lanes of the warp, and returns what each of them passed.
const ExchangeSlot* warp_exchange(const void* value, int bytes);

}  // namespace riffle::emulator
