#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "compare/output.hpp"

namespace riffle::compare {
namespace {

constexpr int name_width = 26;
constexpr int time_width = 12;
constexpr int share_width = 7;

void start_line(std::ostream& out, const std::string& name) {
  out << "  " << std::left << std::setw(name_width) << name << std::right;
}

void cell(std::ostream& out, const std::string& time, const std::string& share) {
  out << std::setw(time_width) << time << std::setw(share_width) << share;
}

void cell(std::ostream& out, const Record& record) {
  if (record.error.empty()) {
    cell(out, three_digits(record.ms), share_of_bandwidth(record));
  } else {
    cell(out, "failed", "");
  }
}

void peer_line(std::ostream& out, const Record& peer, const Outcome& outcome) {
  start_line(out, "  " + peer.backend);
  cell(out, peer);
  if (peer.error.empty()) {
    out << "  " << peer.method;
    if (peer.colors) {
      out << ", " << *peer.colors << " colors";
    }
    const auto rival = std::ranges::find_if(outcome.records, [&](const Record& record) {
      return !record.is_peer && record.error.empty() && record.on_device == peer.on_device;
    });
    if (rival != outcome.records.end()) {
      out << ", " << three_digits(peer.ms / rival->ms) << " times " << rival->backend;
    }
  }
  out << '\n';
}

}  // namespace

std::string three_digits(double number) {
  const int decimals = number > 0 ? 2 - static_cast<int>(std::floor(std::log10(number))) : 0;
  std::ostringstream text;
  text << std::fixed << std::setprecision(std::max(decimals, 0)) << number;
  return text.str();
}

std::string share_of_bandwidth(const Record& record) {
  constexpr double percent = 100;
  const double share = record.ms > 0 ? percent * record.floor_ms / record.ms : 0;
  return share < 1 ? "<1%" : std::to_string(std::lround(share)) + "%";
}

std::string agreement(const Outcome& outcome) {
  if (!outcome.bits_agree()) {
    return "DIFFER";
  }
  const auto has_result = [](const Record& run) { return run.error.empty(); };
  return std::ranges::count_if(outcome.riffle_runs(), has_result) > 1 ? "same" : "-";
}

std::string bandwidths(const Contest& contest) {
  constexpr double giga = 1e9;
  std::string text;
  for (const Place place : {Place::device, Place::host}) {
    if (contest.bandwidth(place) > 0) {
      text += (text.empty() ? "" : ", ") + three_digits(contest.bandwidth(place) / giga) + " GB/s on the " +
              (place == Place::host ? "CPU" : "GPU");
    }
  }
  return text;
}

Table::Table(const Contest& contest) : bandwidths_(bandwidths(contest)) {
  for (const auto& backend : contest.field().backends) {
    backends_.push_back(backend->identity().name);
  }
}

std::string Table::heading(const Outcome& outcome) const {
  std::ostringstream out;
  out << '\n'
      << outcome.matrix << ": " << outcome.rows << " x " << outcome.cols << ", " << outcome.entries
      << " entries\n";
  start_line(out, "operation");
  for (const std::string& backend : backends_) {
    cell(out, backend + " ms", "share");
  }
  out << "  bits\n";
  return out.str();
}

std::string Table::lines(const Outcome& outcome) const {
  std::ostringstream out;
  start_line(out, outcome.op);
  if (!outcome.skipped.empty()) {
    out << "  skipped: " << outcome.skipped << '\n';
    return out.str();
  }
  std::string colors;
  for (const std::string& backend : backends_) {
    const auto record = std::ranges::find(outcome.records, backend, &Record::backend);
    if (record == outcome.records.end()) {
      cell(out, "-", "");
      continue;
    }
    cell(out, *record);
    if (const auto count = record->colors) {
      colors = ", " + std::to_string(*count) + " colors";
    }
  }
  out << "  " << agreement(outcome) << colors << '\n';
  for (const Record& record : outcome.records) {
    if (record.is_peer) {
      peer_line(out, record, outcome);
    }
  }
  return out.str();
}

std::string Table::summary(const std::vector<Outcome>& outcomes) const {
  if (outcomes.empty()) {
    return "";
  }
  std::string text =
      "\nshare: the fewest bytes that must move, over time and copy bandwidth (" + bandwidths_ + ")\n";
  const auto bad = std::ranges::count_if(outcomes, [](const Outcome& outcome) { return !outcome.passed(); });
  if (bad > 0) {
    return text + std::to_string(bad) + " of " + std::to_string(outcomes.size()) +
           " cases failed or have different bits.\n";
  }
  return text + (backends_.size() > 1 ? "All backends have the same bits.\n"
                                      : "Comparing bits takes two backends.\n");
}

}  // namespace riffle::compare
