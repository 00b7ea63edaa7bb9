/* Riffle for C99 and later. Link Riffle::c. Each call computes what the C++ call of the same name does.
 *
 * Arrays lie in the memory of the context's backend, and are never copied or kept unless a comment says so.
 * A call that fails returns a status, leaves a message for riffle_last_error, and changes no output. A null
 * pointer to options means the defaults, and so does a struct of zeros, except for riffle_scaling. */
#ifndef RIFFLE_RIFFLE_H
#define RIFFLE_RIFFLE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef int riffle_status;
enum {
  RIFFLE_SUCCESS = 0,
  RIFFLE_INVALID_ARGUMENT = 1,
  RIFFLE_OVERFLOW = 2, /* A result does not fit its offset or index type. */
  RIFFLE_OUT_OF_MEMORY = 3,
  RIFFLE_UNSUPPORTED = 4, /* The library was built without this backend or these types. */
  RIFFLE_FAILURE = 5      /* Anything else, such as an error of CUDA. */
};

/* The message of this thread's last failed call, valid until its next one. Never null. */
const char* riffle_last_error(void);
const char* riffle_version(void);

/* ---- Arrays ---- */

typedef int riffle_type;
enum {
  RIFFLE_INT32 = 1,
  RIFFLE_INT64 = 2,
  RIFFLE_FLOAT = 3,
  RIFFLE_DOUBLE = 4,
  RIFFLE_COMPLEX_FLOAT = 5,
  RIFFLE_COMPLEX_DOUBLE = 6
};

/* A contiguous array. One of all zeros stands for an optional array that is left out. */
typedef struct {
  void* data;
  int64_t size;
  riffle_type type;
} riffle_array;

/* A dense matrix. Element (i, j) is data[i * row_stride + j * column_stride]. */
typedef struct {
  void* data;
  int64_t rows, cols, row_stride, column_stride;
  riffle_type type;
} riffle_dense;

/* In C11, these take the type from the pointer. */
#if !defined(__cplusplus) && defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define RIFFLE_TYPE_AT(pointer)                                       \
  _Generic(*(pointer),                                                \
      int: RIFFLE_INT32,                                              \
      long: sizeof(long) == 8 ? RIFFLE_INT64 : RIFFLE_INT32,          \
      long long: RIFFLE_INT64,                                        \
      unsigned long: sizeof(long) == 8 ? RIFFLE_INT64 : RIFFLE_INT32, \
      float: RIFFLE_FLOAT,                                            \
      double: RIFFLE_DOUBLE,                                          \
      float _Complex: RIFFLE_COMPLEX_FLOAT,                           \
      double _Complex: RIFFLE_COMPLEX_DOUBLE)
#define RIFFLE_ARRAY(pointer, size) ((riffle_array){(void*)(pointer), (size), RIFFLE_TYPE_AT(pointer)})
#define RIFFLE_NO_ARRAY ((riffle_array){0, 0, 0})
#define RIFFLE_ROW_MAJOR(pointer, rows, cols) \
  ((riffle_dense){(void*)(pointer), (rows), (cols), (cols), 1, RIFFLE_TYPE_AT(pointer)})
#define RIFFLE_COLUMN_MAJOR(pointer, rows, cols) \
  ((riffle_dense){(void*)(pointer), (rows), (cols), 1, (rows), RIFFLE_TYPE_AT(pointer)})
#endif

typedef int riffle_op;
enum {
  RIFFLE_OP_NONE = 0,
  RIFFLE_OP_TRANSPOSE = 1,
  RIFFLE_OP_CONJUGATE = 2,
  RIFFLE_OP_CONJUGATE_TRANSPOSE = 3
};

/* Factors, rounded to the operands' type. Null means alpha = 1 and beta = 0, or both 1 in a sum. */
typedef struct {
  double alpha, beta;
  double alpha_imag, beta_imag;
} riffle_scaling;

/* ---- Contexts ---- */

typedef struct riffle_context riffle_context;

typedef int riffle_backend;
enum {
  RIFFLE_HOST = 0, /* Kokkos's default host space, usually OpenMP */
  RIFFLE_TBB = 1,  /* The calling thread's oneTBB arena */
  RIFFLE_CUDA = 2
};

/* `stream` is the cudaStream_t that orders all work of a CUDA context, and null otherwise. If Kokkos is not
 * initialised, this initialises it, and finalises it when the program exits. */
