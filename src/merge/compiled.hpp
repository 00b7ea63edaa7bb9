// The merges that the library holds, to be instantiated by it and declared `extern` by a caller that
// compiles merges of its own, so that the caller's flags never reach these.
#pragma once

#include <riffle/config.hpp>

#include "merge/check.hpp"
#include "merge/driver.hpp"
#include "merge/equal_keys.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and keywords.
#define RIFFLE_MERGES_FOR_KEY(Linkage, Device, Bits)                                                    \
  Linkage template void check_segments(const Device&, const char*, const MergeJob<NumberOrder<Bits>>&); \
  Linkage template void merge_segments(const Device&, const MergeJob<NumberOrder<Bits>>&, MergeMethod);
#define RIFFLE_MERGES(Linkage, Device)                  \
  RIFFLE_MERGES_FOR_KEY(Linkage, Device, std::uint32_t) \
  RIFFLE_MERGES_FOR_KEY(Linkage, Device, std::uint64_t)

#define RIFFLE_COMBINING_MERGE(Linkage, Device, Bits, Value, Offset)                                       \
  Linkage template Count merge_and_combine(const Device&, const MergeJob<NumberOrder<Bits>>&, MergeMethod, \
                                           const CombinedOutput<Value, Offset>&, const SumOfEquals&);
#define RIFFLE_COMBINING_MERGES(Linkage, Device, Value)                       \
  RIFFLE_COMBINING_MERGE(Linkage, Device, std::uint32_t, Value, std::int32_t) \
  RIFFLE_COMBINING_MERGE(Linkage, Device, std::uint32_t, Value, std::int64_t) \
  RIFFLE_COMBINING_MERGE(Linkage, Device, std::uint64_t, Value, std::int32_t) \
  RIFFLE_COMBINING_MERGE(Linkage, Device, std::uint64_t, Value, std::int64_t)
// NOLINTEND(bugprone-macro-parentheses)
