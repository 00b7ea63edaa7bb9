#include <nlohmann/json.hpp>

#include "compare/output.hpp"

namespace riffle::compare {

std::string json_records(const std::vector<Outcome>& outcomes, const Machine& machine) {
  auto list = nlohmann::ordered_json::array();
  for (const Outcome& outcome : outcomes) {
    for (const Record& record : outcome.records) {
      if (!record.error.empty()) {
        continue;
      }
      nlohmann::ordered_json& object = list.emplace_back();
      object["matrix"] = outcome.matrix;
      object["op"] = outcome.op;
      object["backend"] = record.backend;
      object["ms"] = record.ms;
      object["checksum"] = record.checksum;
      if (record.colors) {
        object["colors"] = *record.colors;
      }
      object["floor_ms"] = record.floor_ms;
      if (record.plan_ms) {
        object["plan_ms"] = *record.plan_ms;
      }
      if (!outcome.matrix_checksum.empty()) {
        object["matrix_checksum"] = outcome.matrix_checksum;
      }
      object["version"] = machine.riffle_version;
    }
  }
  // A file's name need not be UTF-8.
  return list.dump(1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace riffle::compare
