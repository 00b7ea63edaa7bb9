#include "compare/outcome.hpp"

#include <algorithm>
#include <set>

namespace riffle::compare {

bool Outcome::bits_agree() const {
  std::set<std::string> checksums;
  for (const Record& record : records) {
    if (!record.is_peer && record.error.empty()) {
      checksums.insert(record.checksum);
    }
  }
  return checksums.size() <= 1;
}

bool Outcome::passed() const {
  return bits_agree() && std::ranges::all_of(records, [](const Record& record) {
           return record.is_peer || record.error.empty();
         });
}

}  // namespace riffle::compare
