#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <riffle/spgemm.hpp>

#include "reference/spgemm.hpp"
#include "support/support.hpp"
#include "support/tbb_arena.hpp"

namespace riffle::test {

TEST_CASE("tbb: calls use the caller's arena", "[backends][runtimes]") {
  in_tbb_arena(3, [] { CHECK(Tbb::concurrency() == 3); });
}

TEST_CASE("tbb: a call inside a cancelled group still does all its work", "[backends][runtimes]") {
  const auto line = tridiagonal(20000);
  const auto a = upload(Tbb{}, line);
  Csr<double> result;
  in_tbb_arena(4, [&] {
    tbb::task_group group;
    group.run_and_wait([&] {
      group.cancel();
      result = download(Tbb{}, spgemm(Tbb{}, a, a));
    });
  });
  REQUIRE_SAME_BITS(result, reference::product(line, line));
}

TEST_CASE("tbb: many tasks call the library at once", "[backends][runtimes]") {
  Random random(21);
  const auto input = random_matrix<double>(random, 1500, 1500, 10);
  const auto expected = reference::product(input, input);
  const auto a = upload(Tbb{}, input);
  std::atomic<int> right{0};
  in_tbb_arena(7, [&] {
    tbb::parallel_for(0, 24, [&](int) {
      right += difference(download(Tbb{}, spgemm(Tbb{}, a, a)), expected).empty() ? 1 : 0;
    });
  });
  CHECK(right == 24);
}

}  // namespace riffle::test
