/* The names that the manual's C fragments may take as given. */
#include <riffle/riffle.h>
#include <stdio.h>

extern int64_t rows, cols, nnz;
extern int *offsets, *columns;
extern double *values, *x, *y;
extern riffle_context* context;
extern riffle_matrix *a, *b, *c, *pattern;
extern riffle_plan* plan;
extern riffle_csr csr;
