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
  using Writer = WordWriter<Warp, Tuning::direct_columns>;
  static constexpr bool vectorised = true;
  static constexpr int resident_teams = Tuning::resident_bitmap_teams;
  struct Scratch {
    typename Bitmap::Scratch bitmaps[Team::warps];
    Writer writers[pass == Pass::write ? Team::warps : 1];
  };

  BitmapJob<Offset, Index> job;
  typename Bitmap::Workspace workspace;
  Count tiles;

  /// What a row's work waits for. The lanes fetch it for a whole turn at once.
  struct Listed {
    Offset begin;
    Offset end;
    Offset first_result;
    Index results;
    Index row;
    RowMethod method;

    [[nodiscard]] RIFFLE_INLINE Listed from_lane(const Warp& warp, int lane) const {
      return {warp.shuffle(begin, lane),   warp.shuffle(end, lane), warp.shuffle(first_result, lane),
              warp.shuffle(results, lane), warp.shuffle(row, lane), warp.shuffle(method, lane)};
    }
  };

  RIFFLE_INLINE Listed fetch(const Warp& warp, Count item) const {
    const Index row = job.rows.rows[item];
    Listed listed{job.factors.a.row_begin(row), job.factors.a.row_end(row), 0, 0, row,
                  job.states.methods[row]};
    if constexpr (pass == Pass::write) {
      listed.first_result = job.output.offsets[row] - job.output.base;
      listed.results = job.states.counts[row];
    }
    if constexpr (Warp::lanes > 1) {
      warp.prefetch(pass == Pass::write ? static_cast<const void*>(job.saved.at(listed.begin))
                                        : job.factors.a.columns + listed.begin);
    }
    return listed;
  }

  RIFFLE_INLINE void count_row(const Warp& warp, Bitmap& bitmap, Index row, Offset begin, Offset end) const {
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

  RIFFLE_INLINE void write_word(const Warp& warp, Writer& writer, Word<Index> word, Index*& columns) const {
    columns = writer.write(warp, (word.index << word_shift) + job.output.base, word.bits, columns);
  }

  RIFFLE_INLINE void write_row(const Warp& warp, Bitmap& bitmap, Writer& writer, const Listed& listed) const {
    const auto [begin, end, first_result, results, row, method] = listed;
    Index* columns = job.output.columns + first_result;
    const Index* const columns_end = columns + results;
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
    const Count turn = smaller<Count>(divide_up(rows, warps), Tuning::rows_per_turn);
    static_assert(Warp::lanes == 1 || Tuning::rows_per_turn <= Warp::lanes);
    Bitmap bitmap(warp, scratch.bitmaps[team.warp_index()], workspace);
    for (Count first = (tile * Team::warps + team.warp_index()) * turn; first < rows; first += warps * turn) {
      const auto size = static_cast<int>(smaller(turn, rows - first));
      Listed own{};
      for (int item = 0; item < size; ++item) {
        if (item % Warp::lanes == 0) own = fetch(warp, first + smaller(item + warp.lane(), size - 1));
        const Listed listed = own.from_lane(warp, item % Warp::lanes);
        if (is_follower(listed.method)) continue;
        if constexpr (pass == Pass::count) {
          count_row(warp, bitmap, listed.row, listed.begin, listed.end);
        } else {
          write_row(warp, bitmap, scratch.writers[team.warp_index()], listed);
        }
      }
    }
  }
};

}  // namespace riffle::detail
