#include <riffle/dense.hpp>

#include "reference/spmv.hpp"
#include "support/support.hpp"

namespace riffle::test {
namespace {

using Vector = std::vector<double>;

template <class Scalar>
Scalar reference_dot(const std::vector<Scalar>& x, const std::vector<Scalar>& y) {
  std::vector<Scalar> terms(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) terms[i] = reference::times(reference::conjugated(x[i]), y[i]);
  return reference::long_sum(terms);
}

template <class Scalar>
void check_dense(Random& random, Count size, Size backends) {
  INFO("size " << size);
  const auto x = random_values<Scalar>(random, size);
  const auto y = random_values<Scalar>(random, size);
  const auto alpha = random_value<Scalar>(random);
  const auto beta = random_value<Scalar>(random);
  const Scalar product = reference_dot(x, y);
  const auto norm = std::sqrt(std::real(reference_dot(x, x)));
  std::vector<Scalar> sum(size);
  for (Count i = 0; i < size; ++i) sum[i] = reference::updated(alpha, x[i], beta, y[i]);
  for_each_backend(backends, [&](const auto& exec) {
    const auto x_view = upload(exec, x);
    const auto y_view = upload(exec, y);
    CHECK(same_bits(dot(exec, x_view, y_view), product));
    CHECK(same_bits(norm2(exec, x_view), norm));
    axpby(exec, alpha, x_view, beta, y_view);
    REQUIRE_SAME_BITS(download(exec, y_view), sum);
  });
}

}  // namespace

TEST_CASE("dense: every type and level of runs has the reference's bits", "[dense]") {
  Random random(1);
  for_each_type([&]<class Value, class Offset, class Index>() {
    for (const Count size : {0, 1, 32, 33, 1024, 1025, 2049, 16385, 33793})
      check_dense<Value>(random, size, Size::small);
  });
  check_dense<double>(random, (1 << 21) + 33, Size::large);
  if (on_gpu()) check_dense<double>(random, (1 << 25) + 33, Size::large);
}

TEST_CASE("dense: a norm neither overflows nor underflows", "[dense]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    using Real = decltype(std::real(Value{}));
    using Limits = std::numeric_limits<Real>;
    for_each_backend(Size::large, [](const auto& exec) {
      for (int power = Limits::min_exponent - Limits::digits; power < Limits::max_exponent - 3; ++power) {
        const Real unit = std::ldexp(Real{1}, power);
        REQUIRE(norm2(exec, upload(exec, std::vector<Value>{3 * unit, 0, -4 * unit})) == 5 * unit);
      }
      CHECK(norm2(exec, upload(exec, std::vector<Value>{Limits::max(), 1, Limits::min()})) == Limits::max());
      CHECK(std::isinf(norm2(exec, upload(exec, std::vector<Value>{1, Limits::infinity()}))));
      CHECK(std::isnan(norm2(exec, upload(exec, std::vector<Value>{Limits::max(), Limits::quiet_NaN()}))));
      CHECK(std::isnan(norm2(exec, upload(exec, std::vector<Value>{Limits::min(), Limits::quiet_NaN()}))));
    });
  });
}

TEST_CASE("dense: results and factors can stay on the device", "[dense]") {
  for_each_backend([](const auto& exec) {
    const auto x = upload(exec, Vector(40000, 2));
    const auto y = upload(exec, Vector(40000, std::numeric_limits<double>::quiet_NaN()));
    const auto scalars = upload(exec, Vector(2));
    auto plan = reduction_plan(exec, 40000);
    plan.norm2(exec, x, Kokkos::subview(scalars, 0));
    axpby(exec, Kokkos::subview(scalars, 0), x, 0, y);
    axpby(exec, 1, y, -0.5, y);
    plan.dot(exec, x, y, Kokkos::subview(scalars, 1));
    CHECK(download(exec, scalars) == Vector{400, 32e6});
  });
}

TEST_CASE("dense: wrong sizes and overlap are refused", "[dense]") {
  for_each_backend([](const auto& exec) {
    const auto three = upload(exec, Vector{1, 2, 3});
    const auto front = Kokkos::subview(three, std::pair(0, 2));
    const auto back = Kokkos::subview(three, std::pair(1, 3));
    CHECK_THROWS_WITH(dot(exec, three, front), "dot: x has 3 elements but y has 2");
    CHECK_THROWS_WITH(axpby(exec, 1, front, 1, three), "axpby: x has 2 elements but y has 3");
    CHECK_THROWS_WITH(axpby(exec, 1, front, 1, back), "axpby: x and y overlap");
    CHECK_THROWS_WITH(axpby(exec, Kokkos::subview(three, 1), three, 1, three),
                      "axpby: a factor lies inside y");
    CHECK_THROWS_WITH(reduction_plan(exec, 2).norm2(exec, three, Kokkos::subview(three, 0)),
                      "norm2: x has 3 elements but the plan is for 2");
    CHECK(download(exec, three) == Vector{1, 2, 3});
  });
}

}  // namespace riffle::test
