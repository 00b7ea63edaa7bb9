// The reducers behind the statistics. They do not depend on the pattern's types.
#pragma once

#include <riffle/detail/kernels/everyday.hpp>

#include "everyday/functions.hpp"
#include "everyday/reduce.hpp"

namespace riffle::detail::everyday {

/// The elements behind each segment, absent ones included. A double, as rows times columns can pass 2^63.
struct Population {
  double of_all;
  const double* of_each;

  [[nodiscard]] RIFFLE_INLINE double of(Count segment) const {
    return of_each == nullptr ? of_all : of_each[segment];
  }
};

template <class Value>
struct Sample {
  const Value* values;
  Population population;
  Statistic statistic;
  Summary<Value> out;

  [[nodiscard]] RIFFLE_INLINE Value load(Count entry) const { return values[entry]; }
};

template <class Value>
struct SumOrMean : Sample<Value> {
  static RIFFLE_INLINE Value term(Count /*segment*/, Count /*entry*/, Value x) { return x; }
  template <class Runs>
  static RIFFLE_HOST_INLINE bool sum_four(const Runs& runs, Value* totals) {
    runs.sum(Runs::unchanged).store(totals);
    return true;
  }
  RIFFLE_INLINE void finish(Count segment, Count /*length*/, Value sum) const {
    if (this->statistic == Statistic::mean)
      sum = quotient(sum, from_real<Value>(static_cast<RealPart<Value>>(this->population.of(segment))));
    this->out.values[segment] = sum;
  }
};

template <class Value>
struct SumOfProducts : SumOrMean<Value> {
  void sum_four() = delete;  // The base's would read only the first factor.
  const Value* second;
  const Value* third;

  [[nodiscard]] RIFFLE_INLINE Value load(Count entry) const {
    const Value product = this->values[entry] * second[entry];
    return third == nullptr ? product : product * third[entry];
  }
};

template <class Value>
struct CountNonzeros : Sample<Value> {
  static RIFFLE_INLINE Count term(Count /*segment*/, Count /*entry*/, Value x) {
    return x == Value{} ? 0 : 1;
  }
  RIFFLE_INLINE void finish(Count segment, Count /*length*/, Count count) const {
    if (this->out.counts != nullptr) {
      this->out.counts[segment] = count;
    } else {
      this->out.values[segment] = from_real<Value>(static_cast<RealPart<Value>>(count));
    }
  }
};

template <class Value>
struct SumOfSizes : Sample<Value> {
  [[nodiscard]] RIFFLE_INLINE RealPart<Value> term(Count /*segment*/, Count /*entry*/, Value x) const {
    return this->statistic == Statistic::norm1 ? magnitude(x) : real_part(x * conjugate(x));
  }
  template <class Runs, class Four = typename Runs::Four>
  RIFFLE_HOST_INLINE bool sum_four(const Runs& runs, Value* totals) const {
    runs.sum([&](int /*run*/, Four& x)
                 RIFFLE_INLINED { x = this->statistic == Statistic::norm1 ? Runs::sizes(x) : x * x; })
        .store(totals);
    return true;
  }
  RIFFLE_INLINE void finish(Count segment, Count /*length*/, RealPart<Value> sum) const {
    this->out.values[segment] = from_real<Value>(sum);
  }
};

template <class Value>
struct EuclideanNorm : Sample<Value> {
  using Total = Squares<RealPart<Value>>;
  static RIFFLE_INLINE Total term(Count /*segment*/, Count /*entry*/, Value x) { return Total::of(x); }
  /// Declines numbers that need scaling.
  template <class Runs, class Four = typename Runs::Four>
  static RIFFLE_HOST_INLINE bool sum_four(const Runs& runs, Total* totals) {
    constexpr Value least = Total::least_plain * Total::least_plain;
    Four sums{};
    decltype(sums.elements < 0) small{};
    runs.walk(0, Runs::unchanged, [&](const Four& x) RIFFLE_INLINED {
      const Four squares = x * x;
      small |= (squares.elements <= least) & (x.elements != 0);
      sums += squares;
    });
    for (int run = 0; run < runs_abreast; ++run) totals[run] = {0, sums[run], 0};
    return !Runs::any(small | ~(sums.elements < Total::most_plain * Total::most_plain));
  }
  RIFFLE_INLINE void finish(Count segment, Count /*length*/, const Total& sum) const {
    this->out.values[segment] = from_real<Value>(sum.root());
  }
};

/// The number whose maximum a statistic seeks.
template <class Value>
RIFFLE_INLINE RealPart<Value> merit_of(Statistic statistic, Value x) {
  if (is_complex<Value> || statistic == Statistic::norm_max) return magnitude(x);
  return statistic == Statistic::min ? -real_part(x) : real_part(x);
}

/// The conversion of four real values into their merits.
template <class Runs>
RIFFLE_HOST_INLINE auto to_merits(Statistic statistic) {
  using Four = typename Runs::Four;
  return [statistic](int /*run*/, Four& x) RIFFLE_INLINED {
    x = statistic == Statistic::norm_max ? Runs::sizes(x)
                                         : x * Four::filled(statistic == Statistic::min ? -1 : 1);
  };
}

/// Sets totals[run] to total_of(run, its highest merit, how far into it that first comes). Declines a NaN.
template <class Runs, class Total, class TotalOf>
RIFFLE_HOST_INLINE bool find_highest(Statistic statistic, const Runs& runs, Total* totals,
                                     const TotalOf& total_of) {
  using Four = typename Runs::Four;
  Four highest = Four::filled(-INFINITY), places{}, place{};
  decltype(place.elements < 0) nans{};
  runs.walk(-INFINITY, to_merits<Runs>(statistic), [&](const Four& merits) RIFFLE_INLINED {
    nans |= merits.elements != merits.elements;
    places.elements = highest.elements < merits.elements ? place.elements : places.elements;
    highest.elements = merits.elements > highest.elements ? merits.elements : highest.elements;
    place += Four::filled(1);
  });
  for (int run = 0; run < runs_abreast; ++run)
    totals[run] = total_of(run, highest[run], static_cast<int>(places[run]));
  return !Runs::any(nans);
}

template <class Real>
struct Highest {
  Real number = -static_cast<Real>(INFINITY);
  int met_nan = 0;

