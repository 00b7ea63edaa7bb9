#include <limits>
#include <riffle/segmented_merge.hpp>
#include <riffle/segmented_sort.hpp>

#include "merge/shapes.hpp"

namespace riffle::test {
namespace {

using reference::gathered;
using Ints = std::vector<int>;

/// Few distinct keys or many, with the extremes of the type among them.
template <class Key>
std::vector<Key> random_keys(Random& random, Count size) {
  using Limits = std::numeric_limits<Key>;
  const Key special[] = {Limits::max(),       Limits::lowest(),         Key{0},
                         Key(-Key{0}),        Limits::infinity(),       Key(-Limits::infinity()),
                         Limits::quiet_NaN(), Key(-Limits::quiet_NaN())};
  const Count spread = Count{8} << below(random, 4) * 9;
  const Count drift = below(random, 3) - 1;
  const Count lowest = -spread / 2;
  std::vector<Key> keys(size);
  for (Count i = 0; i < size; ++i) {
    keys[i] = below(random, 50) == 0 ? special[below(random, 8)]
                                     : static_cast<Key>(lowest + below(random, spread) + drift * i);
  }
  return keys;
}

template <class Key>
std::vector<std::int64_t> expected_order(const std::vector<std::int64_t>& offsets,
                                         const std::vector<Key>& keys, SortOrder order) {
  return reference::stable_order(offsets, keys, [&](Key a, Key b) {
    return order == SortOrder::ascending ? reference::NumberLess{}(a, b) : reference::NumberLess{}(b, a);
  });
}

template <class Key, class Value, class Offset>
void check_keys(Random& random, const Shape& shape, const std::vector<Key>& unsorted, Size size,
                const MergeOptions& options) {
  const auto keys = gathered(unsorted, expected_order(shape.run_offsets, unsorted, options.order));
  const auto merged = expected_order(shape.entry_offsets(), keys, options.order);
  const auto sorted = expected_order(shape.entry_offsets(), unsorted, options.order);
  const auto values = random_values<Value>(random, shape.entries());
  for_each_backend(size, [&](const auto& exec) {
    const auto offsets = [&](const auto& from) {
      return upload(exec, shifted<Offset>(from, static_cast<int>(options.base)));
    };
    const auto keys_out = upload(exec, std::vector<Key>(keys.size()));
    const auto values_out = upload(exec, std::vector<Value>(keys.size()));
    segmented_merge(exec, offsets(shape.segment_offsets), offsets(shape.run_offsets), upload(exec, keys),
                    upload(exec, values), keys_out, values_out, options);
    REQUIRE_SAME_BITS(download(exec, keys_out), gathered(keys, merged));
    REQUIRE_SAME_BITS(download(exec, values_out), gathered(values, merged));
    const auto keys_alone = upload(exec, std::vector<Key>(keys.size()));
    segmented_merge(exec, offsets(shape.segment_offsets), offsets(shape.run_offsets), upload(exec, keys),
                    keys_alone, options);
    REQUIRE_SAME_BITS(download(exec, keys_alone), gathered(keys, merged));
    segmented_sort(exec, offsets(shape.entry_offsets()), upload(exec, unsorted), upload(exec, values),
                   keys_out, values_out, options);
    REQUIRE_SAME_BITS(download(exec, keys_out), gathered(unsorted, sorted));
    REQUIRE_SAME_BITS(download(exec, values_out), gathered(values, sorted));
  });
}

template <class Key, class Value, class Offset>
void check_merge_and_sort(Random& random, const Shape& shape, Size size, const MergeOptions& options) {
  check_keys<Key, Value, Offset>(random, shape, random_keys<Key>(random, shape.entries()), size, options);
}

}  // namespace

TEST_CASE("merge: equal keys keep their order, and no key is a sentinel", "[merge]") {
  for_each_backend([](const auto& exec) {
    for (const MergeMethod method : {MergeMethod::tiles, MergeMethod::rounds}) {
      for (const int top : {3, std::numeric_limits<int>::max()}) {
        const auto segments = upload(exec, Ints{0, 3});
        const auto runs = upload(exec, Ints{0, 2, 2, 4});
        const auto keys = upload(exec, Ints{1, top, 1, 2});
        const auto keys_out = upload(exec, Ints(4));
        const auto letters = upload(exec, std::vector<char>(4));
        segmented_merge(exec, segments, runs, keys, upload(exec, std::vector<char>{'a', 'b', 'c', 'd'}),
                        keys_out, letters, {.method = method});
        CHECK(download(exec, keys_out) == Ints{1, 1, 2, top});
        CHECK(download(exec, letters) == std::vector<char>{'a', 'c', 'd', 'b'});

        const auto keys_alone = upload(exec, Ints(4));
        segmented_merge(exec, segments, runs, keys, keys_alone, {.method = method});
        CHECK(download(exec, keys_alone) == Ints{1, 1, 2, top});
        segmented_sort(exec, upload(exec, Ints{0, 1, 4}), keys, keys_alone, {.order = SortOrder::descending});
        CHECK(download(exec, keys_alone) == Ints{1, top, 2, 1});
      }
    }
  });
}

TEST_CASE("merge: every key type, order and method equals the reference", "[merge]") {
  Random random(1);
  for (int round = 0; round < 4; ++round) {
    const MergeOptions options{.order = static_cast<SortOrder>(round % 2),
                               .method = round < 3 ? MergeMethod::tiles : MergeMethod::rounds,
                               .base = static_cast<IndexBase>(round / 2)};
    INFO("round " << round);
    const auto shape = [&] { return mixed_shape(random, 1); };
    check_merge_and_sort<std::int32_t, double, int>(random, shape(), Size::small, options);
    check_merge_and_sort<std::uint64_t, float, std::size_t>(random, shape(), Size::small, options);
    check_merge_and_sort<float, std::complex<double>, int>(random, shape(), Size::small, options);
    check_merge_and_sort<double, std::complex<float>, int>(random, shape(), Size::small, options);
  }
}

TEST_CASE("merge: segments around a tile's size, and long ones that take several passes", "[merge]") {
  Random random(2);
  Shape edges;
  for (const Count size : {1792, 2047, 2048, 2049, 3584, 4096, 4097, 8192, 8193, 16384, 16385}) {
    edges.add_segment(random, 1, size, size);
    edges.add_segments(random, below(random, 3), 2, 2);
  }
  check_merge_and_sort<std::int32_t, double, int>(random, edges, Size::small, {});
  Shape deep;
  deep.add_segment(random, 15000, 0, 16);
  check_merge_and_sort<std::uint32_t, double, int>(random, deep, Size::small, {});
  for (int round = 0; round < 6; ++round) {
    Shape large = mixed_shape(random, 12);
    if (round == 0) large.add_segment(random, 1000, 0, 2000);
    check_merge_and_sort<std::int32_t, double, int>(random, large, Size::large, {});
    check_merge_and_sort<std::int64_t, double, int>(random, mixed_shape(random, 6), Size::large, {});
  }
}

TEST_CASE("merge: pairs of runs, whether they take turns regularly or not", "[merge]") {
  Random random(5);
  Shape shape;
  for (int segment = 0; segment < 300; ++segment) shape.add_segment(random, 2, 12, 12);
  shape.add_segments(random, 300, 2, 20);
  Ints keys(shape.entries());
  for (Count i = 0; i < shape.entries(); ++i) keys[i] = static_cast<int>(i % 12 / 2);
  for (const SortOrder order : {SortOrder::ascending, SortOrder::descending}) {
    check_keys<int, double, int>(random, shape, keys, Size::small, {.order = order, .base = IndexBase::one});
    check_merge_and_sort<float, std::complex<double>, int>(random, shape, Size::small, {.order = order});
  }
}

TEST_CASE("merge: a lone segment whose keys differ in any of their digits", "[merge]") {
  Random random(6);
  Shape shape;
  shape.add_segment(random, 900, 0, 10);
  for (const unsigned varying : {0U, 0x1ffU, 0x3fe00U, 0x7fc01ffU, 0x87ffe00U, 0xf8000001U, ~0U}) {
    INFO("varying bits " << varying);
    Ints keys(shape.entries());
    for (int& key : keys) key = static_cast<int>(0x12345678U ^ (below(random, Count{1} << 32) & varying));
    check_keys<int, double, int>(random, shape, keys, Size::small, {});
  }
}

TEST_CASE("merge: nothing to merge is not an error", "[merge]") {
  Random random(3);
  Shape shape;
  check_merge_and_sort<std::int32_t, double, int>(random, shape, Size::small, {});
  shape.add_segments(random, 9, 3, 0);
  check_merge_and_sort<std::int32_t, double, int>(random, shape, Size::small, {});
}

TEST_CASE("merge: bad input is refused, naming the place, before the output is touched", "[merge]") {
  for_each_backend([](const auto& exec) {
    const auto out = upload(exec, Ints(4, 9));
    const auto merge = [&](const Ints& segments, const Ints& runs, const Ints& keys) {
      segmented_merge(exec, upload(exec, segments), upload(exec, runs), upload(exec, keys), out);
    };
    CHECK_THROWS_WITH(merge({0, 2}, {0, 2, 4}, {1, 5, 3, 2}),
                      "segmented_merge: a run is not sorted: keys[3] belongs before keys[2]");
    CHECK_THROWS_WITH(merge({0, 3}, {0, 2, 4}, {1, 2, 3, 4}),
                      "segmented_merge: segment_offsets[1] is 3 but the 2 runs end at 2");
    CHECK_THROWS_WITH(merge({1, 2}, {0, 2, 4}, {1, 2, 3, 4}), ContainsSubstring("must be the index base, 0"));
    CHECK_THROWS_WITH(merge({0, 3}, {0, 3, -7, 4}, {1, 2, 3, 4}),
                      "segmented_merge: run_offsets[2] is -7 but the offset before it is 3");
    CHECK_THROWS_WITH(merge({0, 2}, {0, 900, 4}, {1, 2, 3, 4}), ContainsSubstring("the 4 keys end at 4"));
    CHECK_THROWS_WITH(merge({}, {0}, {}), ContainsSubstring("segment_offsets needs at least one offset"));
    CHECK_THROWS_WITH(merge({0, 1}, {0, 5}, {1, 2, 3, 4, 5}),
                      ContainsSubstring("needs 5 entries but its storage has 4"));
    const auto offsets = upload(exec, Ints{0, 4});
    CHECK_THROWS_WITH(segmented_sort(exec, offsets, out, out), ContainsSubstring("overlaps"));
    CHECK_THROWS_WITH(segmented_sort(exec, offsets, upload(exec, Ints(4)), upload(exec, Ints(3)), out,
                                     upload(exec, Ints(4))),
                      "segmented_sort: keys has 4 elements but values has 3");
    CHECK(download(exec, out) == Ints(4, 9));
  });
}

TEST_CASE("merge: equal keys combine left to right", "[merge]") {
  Random random(4);
  const Shape shape = mixed_shape(random, 1);
  Csr<double> a{static_cast<Count>(shape.segment_offsets.size()) - 1, 500, shape.entry_offsets()};
  for (Count entry = 0; entry < shape.entries(); ++entry) {
    a.push(below(random, a.cols), below(random, 4) == 0 ? -0.0 : random_value<double>(random));
  }
  a.columns = gathered(a.columns, expected_order(shape.run_offsets, a.columns, SortOrder::ascending));
  const Csr<double> expected = reference::canonical(a);
  for_each_backend([&](const auto& exec) {
    const auto offsets = upload(exec, std::vector<std::int64_t>(a.rows + 1));
    const auto values = upload(exec, std::vector<double>(expected.nnz()));
    const auto combine = [&](const auto& keys_out) {
      return segmented_merge_combine(exec, upload(exec, shape.segment_offsets),
                                     upload(exec, shape.run_offsets), upload(exec, a.columns),
                                     upload(exec, a.values), offsets, keys_out, values);
    };
    CHECK_THROWS_WITH(combine(upload(exec, std::vector<std::int64_t>(7))),
                      ContainsSubstring("its storage has 7"));
    const auto keys = upload(exec, std::vector<std::int64_t>(expected.nnz()));
    CHECK(combine(keys) == expected.nnz());
    REQUIRE_SAME_BITS(
        Csr<double>{a.rows, a.cols, download(exec, offsets), download(exec, keys), download(exec, values)},
        expected);
  });
}

}  // namespace riffle::test
