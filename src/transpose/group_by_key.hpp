// The step behind transpose and assembly: a stable sort of entries by a small integer key, into the
// rows of a CSR matrix.
#pragma once

#include <riffle/detail/csr_ref.hpp>

#include "team/entry_rows.hpp"

namespace riffle::detail {

/// Entry i goes to row keys[i] of the result, where its tag is its column and its payload its value.
/// Keys, tags and the result count from `base`.
template <class Payload, class Offset, class Index>
struct KeyedEntries {
  Count size;
  Count groups;
  int base;
  const Index* keys;
  const Index* tags;  ///< If null, an entry's tag is its row in `tag_rows`.
  RowOffsets<Offset> tag_rows;
  const Payload* payloads;  ///< If null, an entry's payload is its position.
  bool conjugated;

  [[nodiscard]] RIFFLE_INLINE Payload payload(Count entry) const {
    if constexpr (std::is_integral_v<Payload>) {
      return payloads == nullptr ? static_cast<Payload>(entry) : payloads[entry];
    } else {
      return is_complex<Payload> && conjugated ? conjugate(payloads[entry]) : payloads[entry];
    }
  }
};

template <class Payload, class Offset, class Index>
KeyedEntries<Payload, Offset, Index> keyed_by_column(const PatternRef<Offset, Index>& a,
                                                     const Payload* payloads, bool conjugated = false) {
  return {a.nnz, a.cols, a.base, a.columns, nullptr, {a.offsets, a.rows, a.base}, payloads, conjugated};
}

/// Fills `out`, and takes all its workspace before it does. Null `out.values` drops the payloads, which must
/// then be null too. On a GPU, null `out.columns` drops the tags likewise. Compiled for each matrix type, and
/// for offsets as payloads. Does not wait.
template <class Device, class Payload, class Offset, class Index>
void group_by_key(const Device& device, const KeyedEntries<Payload, Offset, Index>& entries,
                  const CsrArrays<Payload, Offset, Index>& out);

}  // namespace riffle::detail
