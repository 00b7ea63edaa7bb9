// Lists the terms of each entry by segmented merge. A row's products are sorted runs, one for each of its
// entries in A; a stable merge brings equal columns together in the order in which they must be added.
// Every step is split by products, so no shape of row is slower than another.
#pragma once

#include <riffle/detail/kernels/merge.hpp>

#include "primitives/expand_rows.hpp"
#include "primitives/for_each.hpp"
#include "primitives/scan.hpp"
#include "spgemm/budget.hpp"

namespace riffle::detail {

/// The last i below `size` with offsets[i] <= item.
RIFFLE_INLINE std::int32_t owner_of(const std::int32_t* offsets, Count size, Count item) {
  return partition_point<std::int32_t>(0, static_cast<std::int32_t>(size),
                                       [&](std::int32_t i) { return offsets[i + 1] <= item; });
}

/// Terms are counted, and places in A and B stored, in 31 bits.
inline constexpr Count most_terms = largest<std::int32_t> - (Count{1} << 20);

/// Rows of A from `first` up to `last`: all of them, or those that `methods` marks segmented_merge.
struct RowChoice {
  Count first;
  Count last;
  const RowMethod* methods;
  Count rows;     ///< How many that makes,
  Count entries;  ///< and their entries in A.

  [[nodiscard]] RIFFLE_INLINE bool has(Count row) const {
    return methods == nullptr || methods[row] == RowMethod::segmented_merge;
  }
};

/// The chosen rows as segments, and their entries in A as runs of products.
template <class Device, class Offset, class Index>
class ProductRuns {
 public:
  /// Three columns and two positions at the height of the merge. Fewer remain when the terms are written.
  static constexpr Count bytes_per_product = 3 * sizeof(Index) + 2 * sizeof(std::int32_t);

  /// Takes what the runs themselves need from the budget, if terms can describe them at all.
  static bool fit(const Factors<Offset, Index>& factors, const RowChoice& choice, Budget& budget) {
    return larger(larger(factors.a.nnz, factors.b.nnz), 2 * choice.rows) <= most_terms &&
           budget.grants((choice.rows + choice.entries) * Count{sizeof(Index) + 8});
  }

  /// Waits.
  ProductRuns(const Device& device, const Factors<Offset, Index>& factors, const RowChoice& choice)
      : device_(device),
        factors_(factors),
        rows_(device, choice.rows),
        segment_offsets_(device, choice.rows + 1),
        run_terms_(device, choice.entries),
        run_offsets_(device, choice.entries + 1) {
    list_segments(choice);
    size_runs();
  }

  [[nodiscard]] Count products() const { return products_; }
  [[nodiscard]] Buffer<Index> take_rows() { return std::move(rows_); }

  [[nodiscard]] Segments segments() const {
    return {segment_offsets_.size() - 1,
            run_terms_.size(),
            products_,
            {segment_offsets_.data(), 0},
            {run_offsets_.data(), 0}};
  }

  /// The products' columns in merged order, and the place at which the serial loop meets each.
  struct Merged {
    Buffer<Index> columns;
    Buffer<std::int32_t> order;
  };

  [[nodiscard]] Merged merge() const {
    const Buffer<Index> unmerged = expand_columns();
    Merged merged{{device_, products_}, {device_, products_}};
    merge_segments(device_,
                   number_job(segments(), unmerged.data(), merged.columns.data(),
                              Payload::positions(merged.order.data())),
                   MergeMethod::tiles);
    return merged;
  }

  /// An entry of the result opens where the column changes or a row begins.
  void write_terms(const Merged& merged, Term* terms) const {
    const Buffer<std::int32_t> runs = run_of_each_product();
    const Lookup lookup{runs.data(), run_terms_.data()};
    const Index* columns = merged.columns.data();
    const std::int32_t* order = merged.order.data();
    for_each(
        device_, "riffle::spgemm::write_terms", products_, RIFFLE_LAMBDA(Count at) {
          Term term = lookup(order[at]);
          term.marked_a |= columns[at] != columns[larger<Count>(at - 1, 0)] ? Term::opening : 0;
          terms[at] = term;
        });
    const Segments rows = segments();
    for_each(
        device_, "riffle::spgemm::open_rows", rows.count, RIFFLE_LAMBDA(Count row) {
          if (rows.begin(row) < rows.begin(row + 1)) terms[rows.begin(row)].marked_a |= Term::opening;
        });
  }

  // The rest is public only because nvcc wants that of a function with a device lambda.
  struct Lookup {
    const std::int32_t* runs;
    const Term* run_terms;

    RIFFLE_INLINE Term operator()(Count product) const {
      const Term term = run_terms[runs[product]];
      return {term.marked_a, term.b + static_cast<std::uint32_t>(product)};
    }
  };

