// Every call of the C interface, on the backend that the argument names. The program never mentions Kokkos.
#include <complex.h>

#include "harness.h"

static riffle_matrix* m;  // [1 0 2; 0 3 0], with its first row unsorted
static riffle_matrix* t;  // Tridiagonal (-1, 2, -1), 4 by 4

static riffle_matrix* matrix(int rows, int cols, riffle_array offsets, riffle_array columns,
                             riffle_array values) {
  riffle_matrix* a = NULL;
  OK(riffle_csr_matrix(context, rows, cols, offsets, columns, values, NULL, &a));
  return a;
}

static riffle_matrix* m_with(riffle_array values) {
  riffle_matrix* a = NULL;
  OK(riffle_with_values(context, m, values, &a));
  return a;
}

static void test_dense_products(void) {
  const riffle_array x = ARRAY(double, 1, 10, 100), y = ARRAY(double, 10, 20), z = ZEROS(double, 3);
  OK(riffle_spmv(context, m, RIFFLE_OP_NONE, x, y, &(riffle_scaling){.alpha = 2, .beta = 0.5}));
  HOLDS(y, double, 407, 70);
  OK(riffle_spmv(context, m, RIFFLE_OP_TRANSPOSE, ARRAY(double, 1, 2), z, NULL));
  HOLDS(z, double, 1, 6, 2);

  riffle_plan* plan;
  riffle_matrix* next = m_with(ARRAY(double, 4, 5, 6));
  OK(riffle_spmv_plan(context, m, RIFFLE_OP_NONE, &plan));
  OK(riffle_spmv_run(context, plan, x, y, NULL));
  HOLDS(y, double, 201, 30);
  OK(riffle_plan_update(context, plan, next));
  OK(riffle_spmv_run(context, plan, x, y, NULL));
  HOLDS(y, double, 405, 60);
  riffle_plan_destroy(plan);

  const riffle_array wide = ARRAY(double, 0, 2, 4, 6, 8, 10), product = ZEROS(double, 4);
  OK(riffle_spmm(context, m, RIFFLE_OP_NONE, by_rows(wide, 2), by_columns(product, 2), NULL));
  HOLDS(product, double, 16, 12, 22, 18);
  OK(riffle_spmm_plan(context, m, RIFFLE_OP_NONE, &plan));
  OK(riffle_plan_update(context, plan, next));
  OK(riffle_spmm_run(context, plan, by_rows(wide, 2), by_rows(product, 2), NULL));
  HOLDS(product, double, 32, 50, 24, 36);
  riffle_plan_destroy(plan);
  riffle_matrix_destroy(next);

  OK(riffle_sddmm(context, m, by_rows(ARRAY(double, 1, 2, 3, 4), 2),
                  by_rows(ARRAY(double, 1, 0, 0, 1, 1, 1), 2), RIFFLE_OP_TRANSPOSE, z, NULL));
  HOLDS(z, double, 3, 1, 4);

  double number = 0;
  OK(riffle_dot(context, x, z, &number, NULL));
  CHECK(number == 413);
  OK(riffle_norm2(context, ARRAY(double, 3, 4), &number));
  CHECK(number == 5);
  OK(riffle_axpby(context, x, z, NULL));
  HOLDS(z, double, 4, 11, 104);
}

