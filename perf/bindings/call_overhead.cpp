// The same calls on a 2 by 2 matrix from C++, C and Fortran, in nanoseconds of this thread's CPU time.
#include <riffle/riffle.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <riffle/spgemm_plan.hpp>
#include <riffle/spmm.hpp>
#include <riffle/spmv_plan.hpp>

extern "C" void call_from_fortran(int which, riffle_context* context, riffle_matrix* a, riffle_plan* plan,
                                  double* x, double* y);

template <class Call>
double nanoseconds(const Call& call) {
  constexpr int calls = 10000;
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e9 * time.tv_sec + time.tv_nsec;
  };
  double best = 1e18;
  for (int round = 0; round < 7; ++round) {
    const double start = now();
    for (int repeat = 0; repeat < calls; ++repeat) call();
    best = std::min(best, (now() - start) / calls);
  }
  return best;
}

void check(riffle_status status) {
  if (status != RIFFLE_SUCCESS) throw std::runtime_error(riffle_last_error());
}

int main() {
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_num_threads(1));
  const Kokkos::DefaultHostExecutionSpace exec;
  int offsets[] = {0, 2, 3}, columns[] = {0, 1, 1};
  double values[] = {1, 2, 3}, x[4] = {1, 1, 1, 1}, y[4];
  const auto a = riffle::csr_matrix(exec, 2, 2, 3, offsets, columns, values);
  auto spmv = riffle::spmv_plan(exec, a);
  auto spgemm = riffle::spgemm_plan(exec, a, a);
  using Dense = Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace>;
  const Dense xs(x, 2, 2), ys(y, 2, 2);
  const Kokkos::View<double*, Kokkos::HostSpace> product(y, 3);

  riffle_context* context = nullptr;
  riffle_matrix* m = nullptr;
  riffle_plan *c_spmv = nullptr, *c_spgemm = nullptr;
  const riffle_array cx{x, 2, RIFFLE_DOUBLE}, cy{y, 2, RIFFLE_DOUBLE}, c_product{y, 3, RIFFLE_DOUBLE};
  const riffle_dense cxs{x, 2, 2, 1, 2, RIFFLE_DOUBLE}, cys{y, 2, 2, 1, 2, RIFFLE_DOUBLE};
  check(riffle_context_create(RIFFLE_HOST, nullptr, &context));
  check(riffle_csr_matrix(context, 2, 2, {offsets, 3, RIFFLE_INT32}, {columns, 3, RIFFLE_INT32},
                          {values, 3, RIFFLE_DOUBLE}, nullptr, &m));
  check(riffle_spmv_plan(context, m, RIFFLE_OP_NONE, &c_spmv));
  check(riffle_spgemm_plan(context, m, m, nullptr, &c_spgemm));

  int which = 0;
  std::printf("| Call | C++ | C | Fortran |\n|---|---|---|---|\n");
  const auto row = [&](const char* name, riffle_plan* plan, const auto& from_cxx, const auto& from_c) {
    std::printf("| %s | %.0f | %.0f | %.0f |\n", name, nanoseconds(from_cxx),
                nanoseconds([&] { check(from_c()); }),
                nanoseconds([&] { call_from_fortran(which, context, m, plan, x, y); }));
    ++which;
  };
  row(
      "SpMV", nullptr, [&] { riffle::spmv(exec, a, x, y); },
      [&] { return riffle_spmv(context, m, RIFFLE_OP_NONE, cx, cy, nullptr); });
  row(
      "Planned SpMV", c_spmv, [&] { spmv.run(exec, x, y); },
      [&] { return riffle_spmv_run(context, c_spmv, cx, cy, nullptr); });
  row(
      "SpMM", nullptr, [&] { riffle::spmm(exec, a, xs, ys); },
      [&] { return riffle_spmm(context, m, RIFFLE_OP_NONE, cxs, cys, nullptr); });
  row(
      "Planned SpGEMM", c_spgemm, [&] { spgemm.run(exec, a, a, product); },
      [&] { return riffle_spgemm_run(context, c_spgemm, m, m, c_product); });
  row(
      "SpGEMM", nullptr, [&] { riffle::spgemm(exec, a, a); },
      [&] {
        riffle_matrix* c = nullptr;
        const riffle_status status = riffle_spgemm(context, m, m, nullptr, &c);
        riffle_matrix_destroy(c);
        return status;
      });

  riffle_plan_destroy(c_spgemm);
  riffle_plan_destroy(c_spmv);
  riffle_matrix_destroy(m);
  riffle_context_destroy(context);
}
