// The product's entry points: find the pattern, then sum the values into it.
#pragma once

#include "spgemm/masked_pattern.hpp"
#include "spgemm/merged_values.hpp"
#include "spgemm/product_pattern.hpp"
#include "spgemm/sum_tasks.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
void take_value_workspace(const Device& device, Count cols, Budget& budget,
                          ProductState<Value, Offset, Index>& state) {
  state.merged_terms = Buffer<Value>(device, state.schedule.merged.products);
  if constexpr (has_one_lane<Device>) {
    if (state.schedule.tasks.size() == 0) return;
    Count size = static_cast<Count>(
        std::bit_ceil(static_cast<std::uint64_t>(smaller<Count>(cols, SpgemmTuning<Device>::dense_window))));
    while (size > 0 && !budget.grants(size * device.workers() * Count{sizeof(Value)})) size /= 2;
    state.window_size = size;
    state.dense_windows = Buffer<Value>(device, size * device.workers());
  }
}

/// Runs the pattern phase into `result`, and leaves `state` ready for the value phase. The columns of the
/// rows that go by register merge are still to be written.
template <class Device, class Value, class ResultValue, class Offset, class Index>
CsrArrays<ResultValue, Offset, Index> analyse(const Device& device, const Product<Offset, Index>& product,
                                              ProductState<Value, Offset, Index>& state,
                                              CsrSink<ResultValue, Offset, Index>& result) {
  Budget budget(product, sizeof(Value));
  const Factors<Offset, Index> factors = map_factors(device, product, budget, state.a, state.b);
  state.a_values = value_copy<Value>(device, state.a, factors.a.nnz, budget);
  state.b_values = value_copy<Value>(device, state.b, factors.b.nnz, budget);
  state.masked = product.mask != nullptr;
  const auto finish = [&](const auto& pattern) {
    take_value_workspace(device, factors.b.cols, budget, state);
    const CsrArrays<ResultValue, Offset, Index> arrays = result.allocate(product.operation, pattern.shape());
    pattern.write(arrays.offsets, arrays.columns);
    return arrays;
  };
  if (state.masked) return finish(MaskedPattern(device, factors, *product.mask, state.schedule));
  return finish(
      ProductPattern(device, factors, product.options.method, Goal::values, budget, state.schedule));
}

/// `short_columns` is the result's columns if the register merge has yet to write its own, or null.
template <class Device, class Value, class Offset, class Index>
void sum_values(const Device& device, const ProductState<Value, Offset, Index>& state,
                const Factors<Offset, Index>& factors, const PatternRef<Offset, Index>& c,
                ProductValues<Value> values, Index* short_columns) {
  values.a = factor_values(device, state.a, values.a, state.a_values);
  values.b = factor_values(device, state.b, values.b, state.b_values);
  const ValueJob<Value, Offset, Index> job{factors, c, values};
  const DenseWindows<Value> windows{
      state.dense_windows.data(), state.window_size,
      static_cast<int>(state.dense_windows.size() / larger<Count>(1, state.window_size))};
  if (state.masked) return sum_tasks<Entries::masked>(device, job, state.schedule, windows);
  sum_tasks<Entries::all>(device, job, state.schedule, windows);
  write_short_rows(device, factors, state.schedule, {c.offsets, short_columns, c.base}, values);
  sum_merged_rows(device, job, state.schedule.merged, state.merged_terms.data());
}

template <class Device, class Value, class Offset, class Index>
void spgemm(const Device& device, const Product<Offset, Index>& product, const Value* a_values,
            const Value* b_values, Value alpha, CsrSink<Value, Offset, Index>& result) {
  ProductState<Value, Offset, Index> state;
  const CsrArrays<Value, Offset, Index> c = analyse(device, product, state, result);
  const CsrShape& shape = result.shape();
  sum_values(device, state, {state.a.pattern(product.a), state.b.pattern(product.b)},
             {shape.rows, shape.cols, shape.nnz, c.offsets, c.columns, shape.base, shape.facts()},
             {a_values, b_values, alpha, c.values}, c.columns);
}

template <class Value, class Device, class Offset, class Index>
ProductState<Value, Offset, Index> plan_spgemm(const Device& device, const Product<Offset, Index>& product,
                                               CsrSink<NoValue, Offset, Index>& result) {
  ProductState<Value, Offset, Index> state;
  const CsrArrays<NoValue, Offset, Index> c = analyse(device, product, state, result);
  const Factors<Offset, Index> factors{state.a.pattern(product.a), state.b.pattern(product.b)};
  write_short_rows(device, factors, state.schedule, {c.offsets, c.columns, product.a.base},
                   ProductValues<NoValue>{});
  return state;
}

template <class Device, class Value, class Offset, class Index>
void refill_spgemm(const Device& device, const ProductState<Value, Offset, Index>& state,
                   const PatternRef<Offset, Index>& a, const PatternRef<Offset, Index>& b,
                   const PatternRef<Offset, Index>& c, const ProductValues<Value>& values) {
  sum_values(device, state, {state.a.pattern(a), state.b.pattern(b)}, c, values,
             static_cast<Index*>(nullptr));
}

}  // namespace riffle::detail