static void test_products(void) {
  riffle_matrix *c, *pattern;
  riffle_plan* plan;
  const riffle_spgemm_options gram = {.op_a = RIFFLE_OP_TRANSPOSE};
  OK(riffle_spgemm(context, m, m, &gram, &c));
  HOLDS(csr_of(c).row_offsets, int, 0, 2, 3, 5);
  HOLDS(csr_of(c).columns, int, 0, 2, 1, 0, 2);
  HOLDS(csr_of(c).values, double, 1, 2, 9, 2, 4);
  int columns[5];
  double copied[6] = {0};
  OK(riffle_matrix_copy(context, c, RIFFLE_NO_ARRAY, RIFFLE_ARRAY(columns, 5), RIFFLE_ARRAY(copied, 6)));
  CHECK(columns[4] == 2 && copied[2] == 9 && copied[5] == 0);
  riffle_matrix_destroy(c);

  const riffle_array values = ZEROS(double, 5);
  riffle_matrix* next = m_with(ARRAY(double, 4, 5, 6));
  OK(riffle_spgemm_plan(context, m, m, &gram, &plan));
  OK(riffle_spgemm_run(context, plan, next, m, values));
  HOLDS(values, double, 5, 10, 18, 4, 8);
  OK(riffle_plan_pattern(plan, &pattern));
  riffle_plan_destroy(plan);
  HOLDS(csr_of(pattern).columns, int, 0, 2, 1, 0, 2);
  riffle_matrix_destroy(pattern);
  riffle_matrix_destroy(next);

  const riffle_array masked = ZEROS(double, 10);
  OK(riffle_spgemm(context, t, t, &(riffle_spgemm_options){.mask = t}, &c));
  HOLDS(csr_of(c).values, double, 5, -4, -4, 6, -4, -4, 6, -4, -4, 5);
  riffle_matrix_destroy(c);
  OK(riffle_spgemm_plan(context, t, t, &(riffle_spgemm_options){.mask = t}, &plan));
  OK(riffle_spgemm_run(context, plan, t, t, masked));
  HOLDS(masked, double, 5, -4, -4, 6, -4, -4, 6, -4, -4, 5);
  riffle_plan_destroy(plan);

  riffle_matrix* p =
      matrix(4, 2, ARRAY(int, 0, 1, 2, 3, 4), ARRAY(int, 0, 0, 1, 1), ARRAY(double, 1, 1, 1, 1));
  riffle_matrix* r = matrix(2, 4, ARRAY(int, 0, 2, 4), ARRAY(int, 0, 1, 2, 3), ARRAY(double, 1, 1, 2, 2));
  for (int with_r = 0; with_r < 2; ++with_r) {
    const riffle_array coarse = ZEROS(double, 4);
    OK(riffle_galerkin(context, with_r ? r : NULL, t, p, &c));
    HOLDS(csr_of(c).values, double, 2, -1, -1 - with_r, 2 + 2 * with_r);
    OK(riffle_galerkin_plan(context, with_r ? r : NULL, t, p, &plan));
    OK(riffle_galerkin_run(context, plan, with_r ? r : NULL, t, p, coarse));
    HOLDS(coarse, double, 2, -1, -1 - with_r, 2 + 2 * with_r);
    riffle_plan_destroy(plan);
    riffle_matrix_destroy(c);
  }
  riffle_matrix_destroy(r);
  riffle_matrix_destroy(p);
}

static void test_rearrangements(void) {
  riffle_matrix* c;
  riffle_plan* plan;
  const riffle_array three = ZEROS(double, 3), four = ZEROS(double, 4);
  riffle_matrix* b = matrix(2, 3, ARRAY(int, 0, 1, 2), ARRAY(int, 0, 0), ARRAY(double, 10, 20));
  OK(riffle_add(context, m, b, NULL, &c));
  HOLDS(csr_of(c).values, double, 11, 2, 20, 3);
  riffle_matrix_destroy(c);
  OK(riffle_add_plan(context, m, b, &plan));
  OK(riffle_add_run(context, plan, m, b, &(riffle_scaling){.alpha = 2, .beta = -1}, four));
  HOLDS(four, double, -8, 4, -20, 6);
  riffle_plan_destroy(plan);
  riffle_matrix_destroy(b);

  OK(riffle_transpose(context, m, RIFFLE_OP_TRANSPOSE, &c));
  CHECK(csr_of(c).rows == 3 && csr_of(c).cols == 2 && csr_of(c).nnz == 3);
  HOLDS(csr_of(c).values, double, 1, 3, 2);
  riffle_matrix_destroy(c);
  OK(riffle_transpose_plan(context, m, &plan));
  OK(riffle_transpose_run(context, plan, m, RIFFLE_OP_TRANSPOSE, three));
  HOLDS(three, double, 1, 3, 2);
  riffle_plan_destroy(plan);
  OK(riffle_canonicalize(context, m, &c));
  HOLDS(csr_of(c).values, double, 1, 2, 3);
  riffle_matrix_destroy(c);

  const riffle_array i = ARRAY(int, 2, 1, 2, 1, 1, -1), j = ARRAY(int, 2, 1, 2, 2, 1, 1);
  const riffle_assembly_options from_one = {.base = 1, .skip_negative = 1};
  OK(riffle_assemble(context, 2, 2, i, j, ARRAY(double, 1, 2, 4, 8, -2, 99), &from_one, &c));
  CHECK(csr_of(c).base == 1);
  HOLDS(csr_of(c).row_offsets, int, 1, 3, 4);
  HOLDS(csr_of(c).values, double, 0, 8, 5);
  riffle_matrix_destroy(c);
  OK(riffle_assemble_plan(context, 2, 2, i, j, &from_one, &plan));
  OK(riffle_assemble_run(context, plan, ARRAY(double, 1, 1, 1, 1, 1, 1), three));
  HOLDS(three, double, 2, 1, 2);
  riffle_plan_destroy(plan);
}

