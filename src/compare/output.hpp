// A comparison's outcomes as a text table and as JSON, and the wording that the web page shares with them.
#pragma once

#include "compare/contest.hpp"

namespace riffle::compare {

/// A column for each of Riffle's backends and a line for each operation, with the peers' lines below it.
class Table {
 public:
  explicit Table(const Contest& contest);

  [[nodiscard]] std::string heading(const Outcome& outcome) const;
  [[nodiscard]] std::string lines(const Outcome& outcome) const;
  [[nodiscard]] std::string summary(const std::vector<Outcome>& outcomes) const;

 private:
  std::vector<std::string> backends_;
  std::string bandwidths_;
};

/// A list with one object for each record that did not fail.
std::string json_records(const std::vector<Outcome>& outcomes, const Machine& machine);

/// Such as "20.1 GB/s on the CPU", for each memory in use.
std::string bandwidths(const Contest& contest);

/// A time with three significant digits, or all of its whole digits.
std::string three_digits(double number);

/// The memory floor as a percentage of the record's time.
std::string share_of_bandwidth(const Record& record);

/// "same", "DIFFER", or what else there is to say about an outcome's bits.
std::string agreement(const Outcome& outcome);

}  // namespace riffle::compare
