// Sums over each column for teams of one lane, when the rows reach into many bands of columns. Each block of
// entries is first sorted by band, and each band then takes its terms from the blocks in order. A round takes
// as many blocks as the shared cache holds.
#pragma once

#include <numeric>

#include "primitives/jobs.hpp"
#include "team/entry_rows.hpp"
#include "transpose/column_bands.hpp"

namespace riffle::detail {

template <class Device, class Scalar, class Offset, class Index>
class ColumnRouter {
  using Tuning = typename Device::Tuning::Transpose::Scatter;
  using Sums = ColumnSums<Scalar, Offset>;
  static constexpr int largest_block = Tuning::routed_block;
  /// A block is sorted in parts side by side, since neighbours in one band would wait for each other.
  static constexpr int parts = 4;
  static constexpr int most_bands = 255;

 public:
  static Count bands_for(const Device& device, const PatternRef<Offset, Index>& a) {
    return smaller<Count>(Tuning::routed_bands(device.workers(), a.nnz, a.cols), most_bands);
  }

  /// Takes all the workspace.
  ColumnRouter(const Device& device, const PatternRef<Offset, Index>& a, const ColumnSample<Index>& sample)
      : a_(a),
        bands_(bands_for(device, a)),
        shift_(highest_bit(static_cast<std::uint64_t>(a.cols / Tuning::most_cells(a.nnz))) + 1),
        starts_(sample.band_starts(bands_)),
        band_of_cell_(((a.cols - 1) >> shift_) + 1),
        round_size_(smaller<Count>(a.nnz, Tuning::routed_round)),
        block_size_(divide_up(
            round_size_,
            divide_up<Count>(round_size_, Count{largest_block} * device.workers()) * device.workers())),
        columns_(device, round_size_),
        terms_(device, round_size_),
        places_(device, divide_up<Count>(round_size_, block_size_) * (bands_ + 1)),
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
      const Count blocks = divide_up<Count>(end - first, block_size_);
      run_jobs(device, "riffle::route_columns::sort", blocks, [&](const auto& /*team*/, Count block) {
        const Count begin = first + block * block_size_;
        sort_block(block, begin, static_cast<int>(smaller<Count>(block_size_, end - begin)), terms_of);
      });
      run_jobs(device, "riffle::route_columns::add", bands_, [&](const auto& team, Count band) {
        const Sums sums = sums_.of(band);
        if (first == 0)
          std::fill(sums.open + starts_[band], sums.open + starts_[band + 1], typename Sums::Open{});
        add_terms(team, sums, band, blocks);
        if (end < a_.nnz) return;
        for (Count column = starts_[band]; column < starts_[band + 1]; ++column)
          finish(column, sums.total(column));
      });
    }
  }

 private:
  template <class TermsOf>
  void sort_block(Count block, Count begin, int size, const TermsOf terms_of) const {
    const Index* from = a_.columns + begin;
    const int base = a_.base;
    const int shift = shift_;
    const std::uint8_t* band_of_cell = band_of_cell_.data();
    const int part_size = size / parts;
    const auto for_each_entry = [&](const auto& body) RIFFLE_INLINED {
      for (int at = 0; at < part_size; ++at) {
        RIFFLE_UNROLL_ON_HOST
        for (int part = 0; part < parts; ++part) body(part, part * part_size + at);
      }
      for (int at = parts * part_size; at < size; ++at) body(parts - 1, at);
    };
    std::uint8_t bands[largest_block];
    int next[(most_bands + 1) * parts];
    std::fill_n(next, (bands_ + 1) * parts, 0);
    for_each_entry([&](int part, int at) RIFFLE_INLINED {
      const int band = band_of_cell[(from[at] - base) >> shift];
      bands[at] = static_cast<std::uint8_t>(band);
      ++next[band * parts + part];
    });
    std::exclusive_scan(next, next + (bands_ + 1) * parts, next, 0);
    for (Count band = 0; band <= bands_; ++band)
      places_.data()[block * (bands_ + 1) + band] = next[band * parts];

    const RowOffsets<Offset> offsets{a_.offsets, a_.rows, base};
    Index rows[largest_block + rows_overrun];
    write_entry_rows(offsets, offsets.row_of(begin), begin, size, rows);
    // Sorted here and then copied, since the workspace's lines were last with other cores.
    Index columns[largest_block];
    Scalar terms[largest_block];
    for_each_entry([&](int part, int at) RIFFLE_INLINED {
      const int place = next[bands[at] * parts + part]++;
      columns[place] = from[at] - base;
      terms[place] = terms_of(rows[at] - base)(begin + at);
    });
    std::copy_n(columns, size, columns_.data() + block * block_size_);
    std::copy_n(terms, size, terms_.data() + block * block_size_);
  }

  template <class Team>
  void add_terms(const Team& team, const Sums sums, Count band, Count blocks) const {
    const Index* columns = columns_.data();
    const Scalar* terms = terms_.data();
    const auto place = [&](Count block, Count of) {
      return block * block_size_ + places_.data()[block * (bands_ + 1) + of];
    };
    for (Count block = 0; block < blocks; ++block) {
      const Count next = smaller(block + 1, blocks - 1);
      for (Count at = place(next, band), end = smaller(place(next, band + 1), at + Tuning::routed_lead);
           at < end; at += 8) {
        team.prefetch(columns + at);
        team.prefetch(terms + at);
      }
      for (Count at = place(block, band), end = place(block, band + 1); at < end; ++at)
        sums.add(columns[at], terms[at]);
    }
  }

  PatternRef<Offset, Index> a_;
  Count bands_;
  int shift_;  ///< A cell has 2^shift columns, all in one band.
  std::vector<Count> starts_;
  std::vector<std::uint8_t> band_of_cell_;
  Count round_size_;
  Count block_size_;  ///< Gives each thread as many blocks.
  Buffer<Index> columns_;
  Buffer<Scalar> terms_;
  Buffer<int> places_;  ///< For each block, where each band's terms start, then its size.
  BandSums<Scalar, Offset> sums_;
};

}  // namespace riffle::detail
