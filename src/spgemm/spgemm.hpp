// The product's entry points: find the pattern, then sum the values into it.
#pragma once

#include "spgemm/kept_rows.hpp"
#include "spgemm/masked_pattern.hpp"
#include "spgemm/plan_terms.hpp"
#include "spgemm/product_pattern.hpp"
#include "spgemm/slow_rows.hpp"
#include "spgemm/sum_tasks.hpp"
#include "spgemm/sum_terms.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
void take_value_workspace(const Device& device, Count cols, Budget& budget,
                          ProductState<Value, Offset, Index>& state) {
  if constexpr (has_one_lane<Device>) {
    if (state.schedule.tasks.size() == 0) return;
    using Tuning = SpgemmTuning<Device>;
    const int rows = state.schedule.twin_tasks > 0 ? Tuning::most_twins : 1;
    Count size = static_cast<Count>(
        std::bit_ceil(static_cast<std::uint64_t>(smaller<Count>(cols, Tuning::dense_window / rows) * rows)));
    while (size > 0 && !budget.grants(size * device.workers() * Count{sizeof(Value)})) size /= 2;
    state.window_size = size;
    state.dense_windows = Buffer<Value>(device, size * device.workers());
  }
}

template <class Value, class Offset, class Index>
Count schedule_bytes(const ProductState<Value, Offset, Index>& state) {
  const ProductSchedule<Index>& schedule = state.schedule;
  return schedule.methods.size() + schedule.tasks.size() * Count{sizeof(ValueTask<Index>)} +
         schedule.merged.lists.size * Count{sizeof(Term)} + state.dense_windows.size() * Count{sizeof(Value)};
}

template <class Value, class Offset, class Index>
PatternRef<Offset, Index> pattern_of(const CsrShape& shape, const CsrArrays<Value, Offset, Index>& arrays) {
  return {shape.rows, shape.cols, shape.nnz, arrays.offsets, arrays.columns, shape.base, shape.facts()};
}

/// Maps the inputs to canonical factors, with room for their values.
template <class Device, class Value, class Offset, class Index>
Factors<Offset, Index> prepare_factors(const Device& device, const Product<Offset, Index>& product,
                                       Budget& budget, ProductState<Value, Offset, Index>& state) {
  const Factors<Offset, Index> factors = map_factors(device, product, budget, state.a, state.b);
  state.a_values = value_copy<Value>(device, state.a, factors.a.nnz, budget);
  state.b_values = value_copy<Value>(device, state.b, factors.b.nnz, budget);
  return factors;
}

/// Runs the pattern phase into `result`, and leaves `state` ready for the value phase. The columns of the
/// short rows are still to be written.
template <class Device, class Value, class ResultValue, class Offset, class Index>
CsrArrays<ResultValue, Offset, Index> analyse(const Device& device, const Product<Offset, Index>& product,
                                              const Factors<Offset, Index>& factors, Budget budget,
                                              ProductState<Value, Offset, Index>& state,
                                              CsrSink<ResultValue, Offset, Index>& result,
                                              const ShortRowCounter<Index>& counter = {}) {
  state.masked = product.mask != nullptr;
  const auto finish = [&](const auto& pattern) {
    take_value_workspace(device, factors.b.cols, budget, state);
    const CsrArrays<ResultValue, Offset, Index> arrays = result.allocate(product.operation, pattern.shape());
    pattern.write(arrays.offsets, arrays.columns);
    return arrays;
  };
  if (state.masked) return finish(MaskedPattern(device, factors, *product.mask, state.schedule));
  return finish(
      ProductPattern(device, factors, product.options.method, Goal::values, budget, state.schedule, counter));
}

/// Takes the caller's values to the canonical factors'.
template <class Device, class Value, class Offset, class Index>
ProductValues<Value> canonical_values(const Device& device, const ProductState<Value, Offset, Index>& state,
                                      ProductValues<Value> values) {
  values.a = factor_values(device, state.a, values.a, state.a_values);
  values.b = factor_values(device, state.b, values.b, state.b_values);
  return values;
}

