// Squares a matrix and applies the square to a vector, from C.
#include <riffle/riffle.h>
#include <stdio.h>
#include <stdlib.h>

static void check(riffle_status status) {
  if (status == RIFFLE_SUCCESS) return;
  fprintf(stderr, "%s\n", riffle_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  const int offsets[] = {0, 2, 3}, columns[] = {0, 1, 1};
  const double values[] = {1, 2, 3}, x[] = {1, 1};
  double y[2];

  riffle_context* context;
  riffle_matrix *a, *square;
  check(riffle_context_create(RIFFLE_HOST, NULL, &context));
  check(riffle_csr_matrix(context, 2, 2, RIFFLE_ARRAY(offsets, 3), RIFFLE_ARRAY(columns, 3),
                          RIFFLE_ARRAY(values, 3), NULL, &a));
  check(riffle_spgemm(context, a, a, NULL, &square));
  check(riffle_spmv(context, square, RIFFLE_OP_NONE, RIFFLE_ARRAY(x, 2), RIFFLE_ARRAY(y, 2), NULL));
  printf("y = (%g, %g)\n", y[0], y[1]);

  riffle_matrix_destroy(square);
  riffle_matrix_destroy(a);
  riffle_context_destroy(context);
  return y[0] == 9 && y[1] == 9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
