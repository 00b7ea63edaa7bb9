// Functions of each entry, alone or with a number, a dense matrix or another sparse one.
#pragma once

#include <riffle/detail/kernels/everyday.hpp>

#include "everyday/combine.hpp"
#include "everyday/functions.hpp"

namespace riffle::detail::everyday {

template <class Value, bool Exact>
struct ApplyUnary {
  Unary function;
  const Value* a;
  Value* out;

  RIFFLE_INLINE void operator()(Count i) const {
    if constexpr (Exact) {
      out[i] = exact_function(function, a[i]);
    } else {
      out[i] = transcendental_function(function, a[i]);
    }
  }
};

/// A CPU fills its vectors only if the function is known as the loop is compiled.
template <Unary Function, class Device, class Value>
void apply_known(const Device& device, Unary function, Count size, const Value* a, Value* out) {
  if (function == Function) {
    for_each(device, "riffle::everyday::unary", size,
             [=](Count i) { out[i] = exact_function(Function, a[i]); });
  } else if constexpr (Function < Unary::trunc) {
    apply_known<static_cast<Unary>(static_cast<int>(Function) + 1)>(device, function, size, a, out);
  }
}

template <class Device, class Value>
void OnValues<Device, Value>::unary(const Device& device, Unary function, Count size, const Value* a,
                                    Value* out) {
  if (function < Unary::sin) {
    if constexpr (has_one_lane<Device> && !is_complex<Value>) {
      apply_known<Unary::negate>(device, function, size, a, out);
    } else {
      for_each(device, "riffle::everyday::unary", size, ApplyUnary<Value, true>{function, a, out});
    }
  } else if constexpr (!is_complex<Value>) {
    for_each(device, "riffle::everyday::transcendental", size, ApplyUnary<Value, false>{function, a, out});
  }
}

template <class Device, class Value>
void OnValues<Device, Value>::binary(const Device& device, Binary function, Count size, const Value* a,
                                     ArrayOrConstant<Value> b, Value* out) {
  const auto other = CompareOrChoose::of(function);
  for_each(
      device, "riffle::everyday::binary", size, RIFFLE_LAMBDA(Count i) {
        const Value x = a[i];
        const Value y = b.array != nullptr ? b.array[i] : b.constant;
        if (function == Binary::multiply) {
          out[i] = b.array != nullptr ? x * y : scaled(y, x);
        } else {
          out[i] = function == Binary::divide ? quotient(x, y) : other(x, y);
        }
      });
}

template <class Value>
struct ValuePair {
  Value sparse;
  Value dense;
};

template <class Device, class Value, class Offset, class Index>
void Elementwise<Device, Value, Offset, Index>::with_dense(const Device& device, const char* operation,
                                                           Binary function, const Matrix& a,
                                                           DenseRef<const Value> x, Value* out) {
  if (function > Binary::divide) {
    refuse(operation, ": ", name_of(function),
           " with a dense matrix could turn zeros into something else, so its result is not sparse");
  }
  const auto read = RIFFLE_LAMBDA(Count row, Count entry) {
    return ValuePair<Value>{a.values[entry], *x.at(row, x.column_stride == 0 ? 0 : a.column(entry))};
  };
  const auto write = RIFFLE_LAMBDA(Count entry, const ValuePair<Value>& pair) {
    out[entry] = function == Binary::divide ? quotient(pair.sparse, pair.dense) : pair.sparse * pair.dense;
  };
  if (x.row_stride == 0) {
    transform<int>(device, "riffle::everyday::with_columns", NoRows{}, a.nnz, read, write);
  } else {
    transform(device, "riffle::everyday::with_dense", a.pattern(), read, write);
  }
}

template <class Device, class Value, class Offset, class Index>
void Elementwise<Device, Value, Offset, Index>::with_sparse(const Device& device, Binary function,
                                                            const Matrix& a, const Matrix& b, Sink& result) {
  if (function == Binary::multiply) {
    combine_common(device, "elementwise", a, b, Multiply{}, result);
  } else {
    combine_either(device, "elementwise", a, b, CompareOrChoose::of(function), result);
  }
}

template <class Offset, class Index>
bool share_pattern(const PatternRef<Offset, Index>& a, const PatternRef<Offset, Index>& b) {
  return a.offsets == b.offsets && a.columns == b.columns && a.base == b.base;
}

template <class Value, class Index>
struct WriteValuesOnly {
  Value* values;
  RIFFLE_INLINE void operator()(Count place, const ColumnAndValue<Value, Index>& entry) const {
    values[place] = entry.value;
  }
};

template <class Device, class Value, class Offset, class Index>
void Elementwise<Device, Value, Offset, Index>::sum_products(const Device& device, const Matrix& a,
                                                             const Matrix& b, const Matrix* c, Value* out) {
  using Values = OnValues<Device, Value>;
  if (share_pattern(a, b) && (c == nullptr || share_pattern(a, *c))) {
    Values::sum_products(device, a.nnz, a.values, b.values, c == nullptr ? nullptr : c->values, out);
  } else if (c != nullptr) {
    WorkspaceCsr<Device, Value, Offset, Index> product(device);
    combine_common(device, "sum_of_products", a, b, Multiply{}, product);
    sum_products(device, product.ref(), *c, nullptr, out);
  } else {
    // The order of additions goes by a product's place among the common entries, so they are packed first.
    const Interleaving<Device> path(device, a.pattern(), b.pattern());
    const Buffer<Value> products(device, path.repeats.total(device));
    pack(device, "riffle::everyday::pack_products", path.repeats.marked(),
         ReadCommon<Value, Index, Multiply>{path.from_b.marked(), a.columns, a.values, b.values, {}},
         WriteValuesOnly<Value, Index>{products.data()});
    Values::sum_products(device, products.size(), products.data(), nullptr, nullptr, out);
  }
}

template <class Value>
struct Placed {
  Value* place;
  Value value;
};

template <class Value>
struct WritePlaced {
  RIFFLE_INLINE void operator()(Count /*entry*/, const Placed<Value>& item) const {
    *item.place = item.value;
  }
};

template <class Device, class Value, class Offset, class Index>
void Elementwise<Device, Value, Offset, Index>::add_to_dense(const Device& device, Value alpha,
                                                             const Matrix& a, DenseRef<Value> y) {
  transform(
      device, "riffle::everyday::add_to_dense", a.pattern(),
      RIFFLE_LAMBDA(Count row, Count entry) {
        return Placed<Value>{y.at(row, a.column(entry)), scaled(alpha, a.values[entry])};
      },
      RIFFLE_LAMBDA(Count /*entry*/, const Placed<Value>& term) { *term.place += term.value; });
}

template <class Value>
struct FailsComparison {
  const Value* values;
  Comparison comparison;
  Value threshold;
  RIFFLE_INLINE bool operator()(Count /*row*/, Count entry) const {
    return comparison.holds(values[entry], threshold) == 0;
  }
};

template <class Value>
struct IsNotSmall {
  const Value* values;
  double tolerance;
  RIFFLE_INLINE bool operator()(Count /*row*/, Count entry) const {
    return !(magnitude(values[entry]) <= tolerance);
  }
};

template <class Device, class Value, class Offset, class Index>
void Elementwise<Device, Value, Offset, Index>::drop(const Device& device, Binary comparison, const Matrix& a,
                                                     Value threshold, Sink& result) {
  if (!Comparison::includes(comparison)) refuse("drop: ", name_of(comparison), " is not a comparison");
  if (is_complex<Value> && comparison > Binary::not_equal)
    refuse("drop: ", name_of(comparison), " needs a real matrix but was given a complex one");
  const FailsComparison<Value> stays{a.values, Comparison::of(comparison), threshold};
  keep_marked(device, "drop", a, mark(device, "riffle::everyday::compare", NoRows{}, a.nnz, stays), result);
}

template <class Device, class Value, class Offset, class Index>
void Elementwise<Device, Value, Offset, Index>::drop_small(const Device& device, const Matrix& a,
                                                           double tolerance, Sink& result) {
  if (!(tolerance >= 0)) refuse("drop_small: the tolerance must be at least 0 but is ", tolerance);
  const IsNotSmall<Value> stays{a.values, tolerance};
  keep_marked(device, "drop_small", a, mark(device, "riffle::everyday::measure", NoRows{}, a.nnz, stays),
              result);
}

}  // namespace riffle::detail::everyday
