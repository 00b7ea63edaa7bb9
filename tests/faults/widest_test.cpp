// A matrix with as many columns as 64-bit indices allow. Whatever needs a number for each one must refuse.
#include <riffle/riffle.hpp>

#include "reference/add.hpp"
#include "reference/spgemm.hpp"
#include "support/support.hpp"

namespace riffle::test {

TEST_CASE("faults: 2^63 - 1 columns work where they can, and are refused elsewhere", "[faults]") {
  constexpr Count most = std::numeric_limits<Count>::max();
  for_each_type([]<class Value, class Offset, class Index>() {
    if constexpr (sizeof(Index) == 8) {
      Random random(5);
      const Csr<Value> host = reference::canonical(matrix_from<Value>(
          random, 40, most, [](Count row) { return row == 7 ? 700 : row; },
          [&](Count) { return below(random, 2) == 0 ? below(random, most) : most - 1 - below(random, 99); }));
      const Csr<Value> left = random_matrix<Value>(random, 6, 40, 5);
      for_each_backend([&](const auto& exec) {
        const auto a = upload<Offset, Index>(exec, host);
        const auto l = upload<Offset, Index>(exec, left);
        const Csr<Value> product = reference::product(left, host);
        const auto c = spgemm(exec, l, a);
        REQUIRE_SAME_BITS(download(exec, c), product);
        REQUIRE_SAME_BITS(download(exec, masked_spgemm(exec, l, a, c)), product);
        REQUIRE_SAME_BITS(download(exec, add(exec, a, a)),
                          reference::sum(std::vector<Value>{1, 1}, {host, host}));
        CHECK(color(exec, a).count == 1);
        CHECK(upper_triangle(exec, a).nnz() == host.nnz());

        const auto refuses = [](const char* name, const auto& call) {
          INFO(name);
          try {
            call();
            FAIL("it was not refused");
          } catch (const std::overflow_error&) {
            SUCCEED();
          } catch (const std::bad_alloc&) {
            SUCCEED();
          }
        };
        const auto none = upload(exec, std::vector<Index>{});
        refuses("transpose", [&] { transpose(exec, a); });
        refuses("transpose_plan", [&] { transpose_plan(exec, a); });
        refuses("spgemm", [&] { spgemm(exec, a, a, {.op_b = Op::transpose}); });
        refuses("spmv_plan", [&] { spmv_plan(exec, a, {.op = Op::transpose}); });
        refuses("spmm_plan", [&] { spmm_plan(exec, a, {.op = Op::transpose}); });
        refuses("color", [&] { color(exec, a, {.kind = ColorKind::columns}); });
        refuses("color by rows", [&] { color(exec, a, {.kind = ColorKind::rows}); });
        refuses("summarize", [&] { summarize(exec, a, Statistic::sum, Per::column); });
        refuses("hstack", [&] { hstack(exec, std::vector{a, a}); });
        refuses("assemble", [&] { assemble(exec, most, 1, none, none, upload(exec, std::vector<Value>{})); });
        refuses("assembly_plan", [&] { assembly_plan(exec, most - 1, 1, none, none); });
      });
    }
  });
}

}  // namespace riffle::test
