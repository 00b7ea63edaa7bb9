#pragma once

#include <riffle/color_options.hpp>
#include <riffle/detail/csr_ref.hpp>
#include <riffle/detail/dense_ref.hpp>

namespace riffle::detail {

/// seed(v, c) is 1 if colors[v] is first_color + c, and 0 otherwise.
template <class Device, class Value, class Offset, class Index>
void fill_seed(const Device& device, const Index* colors, Count first_color, const DenseRef<Value>& seed);

/// The colors count from the pattern's base. Waits only if the pattern is not canonical.
template <class Device, class Value, class Offset, class Index>
void recover_jacobian(const Device& device, const PatternRef<Offset, Index>& pattern, ColorKind kind,
                      const Index* colors, const DenseRef<const Value>& compressed, Value* values);

}  // namespace riffle::detail
