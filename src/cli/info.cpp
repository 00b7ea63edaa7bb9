#include "cli/info.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

namespace riffle::cli {
namespace {

using Json = nlohmann::ordered_json;

/// JSON has no numbers that are not finite.
Json number_or_name(double value) {
  if (std::isfinite(value)) return value;
  if (std::isnan(value)) return "nan";
  return value > 0 ? "inf" : "-inf";
}

Json facts_of(const io::HostMatrix& matrix) {
  const int parts = matrix.doubles_per_value();
  std::array<double, 2> sums{};
  for (std::int64_t entry = 0; entry < matrix.nnz(); ++entry) {
    for (int part = 0; part < parts; ++part) sums[part] += matrix.values[entry * parts + part];
  }

  const auto rows = static_cast<double>(std::max<std::int64_t>(matrix.rows, 1));
  const double mean = static_cast<double>(matrix.nnz()) / rows;
  std::int64_t shortest = matrix.nnz();
  std::int64_t longest = 0;
  std::int64_t empty_rows = 0;
  double squared_deviations = 0;
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    const std::int64_t length = matrix.row_offsets[row + 1] - matrix.row_offsets[row];
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
    empty_rows += length == 0 ? 1 : 0;
    const double deviation = static_cast<double>(length) - mean;
    squared_deviations += deviation * deviation;
  }

  return {{"rows", matrix.rows},
          {"cols", matrix.cols},
          {"nnz", matrix.nnz()},
          {"field", matrix.is_complex ? "complex" : "real"},
          {"sum_real", number_or_name(sums[0])},
          {"sum_imag", number_or_name(sums[1])},
          {"row_nnz_min", shortest},
          {"row_nnz_max", longest},
          {"row_nnz_mean", mean},
          {"row_nnz_stddev", std::sqrt(squared_deviations / rows)},
          {"empty_rows", empty_rows}};
}

}  // namespace

std::string info_as_json(const io::HostMatrix& matrix) { return facts_of(matrix).dump(2) + "\n"; }

std::string info_as_text(const io::HostMatrix& matrix) {
  constexpr int name_width = 16;
  const Json facts = facts_of(matrix);
  std::ostringstream text;
  for (const auto& [name, value] : facts.items()) {
    text << std::left << std::setw(name_width) << name
         << (value.is_string() ? value.get<std::string>() : value.dump()) << '\n';
  }
  return text.str();
}

}  // namespace riffle::cli
