// Sums near the limit of their offsets. With 32 bits that takes tens of gigabytes, so the driver is
// compiled here for 16-bit offsets.
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <numeric>
#include <riffle/backends/host/launch.hpp>
#include <riffle/backends/host/tuning/add.hpp>

#include "add/driver.hpp"
#include "support/support.hpp"

namespace riffle::test {

TEST_CASE("add: a sum that overflows its offsets is refused before it is allocated", "[add]") {
  using Offset = std::int16_t;
  using Term = detail::ScaledCsr<double, Offset, int>;
  constexpr Offset length = 20000;
  const std::vector<Offset> offsets{0, length};
  const std::vector<double> values(length, 1);
  std::vector<int> columns(2 * std::size_t{length});
  std::iota(columns.begin(), columns.end(), 0);
  const auto row_from = [&](int first) {
    return Term{1,
                {{1, std::ssize(columns), length, offsets.data(), &columns[first], 0, {true, length}},
                 values.data()}};
  };

  for_each_cpu(Size::large, [&](const Cpu& cpu) {
    for (const std::size_t count : {2, 3}) {
      detail::WorkspaceCsr<detail::HostDevice, double, Offset, int> result(cpu.device);
      const auto add_with_last_from = [&](int first) {
        std::vector terms(count, row_from(0));
        terms.back() = row_from(first);
        detail::fill_sum(cpu.device, "add", std::span<const Term>(terms), result);
      };
      CHECK_THROWS_MATCHES(add_with_last_from(32768 - length), std::overflow_error,
                           Catch::Matchers::Message("add: 32768 entries do not fit 16-bit offsets"));
      CHECK(result.ref().values == nullptr);

      // The terms' entries overflow together, but the sum's just fit.
      add_with_last_from(32767 - length);
      const auto sum = result.ref();
      CHECK(sum.offsets[1] == 32767);
      CHECK(std::equal(sum.columns, sum.columns + sum.nnz, columns.begin()));
      CHECK(std::accumulate(sum.values, sum.values + sum.nnz, 0.0) == static_cast<double>(count * length));
    }
  });
}

}  // namespace riffle::test
