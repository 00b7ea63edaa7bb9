// Contracts that every kernel inherits from the backend layer, seen through SpGEMM and Kokkos Tools.
#include <cfenv>
#include <riffle/spgemm_plan.hpp>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "reference/spgemm.hpp"
#include "support/events.hpp"
#include "support/support.hpp"

namespace riffle::test {
namespace {

template <class Exec>
void check_events(const Exec& exec) {
  Random random(22);
  const auto a = upload(exec, random_matrix<double>(random, 3000, 3000, 12));
  auto plan = spgemm_plan(exec, a, a);
  const auto values = upload(exec, std::vector<double>(plan.nnz()));
  spgemm(exec, a, a);
  for (const Events& events :
       {events_of([&] { spgemm(exec, a, a); }), events_of([&] { plan.run(exec, a, a, values); })}) {
    CHECK(events.fences == 0);
    CHECK(events.allocated_bytes == 0);
    CHECK_FALSE(events.launches.empty());
    for (const std::string& label : events.launches) CHECK(label.starts_with("riffle::"));
  }
}

}  // namespace

TEST_CASE("backends: launches are labelled, and a warm call neither allocates nor fences",
          "[backends][runtimes]") {
  if (on_gpu()) {
    check_events(Kokkos::DefaultExecutionSpace());
  } else {
    check_events(Kokkos::DefaultHostExecutionSpace());
  }
}

TEST_CASE("backends: the caller's rounding and flush-to-zero modes change no bits, and are kept",
          "[backends]") {
  Random random(23);
  Csr<double> tiny = tridiagonal(5000);
  for (double& value : tiny.values) value = random_value<double>(random) * 0x1p-520;
  const auto expected = reference::product(tiny, tiny);
  REQUIRE(std::fpclassify(expected.values[100]) == FP_SUBNORMAL);
  for_each_backend(Size::large, [&](const auto& exec) {
    const auto a = upload(exec, tiny);
    std::fenv_t saved;
    std::fegetenv(&saved);
    std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);  // Flush to zero, and denormals are zero.
#endif
    const auto c = spgemm(exec, a, a);
    const int rounding = std::fegetround();
    std::fesetenv(&saved);
    CHECK(rounding == FE_UPWARD);
    REQUIRE_SAME_BITS(download(exec, c), expected);
  });
}

TEST_CASE("backends: size_t offsets and Kokkos's complex are taken as they are", "[backends]") {
  const Csr<double> line = tridiagonal(40);
  const auto expected = reference::product(line, line);
  for_each_backend([&]<class Exec>(const Exec& exec) {
    using Offset = std::conditional_t<std::is_class_v<Exec>, std::size_t, void>;  // Dependent, for the ifs.
    using Value = std::conditional_t<std::is_class_v<Exec>, Kokkos::complex<double>, void>;
    if constexpr (detail::has_kernels_for<double, Offset, int>) {
      const auto a = upload<Offset>(exec, line);
      REQUIRE_SAME_BITS(download(exec, spgemm(exec, a, a)), expected);
    }
    if constexpr (detail::has_kernels_for<Value, int, int>) {
      const auto a =
          upload(exec, line).with_values(upload(exec, std::vector<Value>(line.nnz(), Value(0, 1))));
      CHECK(download(exec, spgemm(exec, a, a).values())[0] == Value(-2, 0));
    }
  });
}

}  // namespace riffle::test