  RIFFLE_INLINE void operator+=(const Highest& other) {
    number = other.number > number ? other.number : number;
    met_nan |= other.met_nan;
  }
  friend RIFFLE_INLINE Highest operator+(Highest a, const Highest& b) {
    a += b;
    return a;
  }
};

template <class Value>
struct Extreme : Sample<Value> {
  using Real = RealPart<Value>;

  [[nodiscard]] RIFFLE_INLINE Highest<Real> term(Count /*segment*/, Count /*entry*/, Value x) const {
    const Real merit = merit_of(this->statistic, x);
    return {merit, merit != merit ? 1 : 0};
  }
  template <class Runs>
  RIFFLE_HOST_INLINE bool sum_four(const Runs& runs, Highest<Real>* totals) const {
    if (!runs.are_whole()) {
      return find_highest(this->statistic, runs, totals,
                          [](int /*run*/, Real merit, int /*place*/) { return Highest<Real>{merit, 0}; });
    }
    // Any split of one segment's entries has the same highest, so these need no transposing.
    using Four = typename Runs::Four;
    Four highest = Four::filled(-INFINITY);
    const auto raise = [](Four& to, const Four& x) RIFFLE_INLINED {
      to.elements = x.elements > to.elements ? x.elements : to.elements;
    };
    decltype(highest.elements < 0) unordered{};
    for (Count at = 0; at < run_length; at += runs_abreast) {
      Four square[runs_abreast];
      runs.load_square(at, to_merits<Runs>(this->statistic), square);
      for (const Four& merits : square) unordered |= merits.elements != merits.elements;
      raise(square[0], square[1]);
      raise(square[2], square[3]);
      raise(square[0], square[2]);
      raise(highest, square[0]);
    }
    for (int run = 0; run < runs_abreast; ++run) totals[run] = {highest[run], 0};
    return !Runs::any(unordered);
  }
  RIFFLE_INLINE void finish(Count segment, Count length, const Highest<Real>& highest) const {
    const bool meets_zero = length == 0 || static_cast<double>(length) < this->population.of(segment);
    Real best = larger(highest.number, meets_zero ? 0 : highest.number);
    if (highest.met_nan != 0) best = static_cast<Real>(NAN);
    // Either way a zero comes out as +0.
    this->out.values[segment] = from_real<Value>(this->statistic == Statistic::min ? 0 - best : best + 0);
  }
};

/// The first NaN, or else the first entry of the highest merit.
template <class Real>
struct Leader {
  Real merit = 0;
  Count entry = -1;

