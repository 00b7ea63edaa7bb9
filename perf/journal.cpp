#include "journal.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/generators.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& object, const std::optional<T>& value) { object = value ? json(*value) : json(); }
  static void from_json(const json& object, std::optional<T>& value) {
    value = object.is_null() ? std::nullopt : std::optional(object.get<T>());
  }
};

namespace riffle::compare {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, backend, is_peer, on_device, error, method, ms, samples, is_cold,
                                   floor_ms, plan_ms, traffic_ms, reads_saved, checksum, colors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScaledRecord, threads, record)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, matrix, rows, cols, entries, op, skipped, records)
}  // namespace riffle::compare

namespace riffle::bench {
namespace {

using nlohmann::json;

std::string environment(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

void write_line(std::ofstream& file, json line) {
  line["at"] = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  file << line.dump(-1, ' ', false, json::error_handler_t::replace) << std::endl;
}

}  // namespace

Journal::Journal(const std::string& path) : file_(path, std::ios::app) {
  if (!file_) throw std::runtime_error("the journal " + path + " cannot be written");
  file_.exceptions(std::ios::badbit | std::ios::failbit);
  std::ifstream earlier(path);
  Key unfinished;
  for (std::string text; std::getline(earlier, text);) {
    const json line = json::parse(text);
    if (line.contains("run") && !unfinished.empty()) crashes_.insert(unfinished);
    unfinished = line.value("starting", Key());
    if (line.contains("outcome")) {
      auto outcome = line["outcome"].get<compare::Outcome>();
      outcome.on_fewer_threads = line.value("on_fewer_threads", outcome.on_fewer_threads);
      outcome.matrix_checksum = line.value("matrix_checksum", "");
      outcomes_[{outcome.matrix, outcome.op}] = outcome;
    }
  }
  if (!unfinished.empty()) crashes_.insert(unfinished);
}

void Journal::begin(const compare::Contest& contest) {
  json versions = json::object();
  for (const compare::Contenders* group : {&contest.field().backends, &contest.field().peers}) {
    for (const auto& contender : *group) versions[contender->identity().name] = contender->identity().version;
  }
  const json run{{"commit", environment("RIFFLE_BENCH_COMMIT")},
                 {"gpu", environment("RIFFLE_BENCH_GPU")},
                 {"cpu", environment("RIFFLE_BENCH_CPU")},
                 {"threads", threads_},
                 {"host_bandwidth", contest.bandwidth(compare::Place::host)},
                 {"device_bandwidth", contest.bandwidth(compare::Place::device)},
                 {"versions", versions},
                 {"missing_peers", missing_peers_}};
  write_line(file_, {{"run", run}});
}

void Journal::loaded(io::HostMatrix& matrix) { io::fill_uniform(matrix.values, 1); }

std::optional<compare::Outcome> Journal::recall(const std::string& matrix, std::string_view op) {
  const auto found = outcomes_.find(Key{matrix, std::string(op)});
  return found == outcomes_.end() ? std::nullopt : std::optional(found->second);
}

void Journal::starting(const compare::Outcome& outcome, const std::string& contender) {
  const Key key{outcome.matrix, outcome.op, contender};
  if (crashes_.contains(key)) throw std::runtime_error("it crashed or ran out of time");
  write_line(file_, {{"starting", key}});
  alarm(static_cast<unsigned>(std::stoul(environment("RIFFLE_BENCH_SECONDS", "120"))));
}

void Journal::finished(const compare::Outcome& outcome) {
  alarm(0);
  json line{{"outcome", outcome}};
  if (!outcome.on_fewer_threads.empty()) line["on_fewer_threads"] = outcome.on_fewer_threads;
  if (!outcome.matrix_checksum.empty()) line["matrix_checksum"] = outcome.matrix_checksum;
  write_line(file_, line);
}

}  // namespace riffle::bench
