#include <algorithm>
#include <sstream>

#include "compare/output.hpp"

namespace riffle::compare {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>riffle compare</title><style>
:root { color-scheme: light dark; font: 15px system-ui, sans-serif; }
body { max-width: 60em; margin: 2em auto; padding: 0 1em; }
h2 { overflow-wrap: anywhere; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
tbody { border-top: 1px solid #8886; }
th, td { padding: .15em .6em; text-align: left; vertical-align: top; }
.number { text-align: right; }
.bad { color: #d33; font-weight: bold; }
meter { width: 12em; }
</style></head><body><h1>riffle compare</h1>
)";

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char character : text) {
    if (character == '<' || character == '&') {
      safe += character == '<' ? "&lt;" : "&amp;";
    } else {
      safe += character;
    }
  }
  return safe;
}

void write_record(std::ostream& out, const Record& record, const Outcome& outcome) {
  out << "<td>" << escaped(record.backend) << "</td>";
  if (!record.error.empty()) {
    out << R"(<td colspan="3" class="bad">)" << escaped(record.error) << "</td>";
    return;
  }
  out << R"(<td class="number">)" << three_digits(record.ms) << R"(</td><td><meter value=")"
      << record.floor_ms << R"(" max=")" << record.ms << R"("></meter> )"
      << escaped(share_of_bandwidth(record)) << "</td>"
      << (record.is_peer || outcome.bits_agree() ? "<td>" : R"(<td class="bad">)")
      << (record.is_peer ? "peer" : agreement(outcome));
  if (record.colors) out << ", " << *record.colors << " colors";
  out << "</td>";
}

void write_outcome(std::ostream& out, const Outcome& outcome) {
  out << R"(<tbody><tr><th rowspan=")" << std::max<std::size_t>(outcome.records.size(), 1) << R"(">)"
      << outcome.op << "</th>";
  if (outcome.records.empty()) out << R"(<td colspan="4">skipped: )" << outcome.skipped << "</td>";
  const char* separator = "";
  for (const Record& record : outcome.records) {
    out << separator;
    write_record(out, record, outcome);
    separator = "</tr>\n<tr>";
  }
  out << "</tr></tbody>\n";
}

}  // namespace

std::string html_page(const std::vector<Outcome>& outcomes, const std::string& summary) {
  std::ostringstream out;
  out << head << R"(<p style="white-space: pre-line">)" << escaped(summary) << "</p>\n";
  for (auto outcome = outcomes.begin(); outcome != outcomes.end();) {
    const std::string& matrix = outcome->matrix;
    out << "<h2>" << escaped(matrix) << "</h2><p>" << outcome->rows << " &times; " << outcome->cols << ", "
        << outcome->entries << " entries</p>\n<table><thead><tr><th>operation</th><th>backend</th>"
        << R"(<th class="number">ms</th><th>share of bandwidth</th><th>bits</th></tr></thead>)" << '\n';
    for (; outcome != outcomes.end() && outcome->matrix == matrix; ++outcome) write_outcome(out, *outcome);
    out << "</table>\n";
  }
  out << "</body></html>\n";
  return out.str();
}

}  // namespace riffle::compare