  void list_segments(const RowChoice& choice) {
    const PatternRef<Offset, Index> a = factors_.a;
    Index* rows = rows_.data();
    std::int32_t* segment_offsets = segment_offsets_.data();
    // One scan counts both rows, in the high half, and their runs.
    exclusive_scan<Count>(
        device_, "riffle::spgemm::list_merged_rows", choice.last - choice.first,
        RIFFLE_LAMBDA(Count item) {
          return choice.has(choice.first + item) ? (Count{1} << 31) + a.row_length(choice.first + item) : 0;
        },
        RIFFLE_LAMBDA(Count item, Count sum) {
          const Count row = choice.first + item;
          if (row < choice.last && !choice.has(row)) return;
          segment_offsets[sum >> 31] = static_cast<std::int32_t>(sum & largest<std::int32_t>);
          if (row < choice.last) rows[sum >> 31] = static_cast<Index>(row);
        });
    std::int32_t* segment_of_run = run_offsets_.data();
    expand_rows(device_, as_rows(segment_offsets_, choice.entries), segment_of_run);
    Term* run_terms = run_terms_.data();
    for_each(
        device_, "riffle::spgemm::list_runs", choice.entries, RIFFLE_LAMBDA(Count run) {
          const std::int32_t segment = segment_of_run[run];
          const Count entry = a.row_begin(rows[segment]) + (run - segment_offsets[segment]);
          run_terms[run] = {static_cast<std::uint32_t>(entry), static_cast<std::uint32_t>(a.column(entry))};
        });
  }

  /// Turns each run's row of B into the distance from a product's number to its place in B.
  void size_runs() {
    const PatternRef<Offset, Index> b = factors_.b;
    const Buffer<Count> total_buffer(device_, 1);
    Count* total = total_buffer.data();
    Term* run_terms = run_terms_.data();
    std::int32_t* run_offsets = run_offsets_.data();
    const Count runs = run_terms_.size();
    exclusive_scan<Count>(
        device_, "riffle::spgemm::size_runs", runs,
        RIFFLE_LAMBDA(Count run) { return b.row_length(run_terms[run].b); },
        RIFFLE_LAMBDA(Count run, Count sum) {
          run_offsets[run] = static_cast<std::int32_t>(sum);
          if (run < runs) {
            run_terms[run].b = static_cast<std::uint32_t>(b.row_begin(run_terms[run].b) - sum);
          } else {
            *total = sum;
          }
        });
    products_ = read_back(device_, total);
  }

  [[nodiscard]] Buffer<Index> expand_columns() const {
    const Buffer<std::int32_t> runs = run_of_each_product();
    const Lookup lookup{runs.data(), run_terms_.data()};
    Buffer<Index> buffer(device_, products_);
    Index* columns = buffer.data();
    const Index* b_columns = factors_.b.columns;
    for_each(
        device_, "riffle::spgemm::expand_columns", products_,
        RIFFLE_LAMBDA(Count product) { columns[product] = b_columns[lookup(product).b]; });
    return buffer;
  }

 private:
  static PatternRef<std::int32_t, std::int32_t> as_rows(const Buffer<std::int32_t>& offsets, Count items) {
    return {offsets.size() - 1, 0, items, offsets.data(), nullptr, 0, {}};
  }

  [[nodiscard]] Buffer<std::int32_t> run_of_each_product() const {
    Buffer<std::int32_t> runs(device_, products_);
    expand_rows(device_, as_rows(run_offsets_, products_), runs.data());
    return runs;
  }

  const Device& device_;
  Factors<Offset, Index> factors_;
  Buffer<Index> rows_;
  Buffer<std::int32_t> segment_offsets_;
  Buffer<Term> run_terms_;
  Buffer<std::int32_t> run_offsets_;
  Count products_ = 0;
};

/// Room for `size` terms, and the padding that lets a tile read ahead.
template <class Device>
TermLists term_lists_for(const Device& device, Count size) {
  using Tuning = SpgemmTuning<Device>;
  const Count tiles = divide_up<Count>(size, Tuning::term_tile);
  TermLists lists{size, {device, size + 2 * Tuning::term_stage}, {device, tiles + 1}};
  fill(device, lists.terms.data() + size, 2 * Tuning::term_stage, Term{Term::opening, 0});
  return lists;
}

/// Counts the entries before each tile of the written terms, and before each term unless that is null.
template <class Device>
void count_entries(const Device& device, const TermLists& lists, std::int32_t* before_term) {
  constexpr int tile_size = SpgemmTuning<Device>::term_tile;
  const Term* terms = lists.terms.data();
  std::int32_t* before_tile = lists.entries_before.data();
  const Count size = lists.size;
  exclusive_scan<std::int32_t>(
      device, "riffle::spgemm::count_entries", size,
      RIFFLE_LAMBDA(Count at) { return terms[at].opens() ? 1 : 0; },
      RIFFLE_LAMBDA(Count at, std::int32_t before) {
        const auto place = static_cast<std::uint32_t>(at);
        if (place % tile_size == 0 || at == size) before_tile[(place + tile_size - 1) / tile_size] = before;
        if (before_term != nullptr) before_term[at] = before;
      });
}

}  // namespace riffle::detail
