#include "compare/contest.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <utility>

#include "compare/traffic.hpp"

namespace riffle::compare {
namespace {

constexpr double ms_per_second = 1e3;

std::string hexadecimal(std::uint64_t checksum) {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(2 * sizeof checksum) << checksum;
  return text.str();
}

/// Whether callers repeat it back to back, so that it is timed in batches with one wait for each.
bool is_batched(const Problem& problem) {
  return problem.planned || problem.kernel == Kernel::spmv || problem.kernel == Kernel::sddmm;
}

/// Prepares a trial and says how long that took. A quick plan is made again, now from warm pools.
double prepare(Contender& contender, const Problem& problem, const std::string& method,
               std::unique_ptr<Trial>& trial) {
  const double quick_seconds = problem.kernel == Kernel::spmv ? 1 : 0.05;  // its cost is a figure of merit
  const auto once = [&] {
    trial.reset();
    return seconds_of([&] {
      trial = contender.prepare(problem, method);
      contender.wait();
    });
  };
  const double seconds = once();
  return problem.planned && seconds < quick_seconds ? once() : seconds;
}

/// The rules for a method, given its contender's best so far and the records of those who went before.
/// Riffle and the fastest peer are timed in full; a peer that is far behind is not worth the wait.
TimingRules rules_for(const Problem& problem, const Record& best, const std::vector<Record>& earlier) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double behind_a_peer = 2;
  constexpr double behind_riffle = 10;
  constexpr double very_long_call = 1;
  // Below this a first call may be mostly set-up, such as loading a GPU's code.
  const double long_call = best.on_device ? very_long_call : 0.1;

