// Checksums of results, and the checks that a timed result must pass.
#pragma once

#include <map>
#include <optional>

#include "compare/arena.hpp"
#include "compare/memory.hpp"

namespace riffle::compare {

struct Verdict {
  std::uint64_t checksum = 0;
  std::optional<std::int64_t> colors;
  std::string fault;  ///< Empty if the result passed.
};

/// Checks the results of one problem. Colors must be valid and a sweep must reduce the residual. Any other
/// result must have the reference's pattern exactly and its values within rounding, if there is a reference.
class Checker {
 public:
  /// The problem's arrays are in host memory.
  explicit Checker(const Problem& problem) : problem_(problem) {}

  /// Makes a copy of this result the reference, unless there is one or the problem needs none.
  void offer_reference(const Result& result, Memory& memory);

  /// The checksum covers every bit and position, except NaNs' signs and payloads and the width of indices.
  [[nodiscard]] Verdict check(const Result& result, Memory& memory);

 private:
  void keep_reference(const Result& result, Memory& from, Memory& to);
  /// Null if there is none. A result is checked where it lies, so each memory gets a copy.
  const Result* reference_in(Memory& memory);

  Problem problem_;
  Arena arena_;
  std::map<Memory*, Result> references_;
};

}  // namespace riffle::compare
