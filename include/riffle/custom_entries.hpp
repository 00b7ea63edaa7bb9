// The three general steps behind the everyday operations, with the caller's own functors.
//
// The kernels are compiled into the file that includes this, which must link Riffle::kernels. So a functor
// uses the platform's arithmetic and the caller's flags: the order of additions is promised, and the bits are
// not. A functor is callable where the kernels run, has no side effects, and may see an entry more than once.
// It sees the entries of the canonical matrix, with rows and columns counted from the matrix's base. `to` is
// as in elementwise.hpp and statistics.hpp.
#pragma once

#include <riffle/backends/cuda/tuning.hpp>
#include <riffle/backends/host/tuning.hpp>
#include <riffle/backends/launches.hpp>
#include <riffle/detail/everyday_call.hpp>

#include "everyday/combine.hpp"
#include "everyday/reduce.hpp"

namespace riffle {
namespace detail::everyday {

/// Between a caller's value and the kernels', which for complex numbers differ in type and in alignment.
template <class To, class From>
RIFFLE_INLINE To recast(const From& value) {
  if constexpr (is_complex<From>) {
    return {value.re, value.im};
  } else if constexpr (is_complex<To>) {
    return {value.real(), value.imag()};
  } else {
    return value;
  }
}

template <class Matrix, class Result, class Function>
struct OfEntry {
  typename Matrix::Ref a;
  Function function;

  RIFFLE_INLINE KernelType<Result> operator()(Count row, Count entry) const {
    using Index = typename Matrix::index_type;
    return recast<KernelType<Result>, Result>(function(static_cast<Index>(row + a.base),
                                                       static_cast<Index>(a.columns[entry]),
                                                       recast<typename Matrix::value_type>(a.values[entry])));
  }
};

template <class Value, class Function>
struct OfPair {
  Function function;

  RIFFLE_INLINE KernelType<Value> operator()(KernelType<Value> a, KernelType<Value> b) const {
    return recast<KernelType<Value>, Value>(function(recast<Value>(a), recast<Value>(b)));
  }
};

template <class Matrix, class Total, class Term>
struct SumOfTerms {
  const ValueOf<Matrix>* values;
  Term term_of;
  Total* totals;

  [[nodiscard]] RIFFLE_INLINE ValueOf<Matrix> load(Count entry) const { return values[entry]; }
  [[nodiscard]] RIFFLE_INLINE Total term(Count /*segment*/, Count /*entry*/, ValueOf<Matrix> value) const {
    return term_of(recast<typename Matrix::value_type>(value));
  }
  RIFFLE_INLINE void finish(Count segment, Count /*length*/, const Total& total) const {
    totals[segment] = total;
  }
};

template <bool OnlyCommon, class Exec, class Matrix, class Function, class... To>
auto combine(const Exec& exec, const char* operation, const Matrix& a, const Matrix& b,
             const Function& function, const To&... to) {
  check_same_shape(operation, a, "b", b.rows(), b.cols());
  Call call(exec, operation);
  const auto left = call.canonical(a);
  const auto right = call.canonical(b);
  const auto x = left.template ref<Exec>();
  const auto y = right.template ref<Exec>();
  const OfPair<typename Matrix::value_type, Function> of_pair{function};
  const auto fill = [&](auto& result) {
    if constexpr (OnlyCommon) {
      combine_common(call.device, operation, x, y, of_pair, result);
    } else {
      combine_either(call.device, operation, x, y, of_pair, result);
    }
  };
  return call.template matrix_like<Matrix>(fill, to...);
}

}  // namespace detail::everyday

/// function(row, column, value) for each stored entry. Keeps the pattern.
template <Executor Exec, SparseMatrix Matrix, class Function, class... To>
auto transform_entries(const Exec& exec, const Matrix& a, const Function& function, const To&... to) {
  using namespace detail::everyday;
  using Value = typename Matrix::value_type;
  Call call(exec, "transform_entries");
  const auto input = call.canonical(a);
  const auto from = input.template ref<Exec>();
  const auto fill = [&](auto* out) {
    transform(call.device, "riffle::transform_entries", from.pattern(),
              OfEntry<Matrix, Value, Function>{from, function}, WriteArray<ValueOf<Matrix>>{out});
  };
  return call.template on_pattern<Value>(input, fill, to...);
}

/// The entries for which keep(row, column, value) holds. Makes a new pattern.
template <Executor Exec, SparseMatrix Matrix, class Keep, class... To>
auto filter_entries(const Exec& exec, const Matrix& a, const Keep& keep, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "filter_entries");
  const auto input = call.canonical(a);
  const auto from = input.template ref<Exec>();
  const auto marks = mark<detail::KernelType<typename Matrix::index_type>>(
      call.device, "riffle::filter_entries", offsets_of(from), from.nnz,
      OfEntry<Matrix, bool, Keep>{from, keep});
  return call.template matrix_like<Matrix>(
      [&](auto& result) { keep_marked(call.device, call.operation, from, marks, result); }, to...);
}

/// function(a, b) for the entries that both store. Makes a new pattern.
template <Executor Exec, SparseMatrix Matrix, class Function, class... To>
auto combine_intersection(const Exec& exec, const Matrix& a, const Matrix& b, const Function& function,
                          const To&... to) {
  return detail::everyday::combine<true>(exec, "combine_intersection", a, b, function, to...);
}

/// function(a, b) for the entries that either stores, with +0 for an absent one. Makes a new pattern.
template <Executor Exec, SparseMatrix Matrix, class Function, class... To>
auto combine_union(const Exec& exec, const Matrix& a, const Matrix& b, const Function& function,
                   const To&... to) {
  return detail::everyday::combine<false>(exec, "combine_union", a, b, function, to...);
}

/// The sum of term(value) over the stored entries, in the fixed order. A Total can be copied as bytes and has
/// + and +=, for which Total{} changes nothing. They need not be commutative, nor be additions.
template <class Total, Executor Exec, SparseMatrix Matrix, class Term, detail::ArrayView... To>
auto reduce_entries(const Exec& exec, const Matrix& a, const Term& term, Per per, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "reduce_entries");
  const auto of_rows = [&](const auto& lines) {
    const auto from = lines.template ref<Exec>();
    const Ranges segments = per == Per::matrix ? Ranges::whole(from.nnz) : Ranges::rows_of(from);
    auto totals = call.template array<Total>(segments.count, to...);
    reduce(call.device, "riffle::reduce_entries", segments,
           SumOfTerms<Matrix, Total, Term>{from.values, term, totals.data()});
    return totals;
  };
  return per == Per::column ? of_rows(call.transposed(a)) : of_rows(call.canonical(a));
}

}  // namespace riffle
