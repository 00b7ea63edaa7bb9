// Estimates a product's entries from a few rows, drawn in proportion to their products: the mean of
// their entries per product, times all the products.
#pragma once

#include <cmath>
#include <vector>

#include "primitives/transfer.hpp"
#include "spgemm/count_products.hpp"
#include "spgemm/pattern_only.hpp"

namespace riffle::detail {

struct SampledRow {
  Count begin;  ///< Its entries in A.
  Count length;
  Count products;
};

/// One row for a product at a fixed pseudo-random place in each of `size` equal stretches of all products.
template <class Device, class Offset, class Index>
std::vector<SampledRow> sample_rows(const Device& device, const PatternRef<Offset, Index>& a,
                                    const Count* products_before, Count products, Count size) {
  const Buffer<SampledRow> buffer(device, size);
  SampledRow* samples = buffer.data();
  for_each(
      device, "riffle::spgemm::sample_rows", size, RIFFLE_LAMBDA(Count sample) {
        const Count stretch = products / size;
        const std::uint64_t jitter = static_cast<std::uint64_t>(sample + 1) * 0x9e3779b97f4a7c15ULL >> 20;
        const Count product =
            sample * stretch + sample * (products % size) / size + static_cast<Count>(jitter % stretch);
        const Count row = row_of_product(a, products_before, product);
        samples[sample] = {a.row_begin(row), a.row_length(row),
                           products_before[a.row_end(row)] - products_before[a.row_begin(row)]};
      });
  return read_all(device, samples, size);
}

/// The number of entries in each of these rows of the product.
template <class Device, class Offset, class Index>
std::vector<Index> count_rows(const Device& device, PatternFactors<Device, Offset, Index>& input,
                              const std::vector<SampledRow>& rows) {
  std::vector<Offset> ends{0};
  for (const SampledRow& row : rows) ends.push_back(static_cast<Offset>(ends.back() + row.length));
  const auto size = static_cast<Count>(rows.size());
  const Buffer<SampledRow> row_buffer = write_all(device, rows);
  const Buffer<Offset> offset_buffer = write_all(device, ends);
  const Buffer<Index> column_buffer(device, ends.back());
  const SampledRow* sources = row_buffer.data();
  const Offset* offsets = offset_buffer.data();
  Index* columns = column_buffer.data();
  const PatternRef<Offset, Index> a = input.factors.a;
  for_each(
      device, "riffle::spgemm::copy_sample", ends.back(), RIFFLE_LAMBDA(Count entry) {
        const Count row = partition_point<Count>(0, size, [&](Count i) { return offsets[i + 1] <= entry; });
        columns[entry] = a.column(sources[row].begin + entry - offsets[row]);
      });
  const Factors<Offset, Index> sample{{size, a.cols, ends.back(), offsets, columns, 0, a.facts},
                                      input.factors.b};
  const ProductPattern pattern(device, sample, SpgemmMethod::automatic, Goal::count, input.budget,
                               input.schedule);
  return read_all(device, pattern.counts(), size);
}

template <class Device, class Offset, class Index>
SpgemmEstimate spgemm_estimate(const Device& device, const Product<Offset, Index>& product) {
  constexpr Count most_samples = 256;
  PatternFactors input(device, product);
  const Factors<Offset, Index> factors = input.factors;
  const auto [before, products] = count_products(device, factors);
  if (products == 0) return {0, 0};

  const Count samples = smaller(products, most_samples);
  std::vector<SampledRow> rows;
  std::vector<double> draws;
  for (const SampledRow& row : sample_rows(device, factors.a, before.data(), products, samples)) {
    if (rows.empty() || rows.back().begin != row.begin) {
      rows.push_back(row);
      draws.push_back(0);
    }
    ++draws.back();
  }
  const std::vector<Index> counts = count_rows(device, input, rows);
  double ratios = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    ratios += draws[row] * static_cast<double>(counts[row]) / static_cast<double>(rows[row].products);
  }
  return {products, std::llround(ratios / static_cast<double>(samples) * static_cast<double>(products))};
}

}  // namespace riffle::detail
