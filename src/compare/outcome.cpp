#include "compare/outcome.hpp"

#include <algorithm>
#include <set>

namespace riffle::compare {

std::vector<Record> Outcome::riffle_runs() const {
  std::vector<Record> runs = records;
  std::erase_if(runs, [](const Record& record) { return record.is_peer; });
  for (const ScaledRecord& scaled : on_fewer_threads) runs.push_back(scaled.record);
  return runs;
}

bool Outcome::bits_agree() const {
  std::set<std::string> checksums;
  for (const Record& run : riffle_runs()) {
    if (run.error.empty()) checksums.insert(run.checksum);
  }
  return checksums.size() <= 1;
}

bool Outcome::passed() const {
  return bits_agree() &&
         std::ranges::all_of(riffle_runs(), [](const Record& run) { return run.error.empty(); });
}

std::vector<std::string> Outcome::faults() const {
  const std::string subject = matrix + ": " + op;
  std::vector<std::string> found;
  std::set<std::string> checksums;
  for (const Record& record : records) {
    if (!record.error.empty()) {
      found.push_back(subject + " failed on " + record.backend + ": " + record.error);
    } else if (!record.is_peer) {
      checksums.insert(record.checksum);
    }
  }
  if (checksums.size() > 1) found.push_back(subject + " has different bits on different backends");
  for (const auto& [threads, run] : on_fewer_threads) {
    const std::string place = name_with_threads(run.backend, threads);
    if (!run.error.empty()) {
      found.push_back(subject + " failed on " + place + ": " + run.error);
    } else if (run.checksum != std::ranges::find(records, run.backend, &Record::backend)->checksum) {
      found.push_back(subject + " has different bits on " + place);
    }
  }
  return found;
}

std::string name_with_threads(const std::string& backend, int threads) {
  return backend + " with " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

}  // namespace riffle::compare
