// Fills a matrix's entries with pieces of other matrices' arrays.
#pragma once

#include <algorithm>

#include "everyday/transform.hpp"
#include "primitives/jobs.hpp"

namespace riffle::detail::everyday {

/// Where a piece's first entry is, and what to add to its columns.
template <class Value, class Index>
struct PieceSource {
  const Index* columns;
  const Value* values;
  Index shift;

  RIFFLE_INLINE ColumnAndValue<Value, Index> operator[](Count nth) const {
    return {columns[nth] + shift, values[nth]};
  }
};

template <class Pieces, class Locate>
struct ReadPieces {
  Pieces pieces;
  Locate locate;
  RIFFLE_INLINE auto operator()(Count piece, Count entry) const {
    return locate(piece)[entry - pieces.begin(piece)];
  }
};

/// `pieces` cuts the result's entries as row offsets do, and locate(piece) gives a PieceSource. A CPU goes
/// piece by piece, and so locates each only once.
template <class Device, class Position, class Locate, class Value, class Index>
void copy_pieces(const Device& device, const char* label, const RowOffsets<Position>& pieces, Count size,
                 const Locate& locate, const WriteEntries<Value, Index>& write) {
  if constexpr (has_one_lane<Device>) {
    constexpr Count long_piece = 256;
    constexpr Count job_size = Device::Tuning::scan_items;
    run_jobs(device, label, divide_up(size, job_size), [=](const auto& /*team*/, Count job) {
      Count entry = job * job_size;
      const Count end = smaller(size, entry + job_size);
      for (Count piece = pieces.row_of(entry); entry < end; ++piece) {
        const Count begin = pieces.begin(piece);
        const Count last = smaller<Count>(end, pieces.begin(piece + 1));
        const PieceSource<Value, Index> source = locate(piece);
        if (last - entry >= long_piece && source.shift == 0) {
          std::copy_n(source.columns + (entry - begin), last - entry, write.columns + entry);
          std::copy_n(source.values + (entry - begin), last - entry, write.values + entry);
          entry = last;
        }
        for (; entry < last; ++entry) write(entry, source[entry - begin]);
      }
    });
  } else {
    transform<Count>(device, label, pieces, size, ReadPieces<RowOffsets<Position>, Locate>{pieces, locate},
                     write);
  }
}

}  // namespace riffle::detail::everyday
