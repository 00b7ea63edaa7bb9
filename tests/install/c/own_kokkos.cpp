// The C interface inside a program that initialises and finalises Kokkos itself.
#include <riffle/riffle.h>

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <string>
#include <thread>

#define CHECK(condition) \
  if (!(condition)) return std::printf("line %d: %s\n", __LINE__, riffle_last_error()), 1

int main() {
  int indices[] = {0, 0};
  double values[] = {1, 2};
  const riffle_array index_array{indices, 2, RIFFLE_INT32};
  const riffle_array value_array{values, 2, RIFFLE_DOUBLE};
  riffle_context* first = nullptr;
  riffle_context* second = nullptr;
  riffle_matrix* a = nullptr;

  Kokkos::initialize();
  CHECK(riffle_context_create(RIFFLE_HOST, nullptr, &first) == RIFFLE_SUCCESS);
  CHECK(riffle_assemble(first, 1, 1, index_array, index_array, value_array, nullptr, &a) == RIFFLE_SUCCESS);
  riffle_context_destroy(first);
  CHECK(Kokkos::is_initialized());

  // The matrix outlives its context.
  double sum = 0;
  CHECK(riffle_context_create(RIFFLE_HOST, nullptr, &second) == RIFFLE_SUCCESS);
  CHECK(riffle_matrix_copy(second, a, {}, {}, {&sum, 1, RIFFLE_DOUBLE}) == RIFFLE_SUCCESS && sum == 3);

  // Each thread has a last error of its own.
  std::thread([] { riffle_synchronize(nullptr); }).join();
  CHECK(std::string(riffle_last_error()).empty());

  Kokkos::finalize();
  CHECK(riffle_synchronize(second) == RIFFLE_FAILURE);
  CHECK(std::string(riffle_last_error()) == "synchronize: Kokkos has been finalised");
  CHECK(riffle_context_create(RIFFLE_HOST, nullptr, &first) == RIFFLE_FAILURE);
  riffle_matrix_destroy(a);
  riffle_context_destroy(second);
}
