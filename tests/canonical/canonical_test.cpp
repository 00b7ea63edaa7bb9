#include <numeric>
#include <riffle/canonicalize.hpp>
#include <riffle/transpose.hpp>

#include "support/support.hpp"

namespace riffle::test {
namespace {

template <class Offset, class Index, class Value>
void check_canonical_forms(const Csr<Value>& a, IndexBase base, Size size) {
  const auto expected = reference::canonical(a);
  for_each_backend(size, [&]<class Exec>(const Exec& exec) {
    const auto matrix = upload<Offset, Index>(exec, a, base);
    const auto result = canonicalize(exec, matrix);
    CHECK(result.is_canonical());
    CHECK(result.base() == matrix.base());
    CHECK(canonical_nnz(exec, matrix) == expected.nnz());
    REQUIRE_SAME_BITS(download(exec, result), expected);
    if (a.cols <= 3000)
      REQUIRE_SAME_BITS(download(exec, transpose(exec, matrix)), reference::transposed(expected));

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

}  // namespace

TEST_CASE("canonicalize: any valid matrix equals the reference, directly and through a map", "[canonical]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(1);
    for (int round = 0; round < 6; ++round) {
      const Count cols = round == 5 ? 0 : 1 + below(random, round == 1 ? 1 << 30 : 3000);
      const auto length = [&](Count row) { return below(random, row == 7 && round % 2 == 0 ? 20000 : 9); };
      auto a = matrix_from<Value>(random, round == 4 ? 0 : 700, cols, length,
                                  [&](Count) { return below(random, cols); });
      for (Value& value : a.values) value = below(random, 4) == 0 ? -Value{} : value;
      check_canonical_forms<Offset, Index>(round == 3 ? reference::canonical(a) : a,
                                           static_cast<IndexBase>(round % 2), Size::small);
    }
  });
}

TEST_CASE("canonicalize: shuffled short rows, with no duplicate and with one", "[canonical]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(2);
    for (const Count longest : {1, 7, 8, 9, 128, 129}) {
      for (const bool spoilt : {false, true}) {
        INFO("rows of up to " << longest << (spoilt ? ", one with a duplicate" : ""));
        Csr<Value> a{40000 / longest, 200};
        std::vector<Count> columns(a.cols);
        std::iota(columns.begin(), columns.end(), 0);
        const Count spoilt_row = spoilt ? below(random, a.rows) : -1;
        for (Count row = 0; row < a.rows; ++row) {
          const Count length = row % 5 == 0 ? longest : below(random, longest);
          for (Count at = 0; at < length; ++at)
            std::swap(columns[at], columns[at + below(random, a.cols - at)]);
          if (row % 10 == 0) std::sort(columns.begin(), columns.begin() + length, std::greater());
          for (Count at = 0; at < length; ++at) a.push(columns[at], random_value<Value>(random));
          for (int copy = 0; row == spoilt_row && copy < 2; ++copy)
            a.push(columns[0], random_value<Value>(random));
          a.end_row();
        }
        check_canonical_forms<Offset, Index>(a, static_cast<IndexBase>(longest % 2), Size::large);
      }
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
