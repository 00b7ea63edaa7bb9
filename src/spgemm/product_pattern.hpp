// The driver of the pattern phase. Each accumulator counts the rows that suit it and lists the rest for
// the next, all on the device; the host reads one tally, allocates the result, and has the rows written.
#pragma once

#include <functional>

#include "spgemm/bitmap_rows.hpp"
#include "spgemm/copy_to_followers.hpp"
#include "spgemm/cut_rows.hpp"
#include "spgemm/dense_bitmap.hpp"
#include "spgemm/hashed_bitmap.hpp"
#include "spgemm/mark_followers.hpp"
#include "spgemm/merged_pattern.hpp"
#include "spgemm/pack_rows.hpp"
#include "spgemm/short_rows.hpp"
#include "spgemm/value_tasks.hpp"

namespace riffle::detail {

/// What follows the count.
enum class Goal : std::uint8_t { count, pattern, values };

/// If not empty, takes the place of count_short_rows.
template <class Index>
using ShortRowCounter = std::function<void(const RowStates<Index>&, const RowList<Index>&)>;

template <class Device, class Offset, class Index>
class ProductPattern {
  using Tuning = SpgemmTuning<Device>;
  using WordRow = typename RowWords<Offset, Index>::Row;

 public:
  /// Counts the rows, and takes all the workspace that `write` needs. Waits.
  ProductPattern(const Device& device, const Factors<Offset, Index>& factors, SpgemmMethod method, Goal goal,
                 Budget& budget, ProductSchedule<Index>& schedule, const ShortRowCounter<Index>& counter = {})
      : device_(device),
        factors_(factors),
        schedule_(schedule),
        tally_(zeroed<ProductTally>(device, 1)),
        counts_(device, factors.a.rows),
        scan_(device, factors.a.rows) {
    schedule.methods = Buffer<RowMethod>(device, factors.a.rows);
    budget.charge(factors.a.rows * Count{sizeof(Index) + sizeof(RowMethod)});
    if (method != SpgemmMethod::segmented_merge || !count_all_by_merge(budget))
      count_by_accumulators(goal, budget, counter);
    if (totals_.bitmap_rows == factors.a.rows) schedule.short_rows = ShortRows::none;
    schedule.mean_short_row =
        totals_.result.short_nnz / larger<Count>(1, factors.a.rows - totals_.bitmap_rows);
    if (goal == Goal::values || (goal == Goal::pattern && totals_.result.followers > 0))
      list_tasks(device, sizes(), totals_.result, tally_.data(), schedule);
  }

  [[nodiscard]] CsrShape shape() const {
    return {factors_.a.rows, factors_.b.cols, totals_.result.nnz, factors_.a.base,
            totals_.result.longest_row};
  }
  [[nodiscard]] const Index* counts() const { return counts_.data(); }

  /// Writes the offsets, and all columns but those of the short rows, which come with their values.
  PatternOutput<Offset, Index> write(Offset* offsets, Index* columns) const {
    const PatternOutput<Offset, Index> output{offsets, columns, factors_.a.base};
    scan_.template scan<Offset>(device_, "riffle::spgemm::offsets", factors_.a.rows,
                                ReadArray<Index>{counts_.data()}, WriteOffsets<Offset>{offsets, output.base});
    run_pieces<Pass::write>("riffle::spgemm::write_cut_rows", pieces_.size(), pieces_.data(), output);
    run_pieces<Pass::write>("riffle::spgemm::write_pieces", totals_.piece_rows, nullptr, output);
    if (totals_.bitmap_rows > totals_.piece_rows)
      run_bitmaps<Pass::write>("riffle::spgemm::write_bitmaps", totals_.bitmap_rows, output);
    if (totals_.result.followers > 0) copy_to_followers(device_, schedule_, output);
    write_merged_columns(device_, factors_.b, schedule_.merged, entry_of_term_.data(), output);
    return output;
  }