  TimingRules rules{is_batched(problem), best.ms / ms_per_second};
  if (!best.is_peer) return rules;
  double peer = best.samples > 0 ? rules.time_to_beat : infinity;
  double riffle = infinity;
  for (const Record& record : earlier) {
    double& fastest = record.is_peer ? peer : riffle;
    if (record.error.empty() && record.on_device == best.on_device) {
      fastest = std::min(fastest, record.ms / ms_per_second);
    }
  }
  rules.time_to_beat = peer < infinity ? peer : 0;
  const double far_behind_riffle = std::max(behind_riffle * riffle, very_long_call);
  rules.hopeless = std::max(long_call, std::min(behind_a_peer * peer, far_behind_riffle));
  return rules;
}

/// Keeps the calling thread in its OpenMP place. Left free it may share a core with a worker, and then
/// every barrier waits for the scheduler's next tick.
class Pinned {
 public:
  Pinned(const Field& field, const Identity& identity)
      : pin_(identity.thread_pool == "openmp" ? field.pin : nullptr) {
    if (pin_) pin_(true);
  }
  Pinned(const Pinned&) = delete;
  Pinned(Pinned&&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  Pinned& operator=(Pinned&&) = delete;
  ~Pinned() {
    if (pin_) pin_(false);
  }

 private:
  std::function<void(bool)> pin_;
};

}  // namespace

std::vector<int> thread_counts_below(int threads) {
  std::vector<int> counts;
  for (int count = 1; count < threads; count *= 2) counts.push_back(count);
  return counts;
}

Contest::Contest(Field field, std::vector<int> fewer_threads)
    : field_(std::move(field)), fewer_threads_(std::move(fewer_threads)) {
  for (const Contenders* group : {&field_.backends, &field_.peers}) {
    for (const auto& contender : *group) {
      const Identity identity = contender->identity();
      entrants_.push_back({contender.get(), identity, group == &field_.peers});
      double& measured = identity.place == Place::host ? host_bandwidth_ : device_bandwidth_;
      if (measured == 0) {
        let_threads_sleep();
        measured = memory(identity.place).measure_bandwidth();
      }
    }
  }
}

void Contest::run(Operation operation, Inputs& inputs, const Announcer& announce, Outcome& outcome) {
  if (inputs.matrix().is_complex && operation.uses_values() && operation.values == Element::real64) {
    Operation complex = operation;
    complex.values = Element::complex128;
    if (!std::ranges::all_of(entrants_for(complex), &Entrant::is_peer)) {
      operation = complex;
    }
  }
  const std::vector<Entrant> entrants = entrants_for(operation);
  Problem problem;
  try {
    if (entrants.empty()) {
      throw Skipped("no contender in this build has it");
    }
    problem = inputs.problem(operation);
  } catch (const Skipped& reason) {
    outcome.skipped = reason.what();
    return;
  }

  Checker checker(problem);
  for (const Entrant& entrant : entrants) {
    outcome.records.push_back(record_of(entrant, problem, outcome.records, checker, announce));
  }
  run_on_fewer_threads(problem, checker, announce, outcome);
}

std::string Contest::checksum_of(const io::HostMatrix& matrix) const {
  const auto whole = [](const auto& buffer) { return array_of(buffer.data(), buffer.size()); };
  const Result arrays{whole(matrix.row_offsets), whole(matrix.columns), whole(matrix.values)};
  return hexadecimal(Checker({}).check(arrays, *field_.host).checksum);
}

void Contest::forget_operands() const {
  field_.host->forget();
  if (field_.device) {
    field_.device->forget();
  }
}

std::vector<Contest::Entrant> Contest::entrants_for(const Operation& operation) const {
  std::vector<Entrant> able = entrants_;
  std::erase_if(able, [&](const Entrant& entrant) {
    return (entrant.is_peer && operation.alone) || entrant.contender->methods(outline_of(operation)).empty();
  });
  return able;
}

Record Contest::record_of(const Entrant& entrant, const Problem& problem, const std::vector<Record>& earlier,
                          Checker& checker, const Announcer& announce) {
  const Identity& identity = entrant.identity;
  Record record;
  try {
    if (identity.place == Place::host &&
        std::exchange(last_thread_pool_, identity.thread_pool) != identity.thread_pool) {
      let_threads_sleep();
    }
    record = best_method(entrant, problem, earlier, checker, announce);
  } catch (const std::exception& failure) {
    record.error = failure.what();
  }
  entrant.contender->release();
  record.backend = identity.name;
  record.is_peer = entrant.is_peer;
  record.on_device = identity.place == Place::device;
  return record;
}

void Contest::run_on_fewer_threads(const Problem& problem, Checker& checker, const Announcer& announce,
                                   Outcome& outcome) {
  for (const Record& record : outcome.records) {
    if (record.is_peer || record.on_device || !record.error.empty()) continue;
    for (const int threads : fewer_threads_) {
      const auto announce_threads = [&](const std::string& name) {
        announce(name_with_threads(name, threads));
      };
      field_.with_threads(record.backend, threads, [&](Contender& backend) {
        const Entrant entrant{&backend, backend.identity(), false};
        outcome.on_fewer_threads.push_back(
            {threads, record_of(entrant, problem, {}, checker, announce_threads)});
      });
    }
  }
}

/// The fastest method whose result passes. If none does, throws with every method's failure.
Record Contest::best_method(const Entrant& entrant, const Problem& problem,
                            const std::vector<Record>& earlier, Checker& checker,
                            const Announcer& announce) const {
  Record best;
  best.is_peer = entrant.is_peer;
  best.on_device = entrant.identity.place == Place::device;
  std::string failures;
  for (const std::string& method : entrant.contender->methods(problem)) {
    try {
      announce(entrant.identity.name + (method.empty() ? "" : " " + method));
      try_method(entrant, problem, method, rules_for(problem, best, earlier), checker, best);
    } catch (const std::exception& failure) {
      failures += (failures.empty() ? "" : "; ") + (method.empty() ? "" : method + ": ") + failure.what();
    }
  }
  if (best.samples == 0) {
    throw std::runtime_error(failures);
  }
  return best;
}

/// Times a method, and makes it the best if it is faster and its result passes.
void Contest::try_method(const Entrant& entrant, Problem problem, const std::string& method,
                         const TimingRules& rules, Checker& checker, Record& best) const {
  Memory& place = memory(entrant.identity.place);
  for (Array* array : operand_arrays(problem)) {
    *array = place.operand(*array);
  }
  problem.y = place.poisoned(problem.y);

  std::unique_ptr<Trial> trial;
  std::optional<Pinned> pinned(std::in_place, field_, entrant.identity);
  const double plan_seconds = prepare(*entrant.contender, problem, method, trial);
  const Timing timing = time_trial(*entrant.contender, *trial, rules);
  if (best.samples > 0 && timing.seconds * ms_per_second >= best.ms) {
    return;
  }

  const Result result = trial->result();
  pinned.reset();  // the check's threads would inherit the one core
  const Verdict verdict = checker.check(result, place);
  if (!verdict.fault.empty()) {
    throw std::runtime_error(verdict.fault);
  }
  if (!field_.peers.empty()) {
    checker.offer_reference(result, place);
  }
  best.method = method;
  best.ms = timing.seconds * ms_per_second;
  best.samples = timing.samples;
  best.is_cold = timing.is_cold;
  const double ms_per_byte = ms_per_second / bandwidth(entrant.identity.place);
  best.floor_ms = floor_bytes(problem, result) * ms_per_byte;
  if (const auto* plan = dynamic_cast<const TrialWithTraffic*>(trial.get())) {
    const Traffic traffic = plan->traffic();
    best.traffic_ms =
        (traffic.matrix_bytes + static_cast<double>(problem.x.bytes() + problem.y.bytes())) * ms_per_byte;
    best.reads_saved = traffic.reads_saved;
  }
  best.plan_ms = problem.planned ? std::optional(plan_seconds * ms_per_second) : std::nullopt;
  best.checksum = hexadecimal(verdict.checksum);
  best.colors = verdict.colors;
}

}  // namespace riffle::compare
