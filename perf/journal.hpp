// The benchmark's journal: a file with one JSON object on each line, written as the run goes. It is the
// input of report.py, and it lets a new process go on where one that crashed left off.
#pragma once

#include <fstream>
#include <map>
#include <set>

#include "compare/session.hpp"

namespace riffle::bench {

class Journal : public compare::Steward {
 public:
  /// Reads what earlier processes of this run wrote, and appends to it.
  explicit Journal(const std::string& path);

  /// How many of those processes ended inside a contender.
  [[nodiscard]] std::size_t crashes() const { return crashes_.size(); }

  /// For the line that describes the run.
  void set_threads(int threads) { threads_ = threads; }
  void add_missing_peer(const std::string& reason) { missing_peers_.push_back(reason); }

  void begin(const compare::Contest& contest) override;
  /// Gives the matrix values uniform in (-1, 1).
  void loaded(io::HostMatrix& matrix) override;
  std::optional<compare::Outcome> recall(const std::string& matrix, std::string_view op) override;
  /// Throws for a contender that crashed here before. Ends the process if this one takes too long.
  void starting(const compare::Outcome& outcome, const std::string& contender) override;
  void finished(const compare::Outcome& outcome) override;

 private:
  using Key = std::vector<std::string>;

  std::ofstream file_;
  std::map<Key, compare::Outcome> outcomes_;  ///< By matrix and operation.
  std::set<Key> crashes_;                     ///< Matrix, operation and contender.
  int threads_ = 0;
  std::vector<std::string> missing_peers_;
};

}  // namespace riffle::bench