 private:
  [[nodiscard]] RowStates<Index> states() const { return {counts_.data(), schedule_.methods.data()}; }
  [[nodiscard]] RowSizes<Offset, Index> sizes() const {
    return {factors_.a, counts_.data(), schedule_.methods.data(), RowGroups(schedule_.methods), {}};
  }
  [[nodiscard]] RowWords<Offset, Index> words() const { return {words_.data(), word_rows_.data()}; }
  [[nodiscard]] RowList<Index> bitmap_rows() const { return {lists_.data(), &tally_.data()->bitmap_rows}; }
  [[nodiscard]] RowList<Index> piece_rows() const {
    return {lists_.data() + lists_.size() / 2, &tally_.data()->piece_rows};
  }
  [[nodiscard]] PieceJob<Offset, Index> piece_job(Piece<Index>* pieces,
                                                  const PatternOutput<Offset, Index>& output) const {
    return {factors_, words(), states(), piece_rows(), pieces, tally_.data(), output};
  }

  void read_totals() {
    tally_rows(device_, sizes(), tally_.data());
    totals_ = read_back(device_, tally_.data());
  }

  bool count_all_by_merge(Budget& budget) {
    device_.set_bytes(schedule_.methods.data(), static_cast<unsigned char>(RowMethod::segmented_merge),
                      factors_.a.rows);
    if (!merge_marked_rows(factors_.a.rows, factors_.a.nnz, budget)) return false;
    read_totals();
    return true;
  }

  bool merge_marked_rows(Count rows, Count entries, Budget& budget) {
    const RowChoice choice{0, factors_.a.rows, schedule_.methods.data(), rows, entries};
    return count_by_merge(device_, factors_, choice, budget, counts_.data(), schedule_.merged,
                          entry_of_term_);
  }

  void count_by_accumulators(Goal goal, Budget& budget, const ShortRowCounter<Index>& counter) {
    const auto [taker, takes_all] = choose_short_rows(device_, factors_);
    schedule_.short_rows = taker;
    const Count most_listed = takes_all ? 0 : smaller(factors_.a.rows, factors_.a.nnz);
    lists_ = Buffer<Index>(device_, 2 * most_listed);
    budget.charge(most_listed * Count{2 * sizeof(Index) + sizeof(ValueTask<Index>)});
    counter ? counter(states(), bitmap_rows())
            : count_short_rows(device_, factors_, taker, states(), bitmap_rows());
    // On a CPU, the list's size costs nothing to read.
    if (most_listed > 0 && (!has_one_lane<Device> || tally_.data()->bitmap_rows > 0)) {
      if (factors_.a.nnz >= Tuning::follower_mean_length * factors_.a.rows && budget.grants(factors_.b.rows))
        mark_followers(device_, factors_, states());
      prepare_bitmaps(goal, budget);
      run_bitmaps<Pass::count>("riffle::spgemm::count_bitmaps", most_listed, {});
      run_pieces<Pass::count>("riffle::spgemm::count_pieces", most_listed, nullptr, {});
    }
    read_totals();
    if (totals_.cut_pieces + totals_.deep_pieces > 0) count_deferred_rows(budget);
  }

  void prepare_bitmaps(Goal goal, Budget& budget) {
    const auto& [a, b] = factors_;
    constexpr Count word_bytes = sizeof(Word<Index>);
    if constexpr (has_one_lane<Device>) {
      const Count cells = dense_workspace().cells_per_thread() * device_.workers();
      // Clearing the bitmaps must not outweigh the product.
      const bool pays = b.cols <= Tuning::widest_dense_bitmap && cells / 64 <= a.nnz + b.nnz;
      if (pays && budget.grants(cells * Count{sizeof(std::uint32_t)}))
        dense_cells_ = zeroed<std::uint32_t>(device_, cells);
    }
    const bool rows_are_reused = a.nnz >= 4 * b.rows;
    const Count packing_length =
        smaller<Count>(Tuning::packing_mean_length, 2 * divide_up<Count>(b.cols, word_columns));
    if (rows_are_reused && b.nnz > 0 && b.nnz >= packing_length * b.rows &&
        b.facts.longest_row <= Tuning::longest_packed_row &&
        budget.grants(b.nnz * word_bytes + b.rows * Count{sizeof(WordRow)})) {
      words_ = Buffer<Word<Index>>(device_, b.nnz);
      word_rows_ = Buffer<WordRow>(device_, b.rows);
      pack_rows(device_, b, words());
    }
    if (goal == Goal::count) return;
    // Leave most of the allowance to segmented merge, which gains more from it.
    constexpr Count most_per_entry = 16;
    const Count room = larger(budget.left() / 8, budget.left() - Budget::allowance * 7 / 8);
    constexpr int fraction_bits = SavedWords<Index>::fraction_bits;
    const Count words = smaller(smaller(b.facts.longest_row, most_per_entry) * a.nnz, room / word_bytes);
    saved_share_ = (words << fraction_bits) / a.nnz;
    saved_words_ = Buffer<Word<Index>>(device_, a.nnz * saved_share_ >> fraction_bits);
    budget.charge(saved_words_.size() * word_bytes);
  }