riffle_status riffle_context_create(riffle_backend backend, void* stream, riffle_context** context);
/* Matrices and plans outlive the context that made them. Each destroy function accepts null. */
void riffle_context_destroy(riffle_context* context);
/* Waits for the context's work. */
riffle_status riffle_synchronize(const riffle_context* context);
/* Frees the idle memory of the context's pool. */
riffle_status riffle_release_memory(const riffle_context* context);

/* ---- Matrices ---- */

typedef struct riffle_matrix riffle_matrix;

typedef int riffle_validation;
enum { RIFFLE_VALIDATE = 0, RIFFLE_SKIP_VALIDATION = 1, RIFFLE_ASSUME_CANONICAL = 2 };

typedef struct {
  int base; /* 0 or 1 */
  riffle_validation validation;
} riffle_csr_options;

typedef struct {
  int64_t rows, cols, nnz;
  riffle_array row_offsets, columns, values; /* Read-only, and valid while the matrix lives. */
  int base;
} riffle_csr;

/* Wraps the caller's arrays, which must outlive the matrix, and its pattern's arrays any plan made from it.
 * Only the values may change. Without values it is a pattern, which serves wherever no value is read. */
riffle_status riffle_csr_matrix(const riffle_context* context, int64_t rows, int64_t cols,
                                riffle_array row_offsets, riffle_array columns, riffle_array values,
                                const riffle_csr_options* options, riffle_matrix** a);
/* The pattern of `a`, as plans know it, over the caller's values. */
riffle_status riffle_with_values(const riffle_context* context, const riffle_matrix* a, riffle_array values,
                                 riffle_matrix** b);
riffle_status riffle_matrix_csr(const riffle_matrix* a, riffle_csr* csr);
/* Copies to the start of each array that is given, in host memory or the context's. Waits. */
riffle_status riffle_matrix_copy(const riffle_context* context, const riffle_matrix* a,
                                 riffle_array row_offsets, riffle_array columns, riffle_array values);
void riffle_matrix_destroy(riffle_matrix* a);

/* ---- Plans ---- */

/* Made by riffle_<operation>_plan, and run by riffle_<operation>_run, which never allocates or waits. */
typedef struct riffle_plan riffle_plan;

/* The pattern whose values a run fills, if the plan has a sparse result. */
riffle_status riffle_plan_pattern(const riffle_plan* plan, riffle_matrix** pattern);
/* Gives new values to a plan that copies them: one for SpMV, SpMM or Gauss-Seidel. */
riffle_status riffle_plan_update(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a);
void riffle_plan_destroy(riffle_plan* plan);

/* ---- Products with dense operands ---- */

/* y = alpha op(a) x + beta y. The vectors have a's value type or its double-precision form. */
riffle_status riffle_spmv(const riffle_context* context, const riffle_matrix* a, riffle_op op, riffle_array x,
                          riffle_array y, const riffle_scaling* scaling);
riffle_status riffle_spmv_plan(const riffle_context* context, const riffle_matrix* a, riffle_op op,
                               riffle_plan** plan);
riffle_status riffle_spmv_run(const riffle_context* context, riffle_plan* plan, riffle_array x,
                              riffle_array y, const riffle_scaling* scaling);

/* The same for dense matrices of a's value type. */
riffle_status riffle_spmm(const riffle_context* context, const riffle_matrix* a, riffle_op op, riffle_dense x,
                          riffle_dense y, const riffle_scaling* scaling);
riffle_status riffle_spmm_plan(const riffle_context* context, const riffle_matrix* a, riffle_op op,
                               riffle_plan** plan);
riffle_status riffle_spmm_run(const riffle_context* context, riffle_plan* plan, riffle_dense x,
                              riffle_dense y, const riffle_scaling* scaling);

/* values = alpha g op(x) + beta values, at the entries of `pattern`. */
riffle_status riffle_sddmm(const riffle_context* context, const riffle_matrix* pattern, riffle_dense g,
                           riffle_dense x, riffle_op op, riffle_array values, const riffle_scaling* scaling);

/* These two wait, and write to host memory. For a complex dot, `imag` takes the imaginary part. */
riffle_status riffle_dot(const riffle_context* context, riffle_array x, riffle_array y, double* real,
                         double* imag);
