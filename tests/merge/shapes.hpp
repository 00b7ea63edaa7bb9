// Seeded segments and runs of every shape that the merge treats differently.
#pragma once

#include "reference/merge.hpp"
#include "support/support.hpp"

namespace riffle::test {

struct Shape {
  std::vector<std::int64_t> segment_offsets{0};
  std::vector<std::int64_t> run_offsets{0};

  void add_segments(Random& random, Count segments, Count most_runs, Count longest_run) {
    for (; segments > 0; --segments) add_segment(random, below(random, most_runs + 1), 0, longest_run);
  }
  void add_segment(Random& random, Count runs, Count shortest_run, Count longest_run) {
    segment_offsets.push_back(segment_offsets.back() + runs);
    for (; runs > 0; --runs) {
      run_offsets.push_back(entries() + shortest_run + below(random, longest_run - shortest_run + 1));
    }
  }
  [[nodiscard]] Count entries() const { return run_offsets.back(); }
  [[nodiscard]] std::vector<std::int64_t> entry_offsets() const {
    return reference::gathered(run_offsets, segment_offsets);
  }
};

/// Tiny, empty, middling and long segments, the long ones with few runs and with many.
inline Shape mixed_shape(Random& random, Count scale) {
  Shape shape;
  shape.add_segments(random, 300 * scale, 4, 3);
  shape.add_segment(random, 1 + below(random, 64), 0, 300 * scale);
  shape.add_segments(random, 20000, 1, 0);
  shape.add_segments(random, 6 * scale, 40, 80);
  shape.add_segment(random, 1000 * scale, 0, 9);
  shape.add_segment(random, 3, 0, 3000 * scale);
  shape.add_segments(random, 5, 2, 1);
  return shape;
}

}  // namespace riffle::test