  /// Deep and huge rows need workspace whose size only the first tally tells.
  void count_deferred_rows(Budget& budget) {
    const bool merged =
        totals_.deep_rows > 0 &&
        (merge_marked_rows(totals_.deep_rows, totals_.deep_entries, budget) ||
         count_by_batches(device_, factors_, budget, counts_.data(), schedule_, entry_of_term_));
    pieces_ = Buffer<Piece<Index>>(device_, totals_.cut_pieces + (merged ? 0 : totals_.deep_pieces));
    if (pieces_.size() > 0) {
      launch(device_, "riffle::spgemm::cut_rows", totals_.piece_rows,
             CutRows<Device, Offset, Index>{piece_job(pieces_.data(), {}),
                                            merged ? RowMethod::many_pieces : RowMethod::segmented_merge});
      run_pieces<Pass::count>("riffle::spgemm::count_cut_rows", pieces_.size(), pieces_.data(), {});
    }
    zero(device_, &tally_.data()->result, 1);
    read_totals();
  }

  [[nodiscard]] auto dense_workspace() const {
    using Workspace = typename DenseBitmap<Device, Offset, Index>::Workspace;
    return Workspace{dense_cells_.data(), Workspace::words_for(factors_.b.cols)};
  }

  template <Pass pass>
  void run_bitmaps(const char* label, Count most_rows, const PatternOutput<Offset, Index>& output) const {
    const BitmapJob<Offset, Index> job{factors_, words(),       {saved_words_.data(), saved_share_},
                                       states(), bitmap_rows(), piece_rows(),
                                       output};
    const Count tiles = tiles_for(divide_up<Count>(most_rows, TeamOf<Device, Tuning::bitmap_lanes>::warps));
    if constexpr (has_one_lane<Device>) {
      if (dense_cells_.size() > 0) {
        return launch(device_, label, tiles,
                      BitmapRows<Device, pass, DenseBitmap<Device, Offset, Index>, Offset, Index>{
                          job, dense_workspace(), tiles});
      }
    }
    launch(device_, label, tiles,
           BitmapRows<Device, pass, HashedBitmap<Device, Offset, Index>, Offset, Index>{job, {}, tiles});
  }

  template <Pass pass>
  void run_pieces(const char* label, Count most_items, Piece<Index>* pieces,
                  const PatternOutput<Offset, Index>& output) const {
    const Count tiles = tiles_for(most_items);
    if (factors_.b.cols <= Count{Tuning::few_cells} * word_columns) {
      launch(device_, label, tiles,
             Pieces<Device, pass, Tuning::few_cells, Offset, Index>{piece_job(pieces, output), tiles});
    } else {
      launch(device_, label, tiles,
             Pieces<Device, pass, Tuning::many_cells, Offset, Index>{piece_job(pieces, output), tiles});
    }
  }

  [[nodiscard]] Count tiles_for(Count items) const {
    return smaller(items, Count{Tuning::teams_per_worker} * device_.workers());
  }

  const Device& device_;
  Factors<Offset, Index> factors_;
  ProductSchedule<Index>& schedule_;
  Buffer<ProductTally> tally_;
  ProductTally totals_{};
  Buffer<Index> counts_;
  ScanWorkspace<Device> scan_;
  Buffer<Index> lists_;
  Buffer<std::uint32_t> dense_cells_;
  Buffer<Word<Index>> words_;
  Buffer<WordRow> word_rows_;
  Buffer<Word<Index>> saved_words_;
  Count saved_share_ = 0;
  Buffer<Piece<Index>> pieces_;
  Buffer<std::int32_t> entry_of_term_;
};

}  // namespace riffle::detail
