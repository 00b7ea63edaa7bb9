// Sums over each column for teams of one lane, when the rows reach into many bands of columns. Each block of
// entries first appends its terms to a list for each band, and each band then takes its lists in order. A
// round takes as many blocks as the shared cache holds.
#pragma once

#include "primitives/jobs.hpp"
#include "team/entry_rows.hpp"
#include "transpose/column_bands.hpp"

namespace riffle::detail {

template <class Device, class Scalar, class Offset, class Index>
class ColumnRouter {
  using Tuning = typename Device::Tuning::Transpose::Scatter;
  using Sums = ColumnSums<Scalar, Offset>;
  /// A list is a chain of pages, so that nothing is counted beforehand. Page i of a block starts band i's
  /// list.
  static constexpr unsigned page = Tuning::routed_page;
  static constexpr int most_bands = 255;

 public:
  /// Takes all the workspace.
  ColumnRouter(const Device& device, const PatternRef<Offset, Index>& a, const ColumnSample<Index>& sample)
      : a_(a),
        bands_(smaller<Count>(Tuning::routed_bands(device.workers(), a.nnz, a.cols), most_bands)),
        starts_(sample.band_starts(bands_)),
        shift_(cell_bits()),
        band_of_cell_(((a.cols - 1) >> shift_) + 1),
        round_size_(smaller<Count>(a.nnz, Tuning::routed_round)),
        blocks_(Tuning::routed_blocks(device.workers(), round_size_)),
        pages_(divide_up<Count>(round_size_, blocks_ * page) + bands_ + 1),
        columns_(device, blocks_ * pages_ * page),
        terms_(device, columns_.size()),
        links_(device, blocks_ * (bands_ + pages_)),
        sums_(device, a.rows, a.cols, bands_) {
    for (Count band = 0; band < bands_; ++band) starts_[band] = starts_[band] >> shift_ << shift_;
    for (Count band = 0; band < bands_; ++band) {
      std::fill(band_of_cell_.begin() + (starts_[band] >> shift_),
                band_of_cell_.begin() + divide_up(starts_[band + 1], Count{1} << shift_), band);
    }
  }

  template <class TermsOf, class Finish>
  void run(const Device& device, const TermsOf& terms_of, const Finish& finish) const {
    for (Count first = 0; first < a_.nnz; first += round_size_) {
      const Count end = smaller(a_.nnz, first + round_size_);
      run_jobs(device, "riffle::route_columns::list", blocks_, [&](const auto& team, Count block) {
        list_terms(team, block, first + (end - first) * block / blocks_,
                   first + (end - first) * (block + 1) / blocks_, terms_of);
      });
      run_jobs(device, "riffle::route_columns::add", bands_, [&](const auto& team, Count band) {
        const Sums sums = sums_.of(band);
        if (first == 0)
          std::fill(sums.open + starts_[band], sums.open + starts_[band + 1], typename Sums::Open{});
        add_terms(team, sums, band);
        if (end < a_.nnz) return;
        for (Count column = starts_[band]; column < starts_[band + 1]; ++column)
          finish(column, sums.total(column));
      });
    }
  }

 private:
  /// Every thread reads the table of cells, so they are as wide as the narrowest band allows.
  [[nodiscard]] int cell_bits() const {
    Count narrowest = a_.cols;
    for (Count band = 0; band < bands_; ++band)
      narrowest = smaller(narrowest, starts_[band + 1] - starts_[band]);
    return highest_bit(
               static_cast<std::uint64_t>(larger(narrowest / 32, a_.cols / Tuning::most_cells(a_.nnz)))) +
           1;
  }

  struct Lists {
    Index* columns;
    Scalar* terms;
    unsigned* ends;        ///< For each band, the place after its last term.
    unsigned* next_pages;  ///< For each full page, the first place of the next.
  };

  [[nodiscard]] Lists lists_of(Count block) const {
    unsigned* links = links_.data() + block * (bands_ + pages_);
    return {columns_.data() + block * pages_ * page, terms_.data() + block * pages_ * page, links,
            links + bands_};
  }

  template <class Team, class TermsOf>
  [[gnu::noinline]] void list_terms(const Team& team, Count block, Count begin, Count end,
                                    const TermsOf terms_of) const {
    const PatternRef<Offset, Index> a = a_;
    const Lists lists = lists_of(block);
    const int shift = shift_;
    const std::uint8_t* band_of_cell = band_of_cell_.data();
    unsigned ends[most_bands];
    unsigned unused = 0;
    for (Count band = 0; band < bands_; ++band, unused += page) ends[band] = unused;
    for (Count row = RowOffsets<Offset>{a.offsets, a.rows, a.base}.row_of(begin); begin < end; ++row) {
      const auto term = terms_of(row);
      for (const Count row_end = smaller<Count>(a.row_end(row), end); begin < row_end; ++begin) {
        const Index column = a.column(begin);
        unsigned& own_end = ends[band_of_cell[column >> shift]];
        unsigned place = own_end;
        lists.terms[place] = term(begin);
        lists.columns[place] = column;
        if (++place % page == 0) [[unlikely]] {
          place = lists.next_pages[place / page - 1] = unused;
          unused += page;
          // The workspace's lines were last with other cores.
          team.prefetch_to_write(lists.terms + unused, page);
          team.prefetch_to_write(lists.columns + unused, page);
        }
        own_end = place;
      }
    }
    std::copy_n(ends, bands_, lists.ends);
  }

  template <class Team>
  [[gnu::noinline]] void add_terms(const Team& team, const Sums sums, Count band) const {
    constexpr int batch = 8;
    const auto first_page = static_cast<unsigned>(band) * page;
    for (Count block = 0; block < blocks_; ++block) team.prefetch(lists_of(block).ends + band);
    for (Count block = 0; block < blocks_; ++block) {
      const Lists lists = lists_of(block);
      const unsigned end = lists.ends[band];
      const auto next_block = static_cast<unsigned>(block + 1 < blocks_ ? pages_ * page : 0);
      for (unsigned begin = first_page;;) {
        const bool is_last = end - begin < page;
        const unsigned next = is_last ? next_block + first_page : lists.next_pages[begin / page];
        const Count size = is_last ? end - begin : page;
        const Index* columns = lists.columns + begin;
        const Scalar* terms = lists.terms + begin;
        Count at = 0;
        for (; at + batch <= size; at += batch) {
          team.prefetch(lists.columns + next + at);
          team.prefetch(lists.terms + next + at);
          RIFFLE_UNROLL_ON_HOST
          for (int i = 0; i < batch; ++i) sums.add(columns[at + i], terms[at + i]);
        }
        for (; at < size; ++at) sums.add(columns[at], terms[at]);
        if (is_last) break;
        begin = next;
      }
    }
  }

  PatternRef<Offset, Index> a_;
  Count bands_;
  std::vector<Count> starts_;
  int shift_;  ///< A cell has 2^shift columns, all in one band.
  std::vector<std::uint8_t> band_of_cell_;
  Count round_size_;
  Count blocks_;
  Count pages_;  ///< In each block.
  Buffer<Index> columns_;
  Buffer<Scalar> terms_;
  Buffer<unsigned> links_;
  BandSums<Scalar, Offset> sums_;
};

}  // namespace riffle::detail