riffle_status riffle_norm2(const riffle_context* context, riffle_array x, double* norm);
/* y = alpha x + beta y, a sum. */
riffle_status riffle_axpby(const riffle_context* context, riffle_array x, riffle_array y,
                           const riffle_scaling* scaling);

/* ---- Sparse results. A one-shot call makes a matrix that owns its arrays; a run fills the caller's. ---- */

typedef struct {
  riffle_op op_a, op_b;
  const riffle_matrix* mask; /* If not null, the result has its pattern. */
  int64_t workspace_bytes;   /* 0 for the default bound */
} riffle_spgemm_options;

/* op(a) op(b). */
riffle_status riffle_spgemm(const riffle_context* context, const riffle_matrix* a, const riffle_matrix* b,
                            const riffle_spgemm_options* options, riffle_matrix** c);
riffle_status riffle_spgemm_plan(const riffle_context* context, const riffle_matrix* a,
                                 const riffle_matrix* b, const riffle_spgemm_options* options,
                                 riffle_plan** plan);
riffle_status riffle_spgemm_run(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a,
                                const riffle_matrix* b, riffle_array values);

/* r a p, or p^T a p if r is null. */
riffle_status riffle_galerkin(const riffle_context* context, const riffle_matrix* r, const riffle_matrix* a,
                              const riffle_matrix* p, riffle_matrix** c);
riffle_status riffle_galerkin_plan(const riffle_context* context, const riffle_matrix* r,
                                   const riffle_matrix* a, const riffle_matrix* p, riffle_plan** plan);
riffle_status riffle_galerkin_run(const riffle_context* context, riffle_plan* plan, const riffle_matrix* r,
                                  const riffle_matrix* a, const riffle_matrix* p, riffle_array values);

/* alpha a + beta b. */
riffle_status riffle_add(const riffle_context* context, const riffle_matrix* a, const riffle_matrix* b,
                         const riffle_scaling* scaling, riffle_matrix** c);
riffle_status riffle_add_plan(const riffle_context* context, const riffle_matrix* a, const riffle_matrix* b,
                              riffle_plan** plan);
riffle_status riffle_add_run(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a,
                             const riffle_matrix* b, const riffle_scaling* scaling, riffle_array values);

/* op is RIFFLE_OP_TRANSPOSE or RIFFLE_OP_CONJUGATE_TRANSPOSE. */
riffle_status riffle_transpose(const riffle_context* context, const riffle_matrix* a, riffle_op op,
                               riffle_matrix** c);
riffle_status riffle_transpose_plan(const riffle_context* context, const riffle_matrix* a,
                                    riffle_plan** plan);
riffle_status riffle_transpose_run(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a,
                                   riffle_op op, riffle_array values);

/* `a` with sorted rows and summed duplicates. */
riffle_status riffle_canonicalize(const riffle_context* context, const riffle_matrix* a, riffle_matrix** c);

typedef struct {
  int base;
  int skip_negative;       /* If not 0, a triplet with a negative index is left out. */
  riffle_type offset_type; /* 0 for the type of the indices */
} riffle_assembly_options;

/* The matrix of these triplets, with duplicates summed. */
riffle_status riffle_assemble(const riffle_context* context, int64_t rows, int64_t cols,
                              riffle_array row_indices, riffle_array column_indices, riffle_array values,
                              const riffle_assembly_options* options, riffle_matrix** a);
riffle_status riffle_assemble_plan(const riffle_context* context, int64_t rows, int64_t cols,
                                   riffle_array row_indices, riffle_array column_indices,
                                   const riffle_assembly_options* options, riffle_plan** plan);
riffle_status riffle_assemble_run(const riffle_context* context, riffle_plan* plan,
                                  riffle_array triplet_values, riffle_array values);

/* ---- Graphs. Colors, labels and vertices have a's index type and base; counts go to host memory. ---- */

typedef int riffle_color_method;
enum { RIFFLE_COLOR_FAST = 0, RIFFLE_COLOR_BEST = 1, RIFFLE_COLOR_GREEDY = 2, RIFFLE_COLOR_RANDOM = 3 };
typedef int riffle_color_kind;
enum { RIFFLE_DISTANCE1 = 0, RIFFLE_DISTANCE2 = 1, RIFFLE_COLUMNS = 2, RIFFLE_ROWS = 3 };
enum { RIFFLE_LEAST_EFFORT = -1 };

