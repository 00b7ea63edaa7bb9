// What to color, and how. See docs/coloring.md.
#pragma once

#include <cstdint>

namespace riffle {

/// How colors are chosen.
enum class ColorMethod : std::uint8_t {
  fast,    ///< One greedy pass, in an order that keeps neighbouring rows together.
  best,    ///< Tries several orders and recolors: fewer colors for more time.
  greedy,  ///< One greedy pass, largest degree first with ties in random order, driven by counters.
  random,  ///< Random picks below an estimate of the colors needed, repaired in rounds.
};

/// Which vertices must differ in color.
enum class ColorKind : std::uint8_t {
  distance1,  ///< Rows i and j differ if (i, j) or (j, i) is stored.
  distance2,  ///< They also differ if they have a neighbour in common.
  columns,    ///< Two columns differ if some row has an entry in both.
  rows,       ///< Two rows differ if some column has an entry in both.
};

/// How a pattern is read as a graph. Its vertices are the rows; the diagonal, and columns beyond the
/// last row, are ignored.
enum class Symmetry : std::uint8_t {
  check,   ///< Look for edges that are stored on one side only, and honour them.
  assume,  ///< Trust that there are none. If there are, the result may be neither valid nor reproducible.
};

/// Whether to even out the sizes of the color classes.
enum class Balance : std::uint8_t {
  none,
  classes,  ///< Move vertices from large classes to small ones. Never adds a color.
};

inline constexpr int most_color_effort = 1000;

/// Options of `color` and `color_into`.
struct ColorOptions {
  ColorMethod method = ColorMethod::fast;
  ColorKind kind = ColorKind::distance1;
  Symmetry symmetry = Symmetry::check;
  /// For `best`: 0 is the quickest, and each step up buys more recoloring passes.
  int effort = 2;
  Balance balance = Balance::none;
  std::uint64_t seed = 0;
};

/// A number of edges.
enum class Distance : std::uint8_t { one, two };

/// Options of `independent_set` and `aggregate`.
struct IndependentSetOptions {
  /// No two members of the set are this near, and every other vertex is this near to a member.
  Distance distance = Distance::two;
  Symmetry symmetry = Symmetry::check;
  std::uint64_t seed = 0;
};

}  // namespace riffle
