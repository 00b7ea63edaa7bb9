#pragma once

#include <riffle/color_options.hpp>
#include <riffle/detail/csr_ref.hpp>

namespace riffle::detail {

/// Lists the set in ascending order, counted from a's base, and returns its size. Waits.
template <class Device, class Offset, class Index>
Count independent_set(const Device& device, const PatternRef<Offset, Index>& a,
                      const IndependentSetOptions& options, Index* vertices);

/// Writes each vertex's aggregate, and lists the roots unless `roots` is null. Returns their number. Waits.
template <class Device, class Offset, class Index>
Count aggregate(const Device& device, const PatternRef<Offset, Index>& a,
                const IndependentSetOptions& options, Index* labels, Index* roots);

}  // namespace riffle::detail