/// `short_columns` is the result's columns if those of the short rows are still to be written, or null.
template <class Device, class Value, class Offset, class Index>
void sum_values(const Device& device, const ProductState<Value, Offset, Index>& state,
                const Factors<Offset, Index>& factors, const PatternRef<Offset, Index>& c,
                const ProductValues<Value>& values, Index* short_columns) {
  const Count longest_chain = factors.a.facts.longest_row;
  if (state.all_terms.size > 0)
    return sum_terms(device, state.all_terms, longest_chain, EntryPlaces<Offset, Index>{}, values);
  const ValueJob<Value, Offset, Index> job{factors, c, values};
  const DenseWindows<Value> windows{
      state.dense_windows.data(), state.window_size,
      static_cast<int>(state.dense_windows.size() / larger<Count>(1, state.window_size))};
  if (state.masked) return sum_tasks<Entries::masked>(device, job, state.schedule, windows);
  sum_tasks<Entries::all>(device, job, state.schedule, windows);
  write_short_rows(device, factors, state.schedule, {c.offsets, short_columns, c.base}, values);
  const MergedRows<Index>& merged = state.schedule.merged;
  sum_terms(device, merged.lists, longest_chain, EntryPlaces<Offset, Index>(merged, c.offsets, c.base),
            values);
}

template <class Device, class Value, class Offset, class Index>
void spgemm(const Device& device, const Product<Offset, Index>& product, const Value* a_values,
            const Value* b_values, Value alpha, CsrSink<Value, Offset, Index>& result) {
  ProductState<Value, Offset, Index> state;
  Budget budget(product, sizeof(Value));
  const Factors<Offset, Index> factors = prepare_factors(device, product, budget, state);
  ProductValues<Value> values = canonical_values(device, state, {a_values, b_values, alpha, nullptr});
  const auto finish = [&](const CsrArrays<Value, Offset, Index>& c) {
    values.c = c.values;
    sum_values(device, state, factors, pattern_of(result.shape(), c), values, c.columns);
  };
  if constexpr (has_one_lane<Device>) {
    if (product.mask == nullptr && product.options.method != SpgemmMethod::segmented_merge) {
      if (const KeptRows<Device, Value, Offset, Index> kept(device, factors, budget); kept.has_room()) {
        const ShortRowCounter<Index> counter = [&](const auto& states, const auto& others) {
          kept.count(device, values, states, others);
        };
        const auto c = analyse(device, product, factors, budget, state, result, counter);
        kept.write(device, state.schedule.methods.data(), c);
        return finish(c);
      }
    }
  }
  finish(analyse(device, product, factors, budget, state, result));
}

template <class Value, class Device, class Offset, class Index>
ProductState<Value, Offset, Index> plan_spgemm(const Device& device, const Product<Offset, Index>& product,
                                               CsrSink<NoValue, Offset, Index>& result) {
  ProductState<Value, Offset, Index> state;
  Budget budget(product, sizeof(Value));
  const Factors<Offset, Index> factors = prepare_factors(device, product, budget, state);
  const CsrArrays<NoValue, Offset, Index> c = analyse(device, product, factors, budget, state, result);
  write_short_rows(device, factors, state.schedule, {c.offsets, c.columns, product.a.base},
                   ProductValues<NoValue>{});
  if (state.masked || product.options.method != SpgemmMethod::automatic) return state;

  // A GPU's lanes merge short rows as quickly as they could read their terms.
  const ProductSchedule<Index>& schedule = state.schedule;
  if (!has_one_lane<Device> && schedule.short_rows != ShortRows::sorted &&
      schedule.tasks.size() + schedule.merged.lists.size == 0)
    return state;

  budget.add_result(pattern_of(result.shape(), c), sizeof(Value));
  budget.charge(schedule_bytes(state));
  state.all_terms = plan_terms(device, factors, result.shape().nnz, budget);
  if (state.all_terms.size > 0) {
    state.schedule = {};
    state.dense_windows = {};
  } else if constexpr (!has_one_lane<Device>) {
    plan_slow_rows(device, factors, pattern_of(result.shape(), c), budget, state.schedule);
  }
  return state;
}

template <class Device, class Value, class Offset, class Index>
void refill_spgemm(const Device& device, const ProductState<Value, Offset, Index>& state,
                   const PatternRef<Offset, Index>& a, const PatternRef<Offset, Index>& b,
                   const PatternRef<Offset, Index>& c, const ProductValues<Value>& values) {
  sum_values(device, state, {state.a.pattern(a), state.b.pattern(b)}, c,
             canonical_values(device, state, values), static_cast<Index*>(nullptr));
}

}  // namespace riffle::detail
