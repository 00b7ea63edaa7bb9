// The reducers behind the statistics. They do not depend on the pattern's types.
#pragma once

#include <bit>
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
  RIFFLE_INLINE void finish(Count segment, Count /*length*/, Value sum) const {
    if (this->statistic == Statistic::mean)
      sum = quotient(sum, from_real<Value>(static_cast<RealPart<Value>>(this->population.of(segment))));
    this->out.values[segment] = sum;
  }
};

template <class Value>
struct SumOfProducts : SumOrMean<Value> {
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
  RIFFLE_INLINE void finish(Count segment, Count /*length*/, RealPart<Value> sum) const {
    this->out.values[segment] = from_real<Value>(sum);
  }
};

template <class Value>
struct EuclideanNorm : Sample<Value> {
  using Total = Squares<RealPart<Value>>;
  static RIFFLE_INLINE Total term(Count /*segment*/, Count /*entry*/, Value x) { return Total::of(x); }
  RIFFLE_INLINE void finish(Count segment, Count /*length*/, const Total& sum) const {
    this->out.values[segment] = from_real<Value>(sum.root());
  }
};

/// The first entry of the highest rank. Every number's rank is above zero, and NaN's is the highest.
template <class Bits>
struct Leader {
  Bits rank;
  Count entry;

  RIFFLE_INLINE void operator+=(const Leader& later) {
    entry = later.rank > rank ? later.entry : entry;
    rank = larger(rank, later.rank);
  }
  friend RIFFLE_INLINE Leader operator+(Leader earlier, const Leader& later) {
    earlier += later;
    return earlier;
  }
};

/// For positions, leaves the leading stored entry, or -1, in `counts`.
template <class Value>
struct Extreme : Sample<Value> {
  using Real = RealPart<Value>;
  using Bits = BitsOf<Real>;

  /// The number to maximise.
  [[nodiscard]] RIFFLE_INLINE Real merit(Value x) const {
    if (this->statistic == Statistic::norm_max) return magnitude(x);
    return this->statistic == Statistic::min ? -real_part(x) : real_part(x);
  }
  [[nodiscard]] RIFFLE_INLINE Leader<Bits> term(Count /*segment*/, Count entry, Value x) const {
    // Adding +0 makes the two zeros tie.
    const Real number = merit(x) + 0;
    const auto bits = std::bit_cast<Bits>(number);
    constexpr Bits sign = NumberOrder<Bits>::sign;
    return {number != number ? ~Bits{0} : bits ^ ((0 - bits / sign) | sign), entry};
  }
  RIFFLE_INLINE void finish(Count segment, Count length, const Leader<Bits>& leader) const {
    if (this->out.counts != nullptr) {
      this->out.counts[segment] = length == 0 ? -1 : leader.entry;
      return;
    }
    Real best = length == 0 ? 0 : merit(this->values[leader.entry]);
    if (best < 0 && static_cast<double>(length) < this->population.of(segment)) best = 0;
    this->out.values[segment] = from_real<Value>(this->statistic == Statistic::min ? 0 - best : best + 0);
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

template <class Device, class Value>
void summarize_ranges(const Device& device, const Ranges& segments, const Sample<Value>& sample, int order) {
  switch (sample.statistic) {
    case Statistic::nonzeros:
      return reduce(device, "riffle::everyday::count", segments, CountNonzeros<Value>{sample});
    case Statistic::sum:
    case Statistic::mean:
      return reduce(device, "riffle::everyday::sum", segments, SumOrMean<Value>{sample});
    case Statistic::sum_of_squares:
    case Statistic::norm1:
      return reduce(device, "riffle::everyday::sum_sizes", segments, SumOfSizes<Value>{sample});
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