static void test_graphs(void) {
  riffle_matrix* path = matrix(4, 4, csr_of(t).row_offsets, csr_of(t).columns, RIFFLE_NO_ARRAY);
  const riffle_array colors = ZEROS(int, 4);
  int64_t count = 0;
  int valid = 0;
  OK(riffle_color(context, path, &(riffle_color_options){.method = RIFFLE_COLOR_BEST}, colors, &count));
  OK(riffle_is_valid_coloring(context, path, RIFFLE_DISTANCE1, colors, &valid));
  CHECK(count == 2 && valid);
  OK(riffle_is_valid_coloring(context, path, RIFFLE_DISTANCE2, colors, &valid));
  CHECK(!valid);
  OK(riffle_independent_set(context, path, 1, 0, colors, &count));
  CHECK(count == 2);
  riffle_matrix* pairs = matrix(4, 4, ARRAY(int, 0, 1, 2, 3, 4), ARRAY(int, 1, 0, 3, 2), RIFFLE_NO_ARRAY);
  OK(riffle_aggregate(context, pairs, 2, 0, colors, &count));
  CHECK(count == 2);
  HOLDS(colors, int, 0, 0, 1, 1);
  riffle_matrix_destroy(pairs);

  riffle_plan* plan;
  const riffle_array seed = ZEROS(double, 12), compressed = ZEROS(double, 12), values = ZEROS(double, 10);
  const riffle_color_options by_columns_of_t = {.method = RIFFLE_COLOR_BEST, .kind = RIFFLE_COLUMNS};
  OK(riffle_jacobian_plan(context, path, &by_columns_of_t, &plan, &count));
  CHECK(count == 3);
  OK(riffle_jacobian_seed(context, plan, by_columns(seed, 3)));
  OK(riffle_spmm(context, t, RIFFLE_OP_NONE, by_columns(seed, 3), by_rows(compressed, 3), NULL));
  OK(riffle_jacobian_run(context, plan, by_rows(compressed, 3), values));
  HOLDS(values, double, 2, -1, -1, 2, -1, -1, 2, -1, -1, 2);
  riffle_plan_destroy(plan);
  riffle_matrix_destroy(path);

  const riffle_array x = ZEROS(double, 4);
  OK(riffle_gauss_seidel_plan(context, t, ARRAY(int, 0, 1, 0, 1), &plan));
  OK(riffle_plan_update(context, plan, t));
  OK(riffle_gauss_seidel_run(context, plan, ARRAY(double, 1, 1, 1, 1), x, RIFFLE_SYMMETRIC, 1, 1));
  HOLDS(x, double, 1, 1, 1.375, 0.75);
  riffle_plan_destroy(plan);
  OK(riffle_gauss_seidel_plan(context, t, RIFFLE_NO_ARRAY, &plan));
  OK(riffle_gauss_seidel_run(context, plan, ARRAY(double, 1, 1, 1, 1), x, RIFFLE_FORWARD, 1, 200));
  double first = 0;
  copy(&first, x.data, sizeof first);
  CHECK(first > 2 - 1e-12 && first < 2 + 1e-12);
  riffle_plan_destroy(plan);
}

