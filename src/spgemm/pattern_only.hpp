// A product's pattern and its size, with no values.
#pragma once

#include "spgemm/factors.hpp"
#include "spgemm/product_pattern.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
struct PatternFactors {
  Budget budget;
  FactorMap<Offset, Index> a_map;
  FactorMap<Offset, Index> b_map;
  Factors<Offset, Index> factors;
  ProductSchedule<Index> schedule;

  PatternFactors(const Device& device, const Product<Offset, Index>& product)
      : budget(product, 0), factors(map_factors(device, product, budget, a_map, b_map)) {}
};

template <class Device, class Offset, class Index>
void spgemm_pattern(const Device& device, const Product<Offset, Index>& product,
                    CsrSink<NoValue, Offset, Index>& result) {
  PatternFactors input(device, product);
  const ProductPattern pattern(device, input.factors, product.options.method, Goal::pattern, input.budget,
                               input.schedule);
  const CsrArrays<NoValue, Offset, Index> c = result.allocate(product.operation, pattern.shape());
  write_short_rows(device, input.factors, input.schedule, pattern.write(c.offsets, c.columns),
                   ProductValues<NoValue>{});
}

template <class Device, class Offset, class Index>
Count spgemm_nnz(const Device& device, const Product<Offset, Index>& product) {
  PatternFactors input(device, product);
  return ProductPattern(device, input.factors, product.options.method, Goal::count, input.budget,
                        input.schedule)
      .shape()
      .nnz;
}

}  // namespace riffle::detail
