// A comparison as one web page that needs no other file and no script.
#pragma once

#include <map>

#include "compare/contest.hpp"
#include "compare/portrait.hpp"

namespace riffle::compare {

/// `portraits` has each matrix of the outcomes, by name. `failures` say why other matrices are missing.
std::string html_page(const Contest& contest, const std::vector<Outcome>& outcomes,
                      const std::map<std::string, Portrait>& portraits,
                      const std::vector<std::string>& failures);

}  // namespace riffle::compare
