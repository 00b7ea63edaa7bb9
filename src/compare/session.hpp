// A whole comparison: matrices by operations by contenders, and its output.
#pragma once

#include <iosfwd>

#include "compare/compare.hpp"
#include "compare/contest.hpp"

namespace riffle::compare {

/// The points at which the benchmark departs from `riffle compare`.
class Steward {
 public:
  Steward() = default;
  Steward(const Steward&) = delete;
  Steward(Steward&&) = delete;
  Steward& operator=(const Steward&) = delete;
  Steward& operator=(Steward&&) = delete;
  virtual ~Steward() = default;

  virtual void begin(const Contest& /*contest*/) {}
  /// May change a matrix's values before anything is derived from it.
  virtual void loaded(io::HostMatrix& /*matrix*/) {}
  /// An outcome that is known already, and so is not run.
  virtual std::optional<Outcome> recall(const std::string& /*matrix*/, std::string_view /*op*/) { return {}; }
  /// If this throws, that method of the contender is not run and has failed.
  virtual void starting(const Outcome& /*outcome*/, const std::string& /*contender*/) {}
  virtual void finished(const Outcome& /*outcome*/) {}
};

/// Compares the contenders of `field` that the options name. Results go to `out` and failures to `errors`;
/// progress goes to the standard error stream if that is a terminal. Returns the exit status.
int run_session(const Options& options, Field field, Steward& steward, std::ostream& out,
                std::ostream& errors);

}  // namespace riffle::compare
