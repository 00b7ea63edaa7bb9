// How a trial is timed.
#pragma once

#include <chrono>
#include <limits>

#include "compare/contender.hpp"

namespace riffle::compare {

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct Timing {
  double seconds = 0;  ///< For one run: the median of the samples.
  int samples = 0;
  bool is_cold = false;  ///< The only sample is the first run.
};

struct TimingRules {
  bool batched = false;
  double time_to_beat = 0;  ///< If not 0, a clear loser to this time gets one sample.
  double hopeless = std::numeric_limits<double>::infinity();  ///< A first run that is slower is the only one.
};

/// Warms the trial up and times it. Afterwards it holds the result of one run from a reset.
Timing time_trial(Contender& contender, Trial& trial, const TimingRules& rules);

/// Waits, briefly, until no other thread of this process is using a processor.
void let_threads_sleep();

}  // namespace riffle::compare