static void test_segments_and_rows(void) {
  const riffle_array segments = ARRAY(int, 0, 3), runs = ARRAY(int, 0, 2, 2, 4);
  const riffle_array keys = ARRAY(int64_t, 1, 3, 1, 2), values = ARRAY(double, 10, 20, 30, 40);
  const riffle_array keys_out = ZEROS(int64_t, 4), values_out = ZEROS(double, 4), offsets = ZEROS(int, 2);
  OK(riffle_segmented_merge(context, segments, runs, keys, values, keys_out, values_out, NULL));
  HOLDS(keys_out, int64_t, 1, 1, 2, 3);
  HOLDS(values_out, double, 10, 30, 40, 20);
  OK(riffle_segmented_sort(context, ARRAY(int, 1, 3, 5), keys, RIFFLE_NO_ARRAY, keys_out, RIFFLE_NO_ARRAY,
                           &(riffle_merge_options){.base = 1, .descending = 1}));
  HOLDS(keys_out, int64_t, 3, 1, 2, 1);
  int64_t count = 0;
  OK(riffle_segmented_merge_combine(context, segments, runs, keys, values, offsets, keys_out, values_out,
                                    NULL, &count));
  CHECK(count == 3);
  HOLDS(offsets, int, 0, 3);
  HOLDS(((riffle_array){values_out.data, 3, RIFFLE_DOUBLE}), double, 40, 40, 20);

  const riffle_array dots = ZEROS(double, 2), best = ZEROS(int64_t, 2);
  OK(riffle_row_dots(context, t, ARRAY(int, 0, 1), t, ARRAY(int, 1, 1), RIFFLE_SIMILARITY_DOT, dots));
  HOLDS(dots, double, -4, 6);
  OK(riffle_top_row_dots(context, m, m, RIFFLE_SIMILARITY_DOT, by_rows(best, 1), by_rows(dots, 1)));
  HOLDS(best, int64_t, 0, 1);
  HOLDS(dots, double, 5, 9);
}

static void test_other_types(void) {
  riffle_matrix* a = NULL;
#ifdef HAS_float_32_32
  const riffle_array wide = ZEROS(double, 2), narrow = ZEROS(float, 2);
  a = m_with(ARRAY(float, 16777216, 1, 3));
  OK(riffle_spmv(context, a, RIFFLE_OP_NONE, ARRAY(double, 1, 1, 1), wide, NULL));
  HOLDS(wide, double, 16777217, 3);
  OK(riffle_spmv(context, a, RIFFLE_OP_NONE, ARRAY(float, 1, 1, 1), narrow, NULL));
  HOLDS(narrow, float, 16777216, 3);
  riffle_matrix* sum;
  REFUSED(riffle_add(context, m, a, NULL, &sum), "add: b has float values");
  riffle_matrix_destroy(a);
#else
  FAILS(riffle_with_values(context, m, ARRAY(float, 1, 2, 3), &a), RIFFLE_UNSUPPORTED,
        "without float values");
#endif
#ifdef HAS_complex_double_32_32
  const riffle_array y = ZEROS(double complex, 3);
  a = m_with(ARRAY(double complex, 1 + 3 * I, 1 + 2 * I, 4 + I));
  OK(riffle_spmv(context, a, RIFFLE_OP_CONJUGATE_TRANSPOSE, ARRAY(double complex, 1, 1), y,
                 &(riffle_scaling){.alpha_imag = 1}));
  HOLDS(y, double complex, 2 + I, 1 + 4 * I, 3 + I);
  double real = 0, imag = 0;
  OK(riffle_dot(context, y, ARRAY(double complex, 1, 1, 1), &real, &imag));
  CHECK(real == 6 && imag == -6);
  riffle_matrix_destroy(a);
#endif
#ifdef HAS_double_64_32
  OK(riffle_assemble(context, 2, 2, ARRAY(int, 1), ARRAY(int, 0), ARRAY(double, 5),
                     &(riffle_assembly_options){.offset_type = RIFFLE_INT64}, &a));
  HOLDS(csr_of(a).row_offsets, int64_t, 0, 0, 1);
  riffle_matrix_destroy(a);
#endif
}

