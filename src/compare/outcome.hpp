// What the harness learns from one operation on one matrix.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace riffle::compare {

/// One contender's time and checksum, or why it has none.
struct Record {
  std::string backend;
  bool is_peer = false;
  bool on_device = false;
  std::string error;  ///< If not empty, the members below mean nothing.
  std::string method;
  double ms = 0;
  int samples = 0;
  bool is_cold = false;  ///< It was so far behind that it ran once, with no warm-up.
  double floor_ms = 0;
  std::optional<double> plan_ms;
  std::optional<double> traffic_ms;   ///< For an SpMV plan: the time to copy as many bytes as a run moves.
  std::optional<double> reads_saved;  ///< For an SpMV plan: the share of the reads of x that it saves.
  std::string checksum;
  std::optional<std::int64_t> colors;
};

/// A backend's run on a chosen number of threads.
struct ScaledRecord {
  int threads = 0;
  Record record;
};

struct Outcome {
  std::string matrix;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  std::string op;
  std::string skipped;  ///< Why it was not run, if so.
  std::vector<Record> records;
  std::vector<ScaledRecord> on_fewer_threads{};  ///< Only of backends that have a result in `records`.
  std::string matrix_checksum{};                 ///< Empty unless it is to be printed.

  /// The records of Riffle's backends, on any number of threads.
  [[nodiscard]] std::vector<Record> riffle_runs() const;
  /// Whether all of those that have a result have the same checksum.
  [[nodiscard]] bool bits_agree() const;
  /// Whether they agree and none of them failed. A peer's failure does not count.
  [[nodiscard]] bool passed() const;
  /// A sentence for each failure, a peer's too, and each difference in bits.
  [[nodiscard]] std::vector<std::string> faults() const;
};

/// Such as "tbb with 2 threads".
std::string name_with_threads(const std::string& backend, int threads);

}  // namespace riffle::compare
