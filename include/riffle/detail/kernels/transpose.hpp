// Each of these takes any valid CSR, gives a canonical result with its index base, and may wait.
#pragma once

#include <riffle/detail/kernels/canonical.hpp>
#include <riffle/transpose_options.hpp>

namespace riffle::detail {

/// The transpose of `a` whatever `op`, conjugated if `op` conjugates.
template <class Device, class Value, class Offset, class Index>
void transpose(const Device& device, const CsrRef<Value, Offset, Index>& a, Op op,
               CsrSink<Value, Offset, Index>& result, TransposeMethod method = TransposeMethod::automatic);

/// The transpose's offsets and values alone, for a canonical `a`.
template <class Device, class Value, class Offset, class Index>
void transpose_values(const Device& device, const CsrRef<Value, Offset, Index>& a, Offset* offsets,
                      Value* values);

/// The transposed pattern, and where in `a` each of its entries comes from.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> transpose_map(const Device& device, const PatternRef<Offset, Index>& a);

/// The transposed pattern alone: the result holds its `pattern`, and no sources.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> transpose_pattern(const Device& device, const PatternRef<Offset, Index>& a);

/// Copies a pattern's arrays. Does not wait.
template <class Device, class Offset, class Index>
void copy_pattern(const Device& device, const PatternRef<Offset, Index>& a, Offset* offsets, Index* columns);

}  // namespace riffle::detail
