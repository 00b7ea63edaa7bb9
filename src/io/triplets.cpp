#include "io/triplets.hpp"

#include <algorithm>
#include <bit>

#include <numeric>
#include <utility>

#include "io/parallel.hpp"

namespace riffle::io {
namespace {

/// More bands keep one band's sort in cache; fewer keep a batch's share of a band long.
constexpr int log2_max_bands = 9;
constexpr std::size_t max_slab_triplets = std::size_t{1} << 22;
constexpr std::ptrdiff_t longest_insertion_sort = 48;

/// Splits the rows into bands of 2^shift rows.
struct Bands {
  explicit Bands(std::int64_t matrix_rows)
      : rows(matrix_rows),
        shift(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(rows) >> log2_max_bands))),
        count((rows + (std::int64_t{1} << shift) - 1) >> shift) {}

  std::int64_t first_row(std::int64_t band) const { return std::min(rows, band << shift); }

  std::int64_t rows;
  int shift;
  std::int64_t count;
};

template <int Width>
void stable_sort_by_column(Triplet<Width>* begin, Triplet<Width>* end) {
  const auto by_column = [](const auto& a, const auto& b) { return a.column < b.column; };
  if (std::is_sorted(begin, end, by_column)) return;
  if (end - begin > longest_insertion_sort) return std::stable_sort(begin, end, by_column);
  for (auto* next = begin + 1; next != end; ++next) {
    const auto moving = *next;
    auto* place = next;
    for (; place != begin && by_column(moving, place[-1]); --place) *place = place[-1];
    *place = moving;
  }
}

/// Appends a sorted row to the matrix's entries at `size`, summing duplicates. Returns the new size.
template <int Width>
std::int64_t store_row(const Triplet<Width>* begin, const Triplet<Width>* end, HostMatrix& matrix,
                       std::int64_t size) {
  for (const auto* entry = begin; entry != end; ++entry) {
    const bool duplicate = entry != begin && entry->column == entry[-1].column;
    if (!duplicate) matrix.columns[size++] = entry->column;
    if constexpr (Width > 0) {
      double* value = &matrix.values[(size - 1) * Width];
      for (int part = 0; part < Width; ++part) {
        value[part] = duplicate ? value[part] + entry->value[part] : entry->value[part];
      }
    }
  }
  return size;
}

/// Writes one band's rows from entry `start` on, and their ends into the row offsets.
template <int Width, class Batches>
void store_band(const Batches& batches, const Bands& bands, std::int64_t band, std::int64_t start,
                HostMatrix& matrix) {
  const std::int64_t first_row = bands.first_row(band);
  const std::span ends(&matrix.row_offsets[first_row + 1], bands.first_row(band + 1) - first_row);

  std::ranges::fill(ends, 0);
  for (const auto& batch : batches) {
    for (const auto& triplet : batch.band(band)) ++ends[triplet.row - first_row];
  }
  std::int64_t count = 0;
  for (auto& end : ends) count += std::exchange(end, count);

  Buffer<Triplet<Width>> by_row(count);
  for (const auto& batch : batches) {
    for (const auto& triplet : batch.band(band)) by_row[ends[triplet.row - first_row]++] = triplet;
  }

  auto* row_begin = by_row.data();
  for (auto& end : ends) {
    auto* row_end = by_row.data() + end;
    stable_sort_by_column(row_begin, row_end);
    end = start = store_row(row_begin, row_end, matrix, start);
    row_begin = row_end;
  }
}

/// Moves each band down over the room that summed duplicates left in the bands before it.
void close_gaps(const Bands& bands, const std::vector<std::int64_t>& band_starts, int width,
                HostMatrix& matrix) {
  for (std::int64_t band = 1; band < bands.count; ++band) {
    const std::int64_t from = band_starts[band];
    const std::int64_t to = matrix.row_offsets[bands.first_row(band)];
    if (from == to) continue;
    const std::int64_t count = matrix.row_offsets[bands.first_row(band + 1)] - from;
    const auto move_down = [&](auto& array, int per_entry) {
      const auto begin = array.begin() + from * per_entry;
      std::copy(begin, begin + count * per_entry, array.begin() + to * per_entry);
    };
    move_down(matrix.columns, 1);
    move_down(matrix.values, width);
    for (auto row = bands.first_row(band); row < bands.first_row(band + 1); ++row) {
      matrix.row_offsets[row + 1] -= from - to;
    }
  }
  matrix.columns.resize(matrix.row_offsets.back());
  matrix.values.resize(matrix.row_offsets.back() * width);
}

}  // namespace

template <int Width>
Triplet<Width>* TripletList<Width>::take_room(std::size_t count) {
  const std::scoped_lock lock(mutex_);
  if (free_room_.size() < count) {
    const std::size_t doubled = slabs_.empty() ? 0 : 2 * slabs_.back().size();
    free_room_ = slabs_.emplace_back(std::max(count, std::min(doubled, max_slab_triplets)));
  }
  return std::exchange(free_room_, free_room_.subspan(count)).data();
}

template <int Width>
void TripletList<Width>::set_batch(std::int64_t index, std::span<const Triplet<Width>> triplets) {
  if (triplets.empty()) return;
  const Bands bands(rows_);
  // Counts sit two places on, so that filling turns each band's start into the next band's.
  std::vector<std::uint32_t> offsets(bands.count + 2, 0);
  for (const auto& triplet : triplets) ++offsets[(triplet.row >> bands.shift) + 2];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  auto* grouped = take_room(triplets.size());
  for (const auto& triplet : triplets) grouped[offsets[(triplet.row >> bands.shift) + 1]++] = triplet;

  const std::scoped_lock lock(mutex_);
  if (index >= std::ssize(batches_)) batches_.resize(index + 1);
  batches_[index] = {grouped, std::move(offsets)};
}

template <int Width>
HostMatrix TripletList<Width>::to_csr(int threads) const {
  const Bands bands(rows_);
  std::vector<std::int64_t> band_starts(bands.count + 1, 0);
  for (const auto& batch : batches_) {
    for (std::int64_t band = 0; band < bands.count; ++band) {
      band_starts[band + 1] += std::ssize(batch.band(band));
    }
  }
  std::partial_sum(band_starts.begin(), band_starts.end(), band_starts.begin());

  HostMatrix matrix;
  matrix.rows = rows_;
  matrix.cols = cols_;
  matrix.is_complex = Width == 2;
  matrix.row_offsets.resize(rows_ + 1);
  matrix.columns.resize(band_starts.back());
  matrix.values.resize(band_starts.back() * Width);
  for_each_task(bands.count, threads, [&](std::int64_t band) {
    store_band<Width>(batches_, bands, band, band_starts[band], matrix);
  });
  close_gaps(bands, band_starts, Width, matrix);
  return matrix;
}

template class TripletList<0>;
template class TripletList<1>;
template class TripletList<2>;

}  // namespace riffle::io