static void test_failures(void) {
  riffle_matrix* c = NULL;
  riffle_plan* plan = NULL;
  riffle_context* other = NULL;
  const riffle_array x = ARRAY(double, 1, 1, 1), y = ARRAY(double, 7, 7);
  REFUSED(riffle_context_create(9, NULL, &other), "9 is no backend");
  REFUSED(riffle_context_create(RIFFLE_HOST, &other, &other), "only CUDA takes a stream");
#ifndef HAS_CUDA
  FAILS(riffle_context_create(RIFFLE_CUDA, NULL, &other), RIFFLE_UNSUPPORTED, "without CUDA");
#endif
  REFUSED(riffle_csr_matrix(context, 1, 3, ARRAY(int, 0, 2), ARRAY(int, 0, 3), y, NULL, &c),
          "columns[1] is 3");
  FAILS(riffle_csr_matrix(context, 1, INT64_C(1) << 40, ARRAY(int, 0, 2), ARRAY(int, 0, 3), y, NULL, &c),
        RIFFLE_OVERFLOW, "does not fit 32-bit indices");
  REFUSED(riffle_spgemm(context, m, m, NULL, &c), "a has 3 columns but b has 2 rows");
  REFUSED(riffle_spgemm(context, t, NULL, NULL, &c), "spgemm: b is null");
  REFUSED(riffle_spgemm(context, t, t, NULL, NULL), "the place for the result is null");
  REFUSED(riffle_transpose(context, m, RIFFLE_OP_NONE, &c), "op must be");
  REFUSED(riffle_spmv(NULL, m, RIFFLE_OP_NONE, x, y, NULL), "spmv: context is null");
  REFUSED(riffle_spmv(context, m, 4, x, y, NULL), "op is 4");
  REFUSED(riffle_spmv(context, m, RIFFLE_OP_NONE, y, y, NULL), "3 columns but x has 2");
  REFUSED(riffle_spmv(context, m, RIFFLE_OP_NONE, ARRAY(int, 1, 1, 1), y, NULL),
          "x is of int32 but must be of double");
  REFUSED(riffle_spmv(context, m, RIFFLE_OP_NONE, (riffle_array){NULL, 3, RIFFLE_DOUBLE}, y, NULL),
          "x is null");
  REFUSED(riffle_spmv(context, m, RIFFLE_OP_NONE, x, y, &(riffle_scaling){.alpha_imag = 1}), "imaginary");
  REFUSED(riffle_spmm(context, m, RIFFLE_OP_NONE, (riffle_dense){x.data, 3, 1, -1, 1, x.type}, by_rows(y, 1),
                      NULL),
          "strides -1 and 1");
  REFUSED(riffle_matrix_copy(context, m, RIFFLE_NO_ARRAY, RIFFLE_NO_ARRAY, y), "needs 3 elements but has 2");
  CHECK(c == NULL && other == NULL);

  riffle_matrix* stranger = matrix(2, 3, csr_of(m).row_offsets, csr_of(m).columns, x);
  OK(riffle_transpose_plan(context, m, &plan));
  REFUSED(riffle_spmv_run(context, plan, x, y, NULL), "the plan was made for transpose");
  REFUSED(riffle_spgemm_run(context, plan, m, m, y), "the plan was made for transpose");
  REFUSED(riffle_transpose_run(context, plan, stranger, RIFFLE_OP_TRANSPOSE, ZEROS(double, 3)),
          "pattern that the plan");
  REFUSED(riffle_plan_update(context, plan, m), "holds no values");
  OK(riffle_plan_pattern(plan, &c));
  REFUSED(riffle_spmv(context, c, RIFFLE_OP_NONE, y, x, NULL), "a has no values");
  HOLDS(y, double, 7, 7);
  riffle_matrix_destroy(c);
  riffle_matrix_destroy(stranger);
  riffle_plan_destroy(plan);
  riffle_plan_destroy(NULL);

  if (backend == RIFFLE_CUDA) {
    OK(riffle_context_create(RIFFLE_HOST, NULL, &other));
    REFUSED(riffle_canonicalize(other, m, &c), "memory of another backend");
    riffle_context_destroy(other);
  }
}

int main(int argc, char** argv) {
  if (argc != 2) return EXIT_FAILURE;
  backend = strcmp(argv[1], "cuda") == 0  ? RIFFLE_CUDA
            : strcmp(argv[1], "tbb") == 0 ? RIFFLE_TBB
                                          : RIFFLE_HOST;
  void* stream = NULL;
#ifdef HAS_CUDA
  cudaStream_t own_stream = NULL;
  if (backend == RIFFLE_CUDA)
    CHECK(cudaStreamCreateWithFlags(&own_stream, cudaStreamNonBlocking) == cudaSuccess);
  stream = own_stream;
#endif
  OK(riffle_context_create(backend, stream, &context));
  CHECK(strchr(riffle_version(), '.') != NULL);
  m = matrix(2, 3, ARRAY(int, 0, 2, 3), ARRAY(int, 2, 0, 1), ARRAY(double, 2, 1, 3));
  t = matrix(4, 4, ARRAY(int, 0, 2, 5, 8, 10), ARRAY(int, 0, 1, 0, 1, 2, 1, 2, 3, 2, 3),
             ARRAY(double, 2, -1, -1, 2, -1, -1, 2, -1, -1, 2));

  test_dense_products();
  test_products();
  test_rearrangements();
  test_graphs();
  test_segments_and_rows();
  test_other_types();
  test_failures();

  riffle_matrix_destroy(t);
  riffle_matrix_destroy(m);
  OK(riffle_synchronize(context));
  OK(riffle_release_memory(context));
  riffle_context_destroy(context);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
