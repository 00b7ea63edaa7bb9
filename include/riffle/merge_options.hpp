// Options of segmented merge and segmented sort.
#pragma once

#include <riffle/types.hpp>

namespace riffle {

/// Floating-point keys order as numbers do: -0 equals +0, and all NaNs are equal and above infinity.
enum class SortOrder : std::uint8_t { ascending, descending };

/// How far offsets and runs are trusted.
enum class SegmentCheck : std::uint8_t {
  /// Refuse offsets that are not valid and runs that are not sorted. Takes one pass over the keys.
  full,
  /// Trust both. Invalid input gives undefined behaviour.
  skip,
};

/// Both methods give the same result.
enum class MergeMethod : std::uint8_t {
  /// Finish short segments in scratch memory, and cut long ones into tiles with multiway splitters.
  tiles,
  /// The algorithm of Liu, Wang and Vinter: each round merges all runs in pairs, through main memory.
  rounds,
};

/// Options of every segmented merge and sort.
struct MergeOptions {
  SortOrder order = SortOrder::ascending;
  SegmentCheck check = SegmentCheck::full;
  MergeMethod method = MergeMethod::tiles;
  IndexBase base = IndexBase::zero;  ///< Of all offsets.
};

}  // namespace riffle