typedef struct {
  riffle_color_method method;
  riffle_color_kind kind;
  int effort; /* For the best method: 0 for the default, RIFFLE_LEAST_EFFORT, or from 1 up. */
  int assume_symmetric, balance;
  int64_t seed;
} riffle_color_options;

riffle_status riffle_color(const riffle_context* context, const riffle_matrix* a,
                           const riffle_color_options* options, riffle_array colors, int64_t* count);
riffle_status riffle_is_valid_coloring(const riffle_context* context, const riffle_matrix* a,
                                       riffle_color_kind kind, riffle_array colors, int* valid);

/* `distance` is 1 or 2. The array has an item for each row. */
riffle_status riffle_independent_set(const riffle_context* context, const riffle_matrix* a, int distance,
                                     int64_t seed, riffle_array vertices, int64_t* count);
riffle_status riffle_aggregate(const riffle_context* context, const riffle_matrix* a, int distance,
                               int64_t seed, riffle_array labels, int64_t* count);

/* Colors a Jacobian's pattern, by options of kind RIFFLE_COLUMNS or RIFFLE_ROWS. The seed matrix and the
 * compressed Jacobian have `count` columns. A run recovers the values, and waits if rows are unsorted. */
riffle_status riffle_jacobian_plan(const riffle_context* context, const riffle_matrix* pattern,
                                   const riffle_color_options* options, riffle_plan** plan, int64_t* count);
riffle_status riffle_jacobian_seed(const riffle_context* context, riffle_plan* plan, riffle_dense seed);
riffle_status riffle_jacobian_run(const riffle_context* context, riffle_plan* plan, riffle_dense compressed,
                                  riffle_array values);

typedef int riffle_sweep;
enum { RIFFLE_FORWARD = 0, RIFFLE_BACKWARD = 1, RIFFLE_SYMMETRIC = 2 };

/* Without colors, the plan finds its own. */
riffle_status riffle_gauss_seidel_plan(const riffle_context* context, const riffle_matrix* a,
                                       riffle_array colors, riffle_plan** plan);
riffle_status riffle_gauss_seidel_run(const riffle_context* context, riffle_plan* plan, riffle_array b,
                                      riffle_array x, riffle_sweep direction, double relaxation, int sweeps);

/* ---- Segments. Keys are integers or real numbers, and offsets are of one integer type. ---- */

typedef struct {
  int base;
  int descending, skip_checks;
} riffle_merge_options;

/* The values and values_out may be left out. */
riffle_status riffle_segmented_sort(const riffle_context* context, riffle_array segment_offsets,
                                    riffle_array keys, riffle_array values, riffle_array keys_out,
                                    riffle_array values_out, const riffle_merge_options* options);
riffle_status riffle_segmented_merge(const riffle_context* context, riffle_array segment_offsets,
                                     riffle_array run_offsets, riffle_array keys, riffle_array values,
                                     riffle_array keys_out, riffle_array values_out,
                                     const riffle_merge_options* options);
/* Also sums the values of equal keys, and writes the number of entries to host memory. */
riffle_status riffle_segmented_merge_combine(const riffle_context* context, riffle_array segment_offsets,
                                             riffle_array run_offsets, riffle_array keys, riffle_array values,
                                             riffle_array offsets_out, riffle_array keys_out,
                                             riffle_array values_out, const riffle_merge_options* options,
                                             int64_t* count);

/* ---- Dots of the rows of real matrices ---- */

typedef int riffle_similarity;
enum { RIFFLE_SIMILARITY_DOT = 0, RIFFLE_SIMILARITY_COSINE = 1 };

/* dots[i] = row a_rows[i] of a . row b_rows[i] of b. The row numbers have the matrices' index type. */
riffle_status riffle_row_dots(const riffle_context* context, const riffle_matrix* a, riffle_array a_rows,
                              const riffle_matrix* b, riffle_array b_rows, riffle_similarity similarity,
                              riffle_array dots);
/* For each row of a, the k best rows of b. `rows`, of int64_t, and `scores` have k columns. */
riffle_status riffle_top_row_dots(const riffle_context* context, const riffle_matrix* a,
                                  const riffle_matrix* b, riffle_similarity similarity, riffle_dense rows,
                                  riffle_dense scores);

#ifdef __cplusplus
}
#endif
#endif
