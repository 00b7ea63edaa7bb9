// The header is C99, and a program may exit with its handles alive.
#include <riffle/riffle.h>

int main(void) {
  int32_t indices[] = {0, 0};
  double values[] = {1, 2};
  const riffle_array index_array = {indices, 2, RIFFLE_INT32}, value_array = {values, 2, RIFFLE_DOUBLE};
  riffle_context* context;
  riffle_matrix* a;
  riffle_csr csr;
  return riffle_context_create(RIFFLE_HOST, 0, &context) ||
         riffle_assemble(context, 1, 1, index_array, index_array, value_array, 0, &a) ||
         riffle_matrix_csr(a, &csr) || *(double*)csr.values.data != 3;
}
