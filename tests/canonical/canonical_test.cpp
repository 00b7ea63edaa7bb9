#include <riffle/canonicalize.hpp>

#include "support/support.hpp"

namespace riffle::test {

TEST_CASE("canonicalize: any valid matrix equals the reference, directly and through a map", "[canonical]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(1);
    for (int round = 0; round < 6; ++round) {
      const Count cols = round == 5 ? 0 : 1 + below(random, round == 1 ? 1 << 30 : 3000);
      const auto length = [&](Count row) { return below(random, row == 7 && round % 2 == 0 ? 20000 : 9); };
      auto a = matrix_from<Value>(random, round == 4 ? 0 : 700, cols, length,
                                  [&](Count) { return below(random, cols); });
      for (Value& value : a.values) value = below(random, 4) == 0 ? -Value{} : value;
      const auto expected = reference::canonical(a);
      for_each_backend([&]<class Exec>(const Exec& exec) {
        const auto matrix =
            upload<Offset, Index>(exec, round == 3 ? expected : a, static_cast<IndexBase>(round % 2));
        const auto result = canonicalize(exec, matrix);
        CHECK(result.is_canonical());
        CHECK(result.base() == matrix.base());
        CHECK(canonical_nnz(exec, matrix) == expected.nnz());
        REQUIRE_SAME_BITS(download(exec, result), expected);

        const auto device = detail::device_of(exec);
        const auto input = matrix.template ref<Exec>();
        const auto map = detail::canonical_map(device, input.pattern());
        const auto values = upload(exec, std::vector<Value>(expected.nnz()));
        detail::apply_map(device, map, input.values, detail::kernel_pointer(values.data()), Op::conjugate);
        const auto mapped = csr_matrix(exec, a.rows, a.cols, map.pattern.nnz, map.pattern.offsets,
                                       map.pattern.columns, values.data(), {.base = matrix.base()});
        REQUIRE_SAME_BITS(download(exec, mapped), reference::conjugated(expected));
      });
    }
  });
}

TEST_CASE("canonicalize: fills the caller's arrays, and leaves short ones untouched", "[canonical]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, Csr<double>{1, 4, {0, 3}, {3, 1, 1}, {4, 1, 2}});
    const auto offsets = upload(exec, std::vector<int>(2, -5));
    const auto columns = upload(exec, std::vector<int>(2, -5));
    CHECK_THROWS_WITH(canonicalize(exec, a, into(offsets, columns, upload(exec, std::vector<double>(1)))),
                      "canonicalize: the result needs 2 values but its storage has 1");
    CHECK(download(exec, offsets) == std::vector<int>(2, -5));
    const auto result = canonicalize(exec, a, into(offsets, columns, upload(exec, std::vector<double>(2))));
    CHECK(result.columns().data() == columns.data());
    REQUIRE_SAME_BITS(download(exec, result), Csr<double>{1, 4, {0, 2}, {1, 3}, {3, 4}});
  });
}

}  // namespace riffle::test
