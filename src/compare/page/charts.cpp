#include "compare/page/charts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "compare/output.hpp"

namespace riffle::compare {
namespace {

using std::to_string;

Markup picture(const std::string& title, double width, double height, const Markup& content) {
  return element("svg", {{"role", "img"}, {"aria-label", title}, {"width", width}, {"height", height}},
                 content);
}

Markup box(const std::string& css_class, double x, double y, double width, double height) {
  return element("rect", {{"class", css_class}, {"x", x}, {"y", y}, {"width", width}, {"height", height}});
}

Markup line(const std::string& css_class, double x1, double y1, double x2, double y2) {
  return element("line", {{"class", css_class}, {"x1", x1}, {"y1", y1}, {"x2", x2}, {"y2", y2}});
}

Markup label(const std::string& anchor, double x, double y, const std::string& text) {
  return element("text", {{"text-anchor", anchor}, {"x", x}, {"y", y}}, text);
}

constexpr int shades = 4;

/// For each shade, a path that covers its cells. Shades divide the logarithm of a cell's entries evenly.
std::array<std::string, shades> shaded_cells(const Portrait& portrait) {
  std::int64_t fullest = 0;
  for (const std::int64_t entries : portrait.entries_in_cell) fullest = std::max(fullest, entries);
  const auto shade_at = [&](int y, int x) {
    const std::int64_t entries = portrait.entries_in_cell[y * portrait.width + x];
    return entries == 0 ? 0
                        : static_cast<int>(std::ceil(shades * (std::log1p(entries) / std::log1p(fullest))));
  };
  std::array<std::string, shades> paths;
  for (int y = 0; y < portrait.height; ++y) {
    for (int x = 0, end = 0; x < portrait.width; x = end) {
      const int shade = shade_at(y, x);
      while (end < portrait.width && shade_at(y, end) == shade) ++end;
      if (shade == 0) continue;
      paths.at(shade - 1) +=
          "M" + to_string(x) + " " + to_string(y) + "H" + to_string(end) + "v1H" + to_string(x) + "z";
    }
  }
  return paths;
}

}  // namespace

Markup pattern_chart(const Portrait& portrait, double aspect) {
  constexpr double longer_side = 3 * Portrait::most_cells;
  const double width = longer_side * std::clamp(aspect, 0.25, 1.0);
  const double height = longer_side / std::clamp(aspect, 1.0, 4.0);
  Markup cells;
  int shade = 0;
  for (const std::string& path : shaded_cells(portrait)) {
    ++shade;
    if (!path.empty()) cells += element("path", {{"opacity", 1.0 * shade / shades}, {"d", path}});
  }
  const std::string scale = "scale(" + to_string(width / std::max(portrait.width, 1)) + " " +
                            to_string(height / std::max(portrait.height, 1)) + ")";
  return picture(
      "Pattern", width, height,
      element("g", {{"class", "entries"}, {"transform", scale}}, cells) + box("grid", 0, 0, width, height));
}

Markup row_length_chart(const Portrait& portrait) {
  constexpr double margin = 130;
  constexpr double longest_bar = 200;
  constexpr double step = 18;
  const std::vector<std::int64_t>& counts = portrait.rows_by_length;
  const auto first =
      std::ranges::find_if(counts, [](std::int64_t rows) { return rows > 0; }) - counts.begin();
  Markup bars;
  double y = 0;
  for (auto digits = first; digits < std::ssize(counts); ++digits, y += step) {
    const std::int64_t longest = (std::int64_t{1} << digits) - 1;
    const std::string lengths = (digits < 2 ? "" : to_string(longest / 2 + 1) + "–") + to_string(longest);
    const double share = static_cast<double>(counts[digits]) / static_cast<double>(std::ranges::max(counts));
    const double width = std::ceil(longest_bar * share);
    bars += label("end", margin - 6, y + step / 2, lengths) + box("entries", margin, y + 2, width, step - 4) +
            label("start", margin + width + 6, y + step / 2, to_string(counts[digits]));
  }
  return picture("Row lengths", margin + longest_bar + 80, y, bars);
}

Markup time_chart(double ms, double floor_ms, double longest_ms, const std::string& color_class) {
  constexpr double width = 160;
  constexpr double height = 16;
  const double scale = longest_ms > 0 ? width / longest_ms : 0;
  return picture("Time against the memory floor", width, height,
                 box(color_class, 0, 3, scale * ms, height - 6) +
                     line("floor", scale * floor_ms, 0, scale * floor_ms, height));
}

Markup scaling_chart(const std::vector<Curve>& curves, int most_threads) {
  constexpr double left = 36;
  constexpr double right = 186;
  constexpr double top = 8;
  constexpr double bottom = 98;
  constexpr int most_ticks = 5;
  // In doublings. Charts share these bounds unless a point lies beyond them.
  const double doublings = std::log2(most_threads);
  int lowest = -1;
  int highest = static_cast<int>(std::ceil(doublings));
  for (const Curve& curve : curves) {
    for (const Curve::Point& point : curve.points) {
      lowest = std::min(lowest, static_cast<int>(std::floor(std::log2(point.speed_up))));
      highest = std::max(highest, static_cast<int>(std::lround(std::log2(point.speed_up))));
    }
  }
  const auto x_of = [&](int threads) { return left + (right - left) * std::log2(threads) / doublings; };
  const auto y_of = [&](double speed_up) {
    return bottom - (bottom - top) * (std::log2(speed_up) - lowest) / (highest + 0.5 - lowest);
  };

  Markup chart;
  for (int power = lowest; power <= highest; ++power) {
    if (power % (1 + (highest - lowest) / most_ticks) != 0) continue;
    const double y = y_of(std::exp2(power));
    const std::string number = (power < 0 ? "1/" : "") + to_string(std::int64_t{1} << std::abs(power));
    chart += line("grid", left, y, right, y) + label("end", left - 7, y, number);
  }
  for (int threads = 1; x_of(threads) < right - 20;
       threads <<= 1 + static_cast<int>(doublings) / most_ticks) {
    chart += label("middle", x_of(threads), bottom + 12, to_string(threads));
  }
  chart += label("middle", right, bottom + 12, to_string(most_threads)) +
           line("ideal", left, y_of(1), right, y_of(most_threads));

  for (const Curve& curve : curves) {
    std::string corners;
    Markup dots;
    for (const auto& [threads, speed_up] : curve.points) {
      corners += to_string(x_of(threads)) + "," + to_string(y_of(speed_up)) + " ";
      dots += element("circle", {{"cx", x_of(threads)}, {"cy", y_of(speed_up)}, {"r", 3}},
                      element("title", {}, three_digits(speed_up) + "× on " + to_string(threads)));
    }
    chart += element("g", {{"class", curve.color_class}}, element("polyline", {{"points", corners}}) + dots);
  }
  return picture("Speed-up against threads", right + 14, bottom + 22, chart);
}

}  // namespace riffle::compare
