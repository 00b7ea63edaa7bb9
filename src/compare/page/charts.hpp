// The page's pictures, as SVG. Their classes get colors from the page's style sheet.
#pragma once

#include <vector>

#include "compare/page/markup.hpp"
#include "compare/portrait.hpp"

namespace riffle::compare {

/// The cells that hold entries, stronger where they hold more. `aspect` is columns over rows.
Markup pattern_chart(const Portrait& portrait, double aspect);

/// A bar for each range of row lengths.
Markup row_length_chart(const Portrait& portrait);

/// A bar for a time and a mark for its floor, on a scale that ends at `longest_ms`.
Markup time_chart(double ms, double floor_ms, double longest_ms, const std::string& color_class);

struct Curve {
  struct Point {
    int threads;
    double speed_up;
  };
  std::string color_class;
  std::vector<Point> points;
};

/// Speed-up against threads, both on logarithmic axes, beside the ideal. `most_threads` is 2 or more.
Markup scaling_chart(const std::vector<Curve>& curves, int most_threads);

}  // namespace riffle::compare
