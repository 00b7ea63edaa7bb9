// A reduction takes two launches: one sums whole subtrees of the fixed order, and one sums their totals.
#pragma once

#include <riffle/detail/kernels/dense.hpp>

#include "dense/squares.hpp"
#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "team/fixed_order_sum.hpp"
#include "tuning/dense.hpp"

namespace riffle::detail {

/// Calls finish(subtree, sum) for each stretch of `subtree_terms` terms, which is a power of 32 or all.
template <class Device, class Sum, class Term, class Finish>
struct SumSubtrees {
  using Tuning = typename Device::Tuning::Dense;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Scratch = SumScratch<Sum, group_length>;

  Count size;
  Count subtree_terms;
  Term term;
  Finish finish;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count subtree) const {
    const Count begin = subtree * subtree_terms;
    const Sum sum = fixed_order_sum(team, scratch, begin, smaller(size, begin + subtree_terms), term);
    if (team.lane() == 0) finish(subtree, sum);
  }
};

template <class T>
struct Totals {
  T* items;
  RIFFLE_INLINE T operator()(Count at) const { return items[at]; }
  RIFFLE_INLINE void operator()(Count at, T total) const { items[at] = total; }
};

template <class Device, class Term, class Finish>
void reduce(const Device& device, const char* label, Count size, const Term& term, std::byte* workspace,
            const Finish& finish) {
  using Tuning = typename Device::Tuning::Dense;
  using Sum = decltype(term(0));
  if (size <= Tuning::one_team_terms) {
    return launch(device, label, 1, SumSubtrees<Device, Sum, Term, Finish>{size, size, term, finish});
  }
  const Count subtree_terms = size < Tuning::deep_subtrees_from ? group_length : group_length * run_length;
  const Count subtrees = divide_up(size, subtree_terms);
  const Totals<Sum> totals{reinterpret_cast<Sum*>(workspace)};
  launch(device, label, subtrees,
         SumSubtrees<Device, Sum, Term, Totals<Sum>>{size, subtree_terms, term, totals});
  launch(device, label, 1, SumSubtrees<Device, Sum, Totals<Sum>, Finish>{subtrees, subtrees, totals, finish});
}

template <class Device>
Buffer<std::byte> reduction_workspace(const Device& device, Count size) {
  if (size <= Device::Tuning::Dense::one_team_terms) return {};
  return {device, divide_up<Count>(size, group_length) * Count{sizeof(Squares<double>)}};
}

template <class Scalar>
struct DotTerm {
  const Scalar* x;
  const Scalar* y;
  RIFFLE_INLINE Scalar operator()(Count at) const { return conjugate(x[at]) * y[at]; }
};

template <class Device, class Scalar>
void dot(const Device& device, Count size, const Scalar* x, const Scalar* y, std::byte* workspace,
         Scalar* result) {
  reduce(device, "riffle::dot", size, DotTerm<Scalar>{x, y}, workspace, Totals<Scalar>{result});
}

template <class Scalar>
struct SquareTerm {
  const Scalar* x;
  RIFFLE_INLINE auto operator()(Count at) const { return Squares<RealPart<Scalar>>::of(x[at]); }
};

template <class Real>
struct StoreRoot {
  Real* result;
  RIFFLE_INLINE void operator()(Count /*subtree*/, Squares<Real> sum) const { *result = sum.root(); }
};

template <class Device, class Scalar>
void norm2(const Device& device, Count size, const Scalar* x, std::byte* workspace,
           RealPart<Scalar>* result) {
  reduce(device, "riffle::norm2", size, SquareTerm<Scalar>{x}, workspace,
         StoreRoot<RealPart<Scalar>>{result});
}

template <class Device, class Scalar>
struct Axpby {
  using Team = typename ForEach<Device, int>::Team;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr int tile_size = ForEach<Device, int>::tile_size;

  Count size;
  Factor<Scalar> alpha;
  const Scalar* x;
  Factor<Scalar> beta;
  Scalar* y;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Update<Scalar> update{alpha.get(), beta.get()};
    const Count end = smaller(size, (tile + 1) * tile_size);
    for (Count at = tile * tile_size + team.lane(); at < end; at += Team::lanes) update(y + at, x[at]);
  }
};

template <class Device, class Scalar>
void axpby(const Device& device, Count size, Factor<Scalar> alpha, const Scalar* x, Factor<Scalar> beta,
           Scalar* y) {
  using Kernel = Axpby<Device, Scalar>;
  launch(device, "riffle::axpby", divide_up<Count>(size, Kernel::tile_size), Kernel{size, alpha, x, beta, y});
}

}  // namespace riffle::detail