  RIFFLE_INLINE void operator+=(const Leader& later) {
    const bool beats = !(later.merit <= merit) && merit == merit;
    if (later.entry >= 0 && (entry < 0 || beats)) *this = later;
  }
  friend RIFFLE_INLINE Leader operator+(Leader earlier, const Leader& later) {
    earlier += later;
    return earlier;
  }
};

/// Leaves the leading stored entry, or -1, in `counts`.
template <class Real>
struct LeadingEntry : Sample<Real> {
  [[nodiscard]] RIFFLE_INLINE Leader<Real> term(Count /*segment*/, Count entry, Real x) const {
    return {merit_of(this->statistic, x), entry};
  }
  template <class Runs>
  RIFFLE_HOST_INLINE bool sum_four(const Runs& runs, Leader<Real>* totals) const {
    return find_highest(this->statistic, runs, totals, [&](int run, Real merit, int place) {
      return Leader<Real>{merit, (runs.cuts[run] + place) | -Count{runs.length(run) == 0}};
    });
  }
  RIFFLE_INLINE void finish(Count segment, Count /*length*/, const Leader<Real>& leader) const {
    this->out.counts[segment] = leader.entry;
  }
};

/// Sums of the deviations from the mean, and of their powers.
template <class Real>
struct Deviations {
  Real plain;
  Real raised;

  friend RIFFLE_INLINE Deviations operator+(Deviations a, Deviations b) {
    return {a.plain + b.plain, a.raised + b.raised};
  }
  RIFFLE_INLINE void operator+=(Deviations other) { *this = *this + other; }
};

template <class Real>
struct Moment : Sample<Real> {
  const Real* means;
  int order;

  [[nodiscard]] RIFFLE_INLINE Deviations<Real> term(Count segment, Count /*entry*/, Real x) const {
    const Real deviation = x - means[segment];
    if (order == 2) return {deviation, deviation * deviation};
    Real raised = deviation;
    RIFFLE_COLD_LOOP
    for (int power = 1; power < order; ++power) raised *= deviation;
    return {deviation, raised};
  }
  template <class Runs, class Four = typename Runs::Four>
  RIFFLE_HOST_INLINE bool sum_four(const Runs& runs, Deviations<Real>* totals) const {
    Four plain{};
    Four raised{};
    runs.walk(
        0, [&](int run, Four& x) RIFFLE_INLINED { x.elements -= means[runs.segment(run)]; },
        [&](const Four& deviations) RIFFLE_INLINED {
          plain += deviations;
          Four powers = deviations;
          RIFFLE_COLD_LOOP
          for (int power = 1; power < order; ++power) powers = powers * deviations;
          raised += powers;
        });
    for (int run = 0; run < runs_abreast; ++run) totals[run] = {plain[run], raised[run]};
    return true;
  }
  RIFFLE_INLINE void finish(Count segment, Count length, Deviations<Real> sum) const {
    const double all = this->population.of(segment);
    const auto absent = static_cast<Real>(all - static_cast<double>(length));
    if (absent > 0) {
      const Deviations<Real> of_zero = term(segment, 0, 0);
      sum += {absent * of_zero.plain, absent * of_zero.raised};
    }
    if (order == 2) {
      // The plain sum would be zero but for the rounding of the mean, which this takes out again.
      const Real rounding = sum.plain * (sum.plain / static_cast<Real>(all));
      sum.raised = sum.raised < rounding ? 0 : sum.raised - rounding;
    }
    this->out.values[segment] =
        sum.raised / static_cast<Real>(this->statistic == Statistic::sample_variance ? all - 1 : all);
  }
};

/// Whether a statistic is one sum of numbers, with no use for a term's segment or a segment's length.
inline bool is_plain_sum(Statistic statistic) { return statistic <= Statistic::norm1; }

/// Gives run(label, reducer) for such a statistic.
template <class Value, class Run>
auto with_plain_sum(const Sample<Value>& sample, const Run& run) {
  if (sample.statistic == Statistic::nonzeros)
    return run("riffle::everyday::count", CountNonzeros<Value>{sample});
  if (sample.statistic <= Statistic::mean) return run("riffle::everyday::sum", SumOrMean<Value>{sample});
  return run("riffle::everyday::sum_sizes", SumOfSizes<Value>{sample});
}

template <class Device, class Value>
void summarize_ranges(const Device& device, const Ranges& segments, const Sample<Value>& sample, int order) {
  switch (sample.statistic) {
    default:
      return with_plain_sum(
          sample, [&](const char* label, const auto& reducer) { reduce(device, label, segments, reducer); });
    case Statistic::norm2:
      return reduce(device, "riffle::everyday::norm2", segments, EuclideanNorm<Value>{sample});
    case Statistic::norm_max:
    case Statistic::min:
    case Statistic::max:
      return reduce(device, "riffle::everyday::extreme", segments, Extreme<Value>{sample});
    case Statistic::variance:
    case Statistic::sample_variance:
      if constexpr (!is_complex<Value>) {
        const Buffer<Value> means(device, segments.count);
        summarize_ranges(
            device, segments,
            Sample<Value>{sample.values, sample.population, Statistic::mean, {means.data(), nullptr}}, order);
        reduce(device, "riffle::everyday::moment", segments, Moment<Value>{sample, means.data(), order});
      }
  }
}

}  // namespace riffle::detail::everyday
