#pragma once

#include <riffle/csr_pattern.hpp>

namespace riffle::detail {

/// The pattern that a plan was made for. Holding it keeps the arrays alive if Views own them.
template <class Offset, class Index, class MemorySpace>
class PlannedPattern {
 public:
  using Pattern = CsrPattern<Offset, Index, MemorySpace>;

  explicit PlannedPattern(Pattern pattern) : pattern_(std::move(pattern)) {}

  [[nodiscard]] const Pattern& pattern() const { return pattern_; }

  /// Refuses a stranger, on the host and without waiting.
  void check(const char* operation, const char* name, const Pattern& given) const {
    if (given.identity() != pattern_.identity()) {
      refuse(operation, ": ", name, " does not have the pattern that the plan was made for; ",
             "use with_values to keep a pattern, or the plan's accept for an equal one");
    }
  }

  /// Refuses `given` unless it is equal to the planned pattern, whose arrays must still be alive. Waits.
  template <class Exec>
  void check_equal(const Exec& exec, const char* operation, const char* name, const Pattern& given) const {
    if (!riffle::equal_patterns(exec, pattern_, given)) {
      refuse(operation, ": the pattern of ", name, " differs from the one that the plan was made for");
    }
  }

  /// Takes `given` in place of the planned pattern, after `check_equal` has passed for all of a plan's.
  void replace(const Pattern& given) { pattern_ = given; }

 private:
  Pattern pattern_;
};

}  // namespace riffle::detail
