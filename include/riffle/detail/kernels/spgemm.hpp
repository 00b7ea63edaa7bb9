#pragma once

#include <riffle/detail/kernels/canonical.hpp>
#include <riffle/detail/kernels/spgemm_schedule.hpp>
#include <riffle/spgemm_options.hpp>

namespace riffle::detail {

/// c = op(a) op(b), or only its entries under `mask` if that is not null. Any valid CSR.
template <class Offset, class Index>
struct Product {
  const char* operation;
  PatternRef<Offset, Index> a;
  PatternRef<Offset, Index> b;
  const PatternRef<Offset, Index>* mask;
  SpgemmOptions options;
};

/// The values of c = alpha a b.
template <class Value>
struct ProductValues {
  const Value* a;
  const Value* b;
  Value alpha;
  Value* c;
};

/// How an input becomes a canonical factor. The map is empty if its pattern serves as it is.
template <class Offset, class Index>
struct FactorMap {
  Op op = Op::none;
  EntryMap<Offset, Index> map;

  [[nodiscard]] bool reorders() const { return map.offsets.data() != nullptr; }
  [[nodiscard]] const PatternRef<Offset, Index>& pattern(const PatternRef<Offset, Index>& input) const {
    return reorders() ? map.pattern : input;
  }
};

/// All that the value phase needs, so that running it allocates nothing.
template <class Value, class Offset, class Index>
struct ProductState {
  FactorMap<Offset, Index> a;
  FactorMap<Offset, Index> b;
  bool masked = false;
  ProductSchedule<Index> schedule;
  TermLists all_terms;     ///< If a plan could afford them, they take the place of the schedule.
  Buffer<Value> a_values;  ///< Empty if the input's values serve as they are.
  Buffer<Value> b_values;
  Buffer<Value> dense_windows;
  Count window_size = 0;
};

// These wait.
template <class Device, class Value, class Offset, class Index>
void spgemm(const Device& device, const Product<Offset, Index>& product, const Value* a_values,
            const Value* b_values, Value alpha, CsrSink<Value, Offset, Index>& result);

template <class Device, class Offset, class Index>
void spgemm_pattern(const Device& device, const Product<Offset, Index>& product,
                    CsrSink<NoValue, Offset, Index>& result);

template <class Device, class Offset, class Index>
Count spgemm_nnz(const Device& device, const Product<Offset, Index>& product);

template <class Device, class Offset, class Index>
SpgemmEstimate spgemm_estimate(const Device& device, const Product<Offset, Index>& product);

template <class Value, class Device, class Offset, class Index>
ProductState<Value, Offset, Index> plan_spgemm(const Device& device, const Product<Offset, Index>& product,
                                               CsrSink<NoValue, Offset, Index>& result);

/// Does not allocate or wait.
template <class Device, class Value, class Offset, class Index>
void refill_spgemm(const Device& device, const ProductState<Value, Offset, Index>& state,
                   const PatternRef<Offset, Index>& a, const PatternRef<Offset, Index>& b,
                   const PatternRef<Offset, Index>& c, const ProductValues<Value>& values);

}  // namespace riffle::detail
