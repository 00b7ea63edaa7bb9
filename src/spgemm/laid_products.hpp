// Products laid side by side, so that one lane's later loops over them do not stop at each row of B.
#pragma once

#include "spgemm/rows.hpp"

namespace riffle::detail {

template <int Capacity, class Value, class Offset, class Index>
struct LaidProducts {
  static constexpr int capacity = Capacity;
  /// Rows of B are copied in whole blocks, overrunning their ends.
  static constexpr int block = 8;
  using Pack [[gnu::vector_size(32), gnu::aligned(sizeof(Index)), gnu::may_alias]] = Index;

  alignas(64) Index columns[capacity + block] = {};
  Value terms[capacity + block];

  /// Lays an entry of A times part of its row of B after the first `size` products. Returns the new size.
  RIFFLE_HOST_INLINE Count append(const PatternRef<Offset, Index>& b, const ProductValues<Value>& values,
                                  Count entry, Segment<Offset> row, Count size) {
    const Count length = row.length();
    if (row.end <= b.nnz - block) {
      // A bounded loop, or the compiler would call memmove.
      for (int done = 0; done < capacity; done += block) {
        copy<block>(b.columns, values, entry, row.begin + done, size + done);
        if (done + block >= length) break;
      }
    } else {
      for (Count done = 0; done < length; ++done)
        copy<1>(b.columns, values, entry, row.begin + done, size + done);
    }
    return size + length;
  }

 private:
  template <int Size>
  RIFFLE_HOST_INLINE void copy(const Index* b_columns, const ProductValues<Value>& values, Count entry,
                               Count from, Count to) {
    if constexpr (Size == 1) {
      columns[to] = b_columns[from];
    } else {
      for (unsigned step = 0; step < Size; step += sizeof(Pack) / sizeof(Index))
        *reinterpret_cast<Pack*>(columns + to + step) =
            *reinterpret_cast<const Pack*>(b_columns + from + step);
    }
    if constexpr (!std::is_same_v<Value, NoValue>) {
      const Value weight = values.a[entry];
      const Value* __restrict source = values.b + from;
      Value* __restrict target = terms + to;
      for (int step = 0; step < Size; ++step) target[step] = weight * source[step];
    }
  }
};

}  // namespace riffle::detail
