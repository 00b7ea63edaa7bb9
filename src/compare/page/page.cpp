#include "compare/page/page.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "compare/output.hpp"
#include "compare/page/charts.hpp"

namespace riffle::compare {
namespace {

using std::to_string;

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/><meta name="viewport" content="width=device-width"/>
<title>riffle compare</title><style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; color: #1c2128; background: #fff;
  --faint: #59636e; --good: #17702f; --bad: #c1121f; --first: #1f6fc4; --second: #d9730d; --third: #8250df; }
@media (prefers-color-scheme: dark) { :root { color: #e6edf3; background: #14181d;
  --faint: #9aa5b1; --good: #5fd37c; --bad: #ff8080; --first: #5aa7f5; --second: #f5a44a; --third: #bd9bff; } }
body { max-width: 72em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h2 { margin: 2em 0 0; }
dl { display: grid; grid-template-columns: max-content auto; gap: .2em 1.5em; }
dd, figure { margin: 0; }
dt, thead, .note, svg text { color: var(--faint); }
figcaption, summary { margin: .3em 0; }
.figures { display: flex; flex-wrap: wrap; gap: 1em 2em; }
.figures, .table { overflow-x: auto; padding: 1px; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
td[colspan] { white-space: normal; }
tbody { border-top: 1px solid #8885; }
th, td { padding: .1em .6em; text-align: left; vertical-align: top; }
tbody th { font-weight: normal; }
.number { text-align: right; }
.good { color: var(--good); }
.bad { color: var(--bad); font-weight: bold; }
.backend0, .entries { color: var(--first); }
.backend1 { color: var(--second); }
.backend2 { color: var(--third); }
.peer { color: var(--faint); }
svg { overflow: visible; vertical-align: middle; }
svg * { fill: currentColor; }
svg text { font-size: 12px; dominant-baseline: central; }
svg path { shape-rendering: crispEdges; }
svg polyline { fill: none; stroke: currentColor; stroke-width: 2; }
svg .grid { fill: none; stroke: #8885; }
svg .ideal { stroke: var(--faint); stroke-dasharray: 3 3; }
svg .floor { stroke: currentColor; stroke-width: 2; }
</style></head>
)";

Markup note(const Markup& text) { return element("p", {{"class", "note"}}, text); }
Markup cell(const Markup& content) { return element("td", {}, content); }
Markup number(const std::string& text) { return element("td", {{"class", "number"}}, text); }
Markup heading(const std::string& text) { return element("th", {}, text); }
Markup number_heading(const std::string& text) { return element("th", {{"class", "number"}}, text); }

Markup figure(const std::string& caption, const Markup& chart) {
  return element("figure", {}, element("figcaption", {}, caption) + chart);
}

Markup table(const Markup& headings, const Markup& bodies) {
  return element("div", {{"class", "table"}},
                 element("table", {}, element("thead", {}, element("tr", {}, headings)) + bodies));
}

/// An operation's rows, with its name beside them all.
Markup table_body(const std::string& op, const std::vector<Markup>& rows) {
  Markup body;
  Markup name = element("th", {{"rowspan", to_string(rows.size())}}, op);
  for (const Markup& row : rows) body += element("tr", {}, std::exchange(name, {}) + row);
  return element("tbody", {}, body);
}

Markup bits_cell(const Outcome& outcome) {
  const std::string word = agreement(outcome);
  return element("td", {{"class", !outcome.bits_agree() ? "bad" : word == "same" ? "good" : "note"}}, word);
}

Markup verdict(const std::vector<Outcome>& outcomes, const std::vector<std::string>& failures) {
  Markup faults;
  for (const std::string& failure : failures) faults += element("li", {}, failure);
  for (const Outcome& outcome : outcomes) {
    for (const std::string& fault : outcome.faults()) faults += element("li", {}, fault);
  }
  const auto same = std::ranges::count(outcomes, "same", agreement);
  const auto different = std::ranges::count(outcomes, false, &Outcome::bits_agree);
  const std::string cases = " of " + to_string(same + different) + " compared cases.";
  return (different > 0 ? element("p", {{"class", "bad"}}, "Bits DIFFER in " + to_string(different) + cases)
          : same > 0    ? element("p", {{"class", "good"}}, "Bits are the same in " + to_string(same) + cases)
                        : element("p", {}, "Comparing bits takes two backends or two threads.")) +
         element("ul", {{"class", "bad"}}, faults);
}

Markup machine_facts(const Contest& contest) {
  const auto fact = [](const std::string& name, const std::string& value) {
    return element("dt", {}, name) + element("dd", {}, value);
  };
  const Machine& machine = contest.field().machine;
  return element("dl", {},
                 fact("CPU", machine.cpu) + fact("Threads", to_string(machine.threads)) +
                     fact("GPU", machine.gpu.empty() ? "None in use" : machine.gpu) +
                     fact("Copy bandwidth", bandwidths(contest)) + fact("Riffle", machine.riffle_version));
}

Markup shape(const Outcome& outcome, const Portrait& portrait) {
  const double aspect = static_cast<double>(outcome.cols) / std::max(static_cast<double>(outcome.rows), 1.0);
  return element("h2", {}, outcome.matrix) +
         note(to_string(outcome.rows) + " × " + to_string(outcome.cols) + ", " + to_string(outcome.entries) +
              " entries") +
         element("div", {{"class", "figures"}},
                 figure("Pattern, shaded by entries", pattern_chart(portrait, aspect)) +
                     figure("Row lengths, and how many rows have them", row_length_chart(portrait)));
}

/// The parts of the page that give each backend its color.
class Results {
 public:
  explicit Results(const Field& field) : threads_(field.machine.threads) {
    for (const auto& backend : field.backends) backends_.push_back(backend->identity().name);
  }

  [[nodiscard]] Markup times(std::span<const Outcome> outcomes) const {
    Markup bodies;
    for (const Outcome& outcome : outcomes) bodies += table_body(outcome.op, time_rows(outcome));
    return element("h3", {}, "Times against the memory floor") +
           note(
               "A bar is the time of one call, and each operation has its own scale. The mark is the floor: "
               "the time to copy the operands in and the result out once. Share is the floor over the "
               "time.") +
           table(heading("operation") + heading("backend") + number_heading("ms") +
                     number_heading("floor ms") + heading("time and floor") + number_heading("share") +
                     heading("bits") + heading("checksum"),
                 bodies);
  }

  [[nodiscard]] Markup scaling(std::span<const Outcome> outcomes) const {
    Markup charts;
    Markup bodies;
    Markup legend;
    for (const Outcome& outcome : outcomes) {
      std::vector<Curve> curves;
      std::vector<Markup> rows;
      for (const Record& record : outcome.records) {
        const std::vector<ScaledRecord> series = series_of(outcome, record);
        if (series.empty()) continue;
        if (bodies.source().empty()) legend += " " + name(record.backend);
        Curve& curve = curves.emplace_back(Curve{color_class(record.backend), {}});
        Markup& row = rows.emplace_back(cell(name(record.backend)));
        for (const auto& [threads, run] : series) {
          row += number(run.error.empty() ? three_digits(run.ms) : "failed");
          const double speed_up = series.front().record.ms / run.ms;
          if (std::isnormal(speed_up)) curve.points.push_back({threads, speed_up});
        }
        row += bits_cell(outcome);
      }
      if (rows.empty()) continue;
      charts += figure(outcome.op, scaling_chart(curves, threads_));
      bodies += table_body(outcome.op, rows);
    }
    const Markup title = element("h3", {}, "Thread scaling");
    if (charts.source().empty()) return title + note("Not measured: it takes a CPU backend and two threads.");

    Markup headings = heading("operation") + heading("backend");
    for (const int threads : thread_counts_below(threads_)) headings += number_heading(to_string(threads));
    headings += number_heading(to_string(threads_)) + heading("bits");
    return title + note("Speed-up over one thread, against threads. The dashed line is ideal." + legend) +
           element("div", {{"class", "figures"}}, charts) +
           element("details", {},
                   element("summary", {}, "Milliseconds by threads") + table(headings, bodies));
  }

 private:
  [[nodiscard]] std::string color_class(const std::string& backend) const {
    const auto found = std::ranges::find(backends_, backend);
    return found == backends_.end() ? "peer" : "backend" + to_string(found - backends_.begin());
  }

  [[nodiscard]] Markup name(const std::string& backend) const {
    return element("span", {{"class", color_class(backend)}}, "■\u00a0") + backend;
  }

  [[nodiscard]] std::vector<Markup> time_rows(const Outcome& outcome) const {
    if (outcome.records.empty()) {
      return {element("td", {{"colspan", 7}, {"class", "note"}}, "skipped: " + outcome.skipped)};
    }
    double longest = 0;
    for (const Record& record : outcome.records) longest = std::max({longest, record.ms, record.floor_ms});
    std::vector<Markup> rows;
    for (const Record& record : outcome.records) {
      Markup& row = rows.emplace_back(cell(name(record.backend)));
      if (!record.error.empty()) {
        row += element("td", {{"colspan", 6}, {"class", "bad"}}, record.error);
        continue;
      }
      row += number(three_digits(record.ms)) + number(three_digits(record.floor_ms)) +
             cell(time_chart(record.ms, record.floor_ms, longest, color_class(record.backend))) +
             number(share_of_bandwidth(record)) + (record.is_peer ? cell("peer") : bits_cell(outcome)) +
             element("td", {{"class", "note"}},
                     element("code", {}, record.checksum) +
                         (record.colors ? ", " + to_string(*record.colors) + " colors" : ""));
    }
    return rows;
  }

  /// A backend's runs on ever more threads, which end with `record`. None if it ran only on all of them.
  [[nodiscard]] std::vector<ScaledRecord> series_of(const Outcome& outcome, const Record& record) const {
    std::vector<ScaledRecord> series = outcome.on_fewer_threads;
    std::erase_if(series, [&](const ScaledRecord& run) { return run.record.backend != record.backend; });
    if (!series.empty()) series.push_back({threads_, record});
    return series;
  }

  std::vector<std::string> backends_;
  int threads_;
};

}  // namespace

std::string html_page(const Contest& contest, const std::vector<Outcome>& outcomes,
                      const std::map<std::string, Portrait>& portraits,
                      const std::vector<std::string>& failures) {
  const Results results(contest.field());
  Markup body = element("h1", {}, "riffle compare") + verdict(outcomes, failures) + machine_facts(contest);
  for (auto first = outcomes.begin(); first != outcomes.end();) {
    const auto last = std::find_if(first, outcomes.end(),
                                   [&](const Outcome& next) { return next.matrix != first->matrix; });
    body += element("section", {},
                    shape(*first, portraits.at(first->matrix)) + results.times({first, last}) +
                        results.scaling({first, last}));
    first = last;
  }
  return head + element("body", {}, body).source() + "</html>\n";
}

}  // namespace riffle::compare
