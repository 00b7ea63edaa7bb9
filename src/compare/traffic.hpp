// What a trial with an SpMV plan tells besides its result.
#pragma once

#include "compare/contender.hpp"

namespace riffle::compare {

struct Traffic {
  double matrix_bytes = 0;  ///< The size of the matrix as the plan stores it.
  double reads_saved = 0;   ///< The share of the reads of x that go to scratch instead.
};

class TrialWithTraffic : public Trial {
 public:
  [[nodiscard]] virtual Traffic traffic() const = 0;
};

}  // namespace riffle::compare
