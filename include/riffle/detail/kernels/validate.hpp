#pragma once

#include <cstdint>
#include <riffle/detail/csr_ref.hpp>

namespace riffle::detail {

/// Throws std::invalid_argument, naming the first fault, unless the pattern is valid CSR. Waits.
template <class Device, class Offset, class Index>
PatternFacts validate(const Device& device, const PatternRef<Offset, Index>& pattern);

/// Whether two patterns have the same shape, base, offsets and columns. Waits.
template <class Device, class Offset, class Index>
bool equal_patterns(const Device& device, const PatternRef<Offset, Index>& a,
                    const PatternRef<Offset, Index>& b);

/// A number that no other pattern in this process has had.
std::uint64_t new_pattern_identity();

}  // namespace riffle::detail
