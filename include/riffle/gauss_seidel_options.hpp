// Options of Gauss-Seidel sweeps. See docs/gauss-seidel.md.
#pragma once

#include <riffle/color_options.hpp>

namespace riffle {

/// The order in which a sweep visits the colors.
enum class Sweep : std::uint8_t {
  forward,    ///< The classes from first to last.
  backward,   ///< From last to first.
  symmetric,  ///< Forward, then backward.
};

/// Options of a Gauss-Seidel plan's `sweep`.
struct SweepOptions {
  Sweep direction = Sweep::forward;
  /// Each unknown moves this share of the way to the value that solves its row. 1 is Gauss-Seidel.
  double relaxation = 1;
  int sweeps = 1;
};

/// Each color is a step that waits for the one before, so a plan spends a little time on having few.
inline constexpr ColorOptions gauss_seidel_coloring{.method = ColorMethod::best, .effort = 1};

}  // namespace riffle
