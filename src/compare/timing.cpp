#include "compare/timing.hpp"

#include <algorithm>
#include <ctime>
#include <thread>

namespace riffle::compare {
namespace {

// Sampling goes on for at least fewest_samples, then until the budget or most_samples is reached.
constexpr std::size_t fewest_samples = 3;
constexpr std::size_t most_samples = 25;
constexpr double budget_seconds = 0.01;
// A run that takes this long is far above the timer's and scheduler's noise.
constexpr double long_seconds = 0.25;
constexpr double batch_seconds = 0.001;
constexpr double longest_batch = 100;
constexpr double clear_loss = 1.5;

}  // namespace

Timing time_trial(Contender& contender, Trial& trial, const TimingRules& rules) {
  const auto sample = [&](int runs) {
    trial.reset();
    contender.wait();
    return seconds_of([&] {
             for (int i = 0; i < runs; ++i) {
               trial.run();
             }
             contender.wait();
           }) /
           runs;
  };

  if (const double first = sample(1); first > rules.hopeless) return {first, 1, true};
  std::vector<double> samples{sample(1)};
  const int batch =
      rules.batched ? static_cast<int>(std::clamp(batch_seconds / samples[0], 1.0, longest_batch)) : 1;
  if (batch > 1) {
    samples[0] = sample(batch);
  }

  // Only a slow loser is cut short, since one quick sample may just have been unlucky.
  const bool loses =
      rules.time_to_beat > 0 && samples[0] > std::max(clear_loss * rules.time_to_beat, budget_seconds);
  const bool one_is_enough = loses || samples[0] > long_seconds;
  double spent = samples[0] * batch;
  while (!one_is_enough &&
         (samples.size() < fewest_samples || (spent < budget_seconds && samples.size() < most_samples))) {
    spent += samples.emplace_back(sample(batch)) * batch;
  }
  if (batch > 1) {
    sample(1);
  }
  std::ranges::sort(samples);
  return {samples[samples.size() / 2], static_cast<int>(samples.size()), false};
}

void let_threads_sleep() {
  constexpr auto pause = std::chrono::milliseconds(2);
  constexpr std::clock_t idle_use = CLOCKS_PER_SEC / 2000;
  constexpr int most_pauses = 50;
  for (int i = 0; i < most_pauses; ++i) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(pause);
    if (std::clock() - before < idle_use) {
      return;
    }
  }
}

}  // namespace riffle::compare
