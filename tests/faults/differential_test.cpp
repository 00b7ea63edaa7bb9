// Seeded calls of every operation, with every backend's bits compared.
#include "faults/stage.hpp"

namespace riffle::test {
namespace {

/// Sizes spread evenly on a log scale up to `largest`.
void compare_backends(Size backends, std::uint64_t first_seed, int cases, double largest) {
  const auto& calls = all_calls<Cpu>();
  for (std::uint64_t seed = first_seed; seed < first_seed + cases; ++seed) {
    Random random(~seed);
    const std::size_t call = seed % calls.size();
    const auto size = static_cast<Count>(std::pow(largest, static_cast<double>(below(random, 101)) / 100));
    INFO(calls[call].name << ", seed " << seed << ", size " << size);
    const Snapshot expected = outputs_of(own_threads(1), call, seed, size);
    for_each_backend(backends, [&](const auto& exec) {
      CHECK(difference(outputs_of(exec, call, seed, size), expected) == "");
    });
  }
}

}  // namespace

TEST_CASE("faults: seeded small calls give the same bits on every backend", "[faults]") {
  compare_backends(Size::small, 0, 500 * thoroughness(), 300);
}

TEST_CASE("faults: seeded larger calls give the same bits on any number of threads", "[faults]") {
  compare_backends(Size::large, 1U << 30, 500 * thoroughness(), 20000);
}

}  // namespace riffle::test
