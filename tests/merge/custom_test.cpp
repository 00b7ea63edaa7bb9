#include <riffle/custom_merge.hpp>

#include "merge/shapes.hpp"
#if RIFFLE_HAS_EMULATOR
#include "emulator/launch.hpp"
#endif

namespace riffle::test {

/// Ordered by `rank` alone, so `tags` show whether a merge was stable. The widest outgrow a GPU's scratch.
template <int Tags>
struct Record {
  int rank;
  int tags[Tags];
  bool operator==(const Record&) const = default;
};

struct ByRank {
  template <class Key>
  KOKKOS_FUNCTION bool operator()(const Key& a, const Key& b) const {
    return a.rank < b.rank;
  }
};

/// Not associative, so any other order of combining shows.
struct Fold {
  KOKKOS_FUNCTION unsigned operator()(unsigned a, unsigned b) const { return 31 * a + b; }
};

namespace {

using reference::gathered;

template <class Key>
std::vector<Key> random_records(Random& random, Count size) {
  std::vector<Key> keys(size);
  for (Count i = 0; i < size; ++i) keys[i] = {static_cast<int>(below(random, 700)), {static_cast<int>(i)}};
  return keys;
}

}  // namespace

TEST_CASE("merge: the caller's own keys and comparator", "[merge]") {
  using Key = Record<2>;
  Random random(5);
  const Shape shape = mixed_shape(random, 1);
  const auto unsorted = random_records<Key>(random, shape.entries());
  const auto keys = gathered(unsorted, reference::stable_order(shape.run_offsets, unsorted, ByRank{}));
  const auto order = reference::stable_order(shape.entry_offsets(), keys, ByRank{});
  const auto merged = gathered(keys, order);
  std::vector<unsigned> values(keys.size());
  std::iota(values.begin(), values.end(), 1);

  std::vector<Key> distinct;
  std::vector<unsigned> folded;
  const auto offsets = shape.entry_offsets();
  for (Count i = 0; i < shape.entries(); ++i) {
    if (std::ranges::binary_search(offsets, i) || merged[i].rank != merged[i - 1].rank) {
      distinct.push_back(merged[i]);
      folded.push_back(0);
    }
    folded.back() = Fold{}(folded.back(), values[order[i]]);
  }

  for_each_backend([&](const auto& exec) {
    const auto segments = upload(exec, shape.segment_offsets);
    const auto runs = upload(exec, shape.run_offsets);
    const auto keys_out = upload(exec, std::vector<Key>(keys.size()));
    const auto values_out = upload(exec, std::vector<unsigned>(keys.size()));
    CHECK_THROWS_WITH(segmented_merge_by(exec, segments, runs, upload(exec, unsorted), keys_out, ByRank{}),
                      ContainsSubstring("a run is not sorted"));
    segmented_merge_by(exec, segments, runs, upload(exec, keys), upload(exec, values), keys_out, values_out,
                       ByRank{});
    CHECK((download(exec, keys_out) == merged));
    REQUIRE_SAME_BITS(download(exec, values_out), gathered(values, order));

    const auto few_keys = upload(exec, std::vector<Key>(distinct.size()));
    const auto few_values = upload(exec, std::vector<unsigned>(distinct.size()));
    CHECK(segmented_merge_combine_by(exec, segments, runs, upload(exec, keys), upload(exec, values),
                                     upload(exec, offsets), few_keys, few_values, ByRank{},
                                     Fold{}) == std::ssize(distinct));
    CHECK((download(exec, few_keys) == distinct));
    REQUIRE_SAME_BITS(download(exec, few_values), folded);
  });
}

TEST_CASE("merge: keys too wide for scratch are sorted round by round", "[merge]") {
  using Key = Record<40>;
  Random random(6);
  const std::vector<std::int64_t> offsets{0, 1, 1, 40, 3000};
  const auto keys = random_records<Key>(random, offsets.back());
  const auto expected = gathered(keys, reference::stable_order(offsets, keys, [](const Key& a, const Key& b) {
                                   return b.rank < a.rank;
                                 }));
  for_each_backend([&](const auto& exec) {
    const auto out = upload(exec, std::vector<Key>(keys.size()));
    segmented_sort_by(exec, upload(exec, offsets), upload(exec, keys), out, ByRank{},
                      {.order = SortOrder::descending});
    CHECK((download(exec, out) == expected));
  });
}

}  // namespace riffle::test
