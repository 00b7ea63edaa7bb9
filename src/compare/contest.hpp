// Runs one operation on one matrix on every contender.
#pragma once

#include "compare/check.hpp"
#include "compare/inputs.hpp"
#include "compare/machine.hpp"
#include "compare/outcome.hpp"
#include "compare/timing.hpp"

namespace riffle::compare {

/// Who takes part, and the memory that they work in.
struct Field {
  Contenders backends;  ///< Riffle's own, whose bits must agree.
  Contenders peers;
  std::unique_ptr<Memory> host;
  std::unique_ptr<Memory> device;  ///< Needed only if a contender's place is the device.
  /// Pins the calling thread to its place among OpenMP's threads, or lets it go again.
  std::function<void(bool pinned)> pin{};
  /// Calls `use` with the CPU backend of that name on that many threads, if its threads can be chosen.
  std::function<void(const std::string& backend, int threads, const std::function<void(Contender&)>& use)>
      with_threads{};
  Machine machine{};
};

/// 1, 2, 4 and so on, below `threads`.
std::vector<int> thread_counts_below(int threads);

class Contest {
 public:
  /// Is told a contender's name and method before it starts. If it throws, that method has failed.
  using Announcer = std::function<void(const std::string& contender)>;

  /// Measures the bandwidth of each memory that the field uses. CPU backends will also run on each of
  /// `fewer_threads`, after all other contenders.
  Contest(Field field, std::vector<int> fewer_threads);

  /// Fills in the outcome's records, or its reason for skipping. A contender's failure is a record.
  void run(Operation operation, Inputs& inputs, const Announcer& announce, Outcome& outcome);

  /// A checksum of the matrix, made as a result's is.
  [[nodiscard]] std::string checksum_of(const io::HostMatrix& matrix) const;

  /// Frees the copies of the last matrix's operands.
  void forget_operands() const;

  [[nodiscard]] const Field& field() const { return field_; }
  /// In bytes per second; 0 for a place that nobody uses.
  [[nodiscard]] double bandwidth(Place place) const {
    return place == Place::host ? host_bandwidth_ : device_bandwidth_;
  }

 private:
  struct Entrant {
    Contender* contender;
    Identity identity;
    bool is_peer;
  };

  [[nodiscard]] Memory& memory(Place place) const {
    return place == Place::host ? *field_.host : *field_.device;
  }
  [[nodiscard]] std::vector<Entrant> entrants_for(const Operation& operation) const;
  Record record_of(const Entrant& entrant, const Problem& problem, const std::vector<Record>& earlier,
                   Checker& checker, const Announcer& announce);
  void run_on_fewer_threads(const Problem& problem, Checker& checker, const Announcer& announce,
                            Outcome& outcome);
  Record best_method(const Entrant& entrant, const Problem& problem, const std::vector<Record>& earlier,
                     Checker& checker, const Announcer& announce) const;
  void try_method(const Entrant& entrant, Problem problem, const std::string& method,
                  const TimingRules& rules, Checker& checker, Record& best) const;

  Field field_;
  std::vector<int> fewer_threads_;
  std::vector<Entrant> entrants_;
  double host_bandwidth_ = 0;
  double device_bandwidth_ = 0;
  std::string last_thread_pool_;
};

}  // namespace riffle::compare
