// Medium rows: a warp finds a row's pattern by ORing the words of B's rows into a bitmap.
#pragma once

#include "spgemm/words.hpp"

namespace riffle::detail {

/// Room to keep rows' sorted words from the count, so that writing need not find them again. Each entry
/// of A brings its row an equal share, which need not be a whole number of words.
template <class Index>
struct SavedWords {
  static constexpr int fraction_bits = 4;

  Word<Index>* words;
  Count share;  ///< In sixteenths of a word.

  /// The first word of the row that begins at this entry of A.
  [[nodiscard]] RIFFLE_INLINE Word<Index>* at(Count entry) const {
    return words + (entry * share >> fraction_bits);
  }
};

template <class Offset, class Index>
struct BitmapJob {
  Factors<Offset, Index> factors;
  RowWords<Offset, Index> words;
  SavedWords<Index> saved;
  RowStates<Index> states;
  RowList<Index> rows;
  RowList<Index> too_large;
  PatternOutput<Offset, Index> output;
};

template <class Device, Pass pass, class Bitmap, class Offset, class Index>
struct BitmapRows {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::bitmap_lanes>;
  using Warp = typename Team::Warp;
  static constexpr bool vectorised = true;
  static constexpr int resident_teams = Tuning::resident_bitmap_teams;
  struct Scratch {
    typename Bitmap::Scratch bitmaps[Team::warps];
    WordWriter<Warp> writers[pass == Pass::write ? Team::warps : 1];
  };

  BitmapJob<Offset, Index> job;
  typename Bitmap::Workspace workspace;
  Count tiles;

  RIFFLE_INLINE void count_row(const Warp& warp, Bitmap& bitmap, Index row) const {
    const Offset begin = job.factors.a.row_begin(row);
    const Offset end = job.factors.a.row_end(row);
    if (!bitmap.gather(job.factors, job.words, begin, end)) {
      if (warp.lane() == 0) job.too_large.append(warp, row);
      return;
    }
    const Count size = bitmap.size();
    Word<Index>* saved = job.saved.at(begin);
    const bool saves = size <= job.saved.at(end) - saved;
    if (saves) bitmap.sort();
    int count = 0;
    for (Count item = warp.lane(); item < size; item += Warp::lanes) {
      const Word<Index> word = bitmap.take(item);
      if (saves) saved[item] = word;
      count += count_bits(word.bits);
    }
    count = warp.reduce_add(count);
    if (warp.lane() == 0) {
      job.states.counts[row] = count;
      job.states.methods[row] = saves ? RowMethod::saved_bitmap : RowMethod::bitmap;
    }
  }

  RIFFLE_INLINE void write_word(const Warp& warp, WordWriter<Warp>& writer, Word<Index> word,
                                Index*& columns) const {
    columns = writer.write(warp, (word.index << word_shift) + job.output.base, word.bits, columns);
  }

  RIFFLE_INLINE void write_row(const Warp& warp, Bitmap& bitmap, WordWriter<Warp>& writer, Index row) const {
    const RowMethod method = job.states.methods[row];
    const Offset begin = job.factors.a.row_begin(row);
    const Offset end = job.factors.a.row_end(row);
    Index* columns = job.output.row(row);
    const Index* const columns_end = job.output.row(row + 1);
    if (method == RowMethod::saved_bitmap) {
      const Word<Index>* saved = job.saved.at(begin);
      const Count room = job.saved.at(end) - saved;
      for (Count item = warp.lane(); columns < columns_end; item += Warp::lanes) {
        Word<Index> word = item < room ? warp.load_once(saved + item) : Word<Index>{};
        // The words end where the row's entries do.
        if (warp_prefix(warp, count_bits(word.bits)).before >= columns_end - columns) word = {};
        write_word(warp, writer, word, columns);
      }
    } else if (method == RowMethod::bitmap) {
      bitmap.gather(job.factors, job.words, begin, end);
      bitmap.sort();
      for (Count item = warp.lane(); columns < columns_end; item += Warp::lanes) {
        write_word(warp, writer, item < bitmap.size() ? bitmap.take(item) : Word<Index>{}, columns);
      }
    }
  }

  /// Warps take turns along the list, so that neighbouring rows share cache and slow stretches are shared
  /// out.
  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Warp warp = team.warp();
    const Count rows = *job.rows.size;
    const Count warps = tiles * Team::warps;
    const Count turn =
        Tuning::rows_per_turn == 1 ? 1 : smaller<Count>(divide_up(rows, warps), Tuning::rows_per_turn);
    Bitmap bitmap(warp, scratch.bitmaps[team.warp_index()], workspace);
    for (Count first = (tile * Team::warps + team.warp_index()) * turn; first < rows; first += warps * turn) {
      for (Count item = first; item < smaller(rows, first + turn); ++item) {
        if constexpr (pass == Pass::count) {
          count_row(warp, bitmap, job.rows.rows[item]);
        } else {
          write_row(warp, bitmap, scratch.writers[team.warp_index()], job.rows.rows[item]);
        }
      }
    }
  }
};

}  // namespace riffle::detail
