// A PETSc program that knows nothing of Riffle. It prints numbers that sum up each of its results.
#include <petscksp.h>

enum { EDGE = 12, SIZE = EDGE * EDGE * EDGE };

// Whether to reuse a product after a factor has gained entries, which plain AIJ does not allow.
static PetscBool reuse_with_new_entries = PETSC_FALSE;
// On several ranks, PETSc's `backend` algorithm keeps the first factors when a reused product is given
// others.
static PetscBool reuse_with_another_matrix = PETSC_TRUE;
static PetscMPIInt ranks;

static PetscErrorCode create(PetscInt rows, PetscInt cols, Mat* a) {
  PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, rows, cols, 8, NULL, 8, NULL, a));
  return MatSetOption(*a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE);
}

static PetscErrorCode assemble(Mat a) {
  PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
  return MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY);
}

// Adds to the entry (i, column(i)) of each row.
static PetscErrorCode add_entries(Mat a, PetscInt factor, PetscInt shift, PetscInt divisor,
                                  PetscScalar value) {
  PetscInt first, last, cols;
  PetscCall(MatGetOwnershipRange(a, &first, &last));
  PetscCall(MatGetSize(a, NULL, &cols));
  for (PetscInt i = first; i < last; ++i)
    PetscCall(MatSetValue(a, i, (factor * i + shift) / divisor % cols, value * (1 + i % 3), ADD_VALUES));
  return assemble(a);
}

// The 7-point Laplacian, with a drift that makes it unsymmetric.
static PetscErrorCode create_stencil(PetscReal drift, Mat* a) {
  PetscInt first, last;
  PetscCall(create(SIZE, SIZE, a));
  PetscCall(MatGetOwnershipRange(*a, &first, &last));
  for (PetscInt i = first; i < last; ++i) {
    PetscCall(MatSetValue(*a, i, i, 6, ADD_VALUES));
    for (PetscInt step = 1; step < SIZE; step *= EDGE) {
      if (i / step % EDGE > 0) PetscCall(MatSetValue(*a, i, i - step, -1 - drift, ADD_VALUES));
      if (i / step % EDGE < EDGE - 1) PetscCall(MatSetValue(*a, i, i + step, -1 + drift, ADD_VALUES));
    }
  }
  return assemble(*a);
}

static PetscErrorCode fill(Vec x, PetscInt period) {
  PetscInt first, last;
  PetscScalar* items;
  PetscCall(VecGetOwnershipRange(x, &first, &last));
  PetscCall(VecGetArray(x, &items));
  for (PetscInt i = first; i < last; ++i) items[i - first] = 1 + 0.125 * (i * i % period);
  return VecRestoreArray(x, &items);
}

static PetscErrorCode print(const char* name, const char* part, double value) {
  return PetscPrintf(PETSC_COMM_WORLD, "result %s, %s = %.17g\n", name, part, value);
}

static PetscErrorCode print_vector(const char* name, const char* part, Vec x) {
  Vec weighted;
  PetscReal norm;
  PetscCall(VecDuplicate(x, &weighted));
  PetscCall(fill(weighted, 13));
  PetscCall(VecAXPY(weighted, 1, x));
  PetscCall(VecNorm(weighted, NORM_2, &norm));
  PetscCall(VecDestroy(&weighted));
  return print(name, part, norm);
}

// Multiplies often enough for any implementation to have made its copy of the matrix.
static PetscErrorCode print_matrix(const char* name, Mat a) {
  Vec x, y, x2, y2;
  PetscCall(MatCreateVecs(a, &x, &y));
  PetscCall(MatCreateVecs(a, &x2, &y2));
  PetscCall(fill(x, 7));
  PetscCall(MatMult(a, x, y));
  PetscCall(print_vector(name, "first product", y));
  for (int repeat = 0; repeat < 6; ++repeat) PetscCall(MatMultAdd(a, x, y, y));
  PetscCall(MatMultAdd(a, x, y, y2));
  PetscCall(print_vector(name, "later products", y2));
  PetscCall(MatMultTranspose(a, y, x));
  PetscCall(MatMultTransposeAdd(a, y2, x, x2));
  PetscCall(print_vector(name, "transposed products", x2));
  PetscCall(VecDestroy(&x));
  PetscCall(VecDestroy(&y));
  PetscCall(VecDestroy(&x2));
  return VecDestroy(&y2);
}

static PetscErrorCode print_and_destroy(const char* name, Mat* a) {
  PetscCall(print_matrix(name, *a));
  return MatDestroy(a);
}

static PetscErrorCode changing_matrix(void) {
  Mat a, other;
  Vec left, right;
  const PetscInt rows[] = {5, SIZE / 2, SIZE - 7};
  PetscCall(create_stencil(0.25, &a));
  PetscCall(create_stencil(0.5, &other));
  PetscCall(MatCreateVecs(a, &right, &left));
  PetscCall(fill(left, 5));
  PetscCall(fill(right, 11));
#define AFTER(change) \
  PetscCall(change);  \
  PetscCall(print_matrix(#change, a))
  PetscCall(print_matrix("assembly", a));
  AFTER(MatScale(a, 2));
  AFTER(MatShift(a, 1));
  AFTER(MatDiagonalScale(a, left, right));
  AFTER(MatDiagonalSet(a, left, ADD_VALUES));
  AFTER(MatAXPY(a, 3, other, SAME_NONZERO_PATTERN));
  AFTER(add_entries(a, 1, 0, 1, 0.5));
  AFTER(MatCopy(other, a, SAME_NONZERO_PATTERN));
  AFTER(MatZeroRowsColumns(a, 3, rows, 4, NULL, NULL));
  AFTER(add_entries(a, 37, 5, 1, 0.5));
  AFTER(MatZeroRows(a, 2, rows + 1, 0, NULL, NULL));
  PetscCall(add_entries(other, 11, 3, 1, 2));
  AFTER(MatAXPY(a, 1, other, DIFFERENT_NONZERO_PATTERN));
  AFTER(MatTranspose(a, MAT_INPLACE_MATRIX, &a));
  PetscCall(MatSetOption(a, MAT_NEW_NONZERO_LOCATIONS, PETSC_FALSE));
  PetscCall(MatStoreValues(a));
  AFTER(MatZeroEntries(a));
  AFTER(MatRetrieveValues(a));
  PetscCall(VecDestroy(&left));
  PetscCall(VecDestroy(&right));
  PetscCall(MatDestroy(&other));
  return MatDestroy(&a);
}

static PetscErrorCode galerkin_again(Mat a, Mat p, int reuse, Mat* c) {
  if (!reuse) PetscCall(MatDestroy(c));
  return MatPtAP(a, p, reuse ? MAT_REUSE_MATRIX : MAT_INITIAL_MATRIX, PETSC_DEFAULT, c);
}

static PetscErrorCode matrix_products(void) {
  enum { PRODUCTS = 6, ROUNDS = 5 };  // Enough rounds for an implementation to have made and reused a plan
  Mat a, p, r, c[PRODUCTS] = {NULL}, twin, dense;
  const char* names[PRODUCTS] = {"A P", "Pt A", "Pt A P", "R A P", "R A Rt", "A Rt"};
  PetscCall(create_stencil(0.25, &a));
  PetscCall(create(SIZE, SIZE / 8, &p));
  PetscCall(add_entries(p, 1, 0, 8, 1));
  PetscCall(add_entries(p, 1, 200, 8, 0.25));
  PetscCall(MatTranspose(p, MAT_INITIAL_MATRIX, &r));
  for (int round = 0; round < ROUNDS; ++round) {
    const MatReuse reuse = round == 0 ? MAT_INITIAL_MATRIX : MAT_REUSE_MATRIX;
    PetscCall(MatMatMult(a, p, reuse, PETSC_DEFAULT, &c[0]));
    PetscCall(MatTransposeMatMult(p, a, reuse, PETSC_DEFAULT, &c[1]));
    PetscCall(MatPtAP(a, p, reuse, PETSC_DEFAULT, &c[2]));
    PetscCall(MatMatMatMult(r, a, p, reuse, PETSC_DEFAULT, &c[3]));
    if (ranks == 1) PetscCall(MatRARt(a, r, reuse, PETSC_DEFAULT, &c[4]));
    if (ranks == 1) PetscCall(MatMatTransposeMult(a, r, reuse, PETSC_DEFAULT, &c[5]));
    for (int product = 0; product < PRODUCTS && c[product] != NULL; ++product) {
      char name[32];
      if (round > 1 && round < ROUNDS - 1) continue;
      PetscCall(PetscSNPrintf(name, sizeof name, "%s in round %d", names[product], round));
      PetscCall(print_matrix(name, c[product]));
    }
    PetscCall(MatShift(a, 1));
    PetscCall(add_entries(p, 1, 0, 8, 0.5));
  }

  PetscCall(MatDuplicate(a, MAT_COPY_VALUES, &twin));
  PetscCall(MatScale(twin, 3));
  PetscCall(galerkin_again(twin, p, reuse_with_another_matrix || ranks == 1, &c[2]));
  PetscCall(print_matrix("Pt A P of another A", c[2]));
  PetscCall(MatDestroy(&twin));

  PetscCall(MatProductCreate(a, p, NULL, &twin));
  PetscCall(MatProductSetType(twin, MATPRODUCT_PtAP));
  PetscCall(MatProductSetFromOptions(twin));
  PetscCall(MatProductSymbolic(twin));
  PetscCall(MatShift(a, 1));
  PetscCall(MatProductNumeric(twin));
  PetscCall(print_and_destroy("Pt A P with new values between its phases", &twin));

  PetscCall(MatConvert(p, MATDENSE, MAT_INITIAL_MATRIX, &twin));
  PetscCall(MatMatMult(a, twin, MAT_INITIAL_MATRIX, PETSC_DEFAULT, &dense));
  PetscCall(print_and_destroy("A times a dense matrix", &dense));
  PetscCall(MatDestroy(&twin));

  PetscCall(create(SIZE, 3, &twin));
  PetscCall(assemble(twin));
  PetscCall(MatPtAP(a, twin, MAT_INITIAL_MATRIX, PETSC_DEFAULT, &dense));
  PetscCall(print_and_destroy("Pt A P with no entries", &dense));
  PetscCall(MatDestroy(&twin));

  PetscCall(add_entries(a, 37, 5, 1, 0.5));
  PetscCall(galerkin_again(a, p, reuse_with_new_entries && ranks == 1, &c[2]));
  PetscCall(print_matrix("Pt A P after new entries", c[2]));

  for (int product = 0; product < PRODUCTS; ++product) PetscCall(MatDestroy(&c[product]));
  PetscCall(MatDestroy(&r));
  PetscCall(MatDestroy(&p));
  return MatDestroy(&a);
}

static PetscErrorCode gamg(void) {
  Mat a;
  Vec x, b;
  KSP solver;
  PC preconditioner;
  PetscCall(create_stencil(0, &a));
  PetscCall(MatCreateVecs(a, &x, &b));
  PetscCall(fill(b, 7));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
  PetscCall(KSPSetType(solver, KSPCG));
  PetscCall(KSPSetTolerances(solver, 1e-10, PETSC_DEFAULT, PETSC_DEFAULT, 50));
  PetscCall(KSPSetErrorIfNotConverged(solver, PETSC_TRUE));
  PetscCall(KSPGetPC(solver, &preconditioner));
  PetscCall(PCSetType(preconditioner, PCGAMG));
  PetscCall(PCGAMGSetReuseInterpolation(preconditioner, PETSC_TRUE));
  PetscCall(KSPSetFromOptions(solver));
  const char* names[] = {"approximate solve", "approximate solve with new values", "approximate third solve"};
  for (int solve = 0; solve < 3; ++solve) {
    PetscInt iterations;
    PetscCall(KSPSetOperators(solver, a, a));
    PetscCall(KSPSolve(solver, b, x));
    PetscCall(KSPGetIterationNumber(solver, &iterations));
    PetscCall(print(names[solve], "iterations", iterations));
    PetscCall(print_vector(names[solve], "solution", x));
    PetscCall(add_entries(a, 1, 0, 1, 0.125));
  }
  PetscCall(KSPDestroy(&solver));
  PetscCall(VecDestroy(&x));
  PetscCall(VecDestroy(&b));
  return MatDestroy(&a);
}

// f = a x + x^2, element by element.
static PetscErrorCode function(void* solver, Vec x, Vec f, void* a) {
  (void)solver;
  PetscCall(VecPointwiseMult(f, x, x));
  return MatMultAdd(a, x, f, f);
}

static PetscErrorCode jacobian(void) {
  Mat a, differences;
  Vec x;
  MatColoring method;
  ISColoring coloring;
  MatFDColoring plan;
  PetscReal error;
  PetscCall(create_stencil(0.25, &a));
  PetscCall(add_entries(a, 37, 5, 1, 0.5));
  PetscCall(MatDuplicate(a, MAT_DO_NOT_COPY_VALUES, &differences));
  PetscCall(MatCreateVecs(a, &x, NULL));
  PetscCall(fill(x, 7));
  PetscCall(MatColoringCreate(a, &method));
  PetscCall(MatColoringSetFromOptions(method));
  PetscCall(MatColoringApply(method, &coloring));
  PetscCall(MatFDColoringCreate(differences, coloring, &plan));
  PetscCall(MatFDColoringSetFunction(plan, (PetscErrorCode(*)(void))function, a));
  PetscCall(MatFDColoringSetUp(differences, coloring, plan));
  PetscCall(MatFDColoringApply(differences, plan, x, NULL));
  PetscCall(print_matrix("approximate Jacobian", differences));

  PetscCall(VecScale(x, 2));
  PetscCall(MatDiagonalSet(a, x, ADD_VALUES));
  PetscCall(MatAXPY(differences, -1, a, SAME_NONZERO_PATTERN));
  PetscCall(MatNorm(differences, NORM_INFINITY, &error));
  PetscCheck(error < 1e-4, PETSC_COMM_WORLD, PETSC_ERR_PLIB, "the Jacobian is off by %g", (double)error);
  PetscCall(MatFDColoringDestroy(&plan));
  PetscCall(ISColoringDestroy(&coloring));
  PetscCall(MatColoringDestroy(&method));
  PetscCall(VecDestroy(&x));
  PetscCall(MatDestroy(&differences));
  return MatDestroy(&a);
}

// A vector that marks one color gives 6 at each of its rows, unless a neighbour has that color too.
static PetscErrorCode neighbours_differ(void) {
  Mat a;
  Vec marks, sums;
  MatColoring method;
  ISColoring coloring;
  PetscInt rows, count;
  const ISColoringValue* colors;
  PetscCall(create_stencil(0, &a));
  PetscCall(MatCreateVecs(a, &marks, &sums));
  PetscCall(MatColoringCreate(a, &method));
  PetscCall(MatColoringSetType(method, MATCOLORINGGREEDY));
  PetscCall(MatColoringSetDistance(method, 1));
  PetscCall(MatColoringSetFromOptions(method));
  PetscCall(MatColoringApply(method, &coloring));
  PetscCall(ISColoringGetColors(coloring, &rows, &count, &colors));
  PetscScalar total = 0;
  for (PetscInt color = 0; color < count; ++color) {
    PetscScalar *items, dot;
    PetscCall(VecGetArray(marks, &items));
    for (PetscInt i = 0; i < rows; ++i) items[i] = colors[i] == color;
    PetscCall(VecRestoreArray(marks, &items));
    PetscCall(MatMult(a, marks, sums));
    PetscCall(VecDot(marks, sums, &dot));
    total += dot;
  }
  PetscCheck(total == 6 * SIZE, PETSC_COMM_WORLD, PETSC_ERR_PLIB, "neighbours share a color");
  PetscCall(ISColoringDestroy(&coloring));
  PetscCall(MatColoringDestroy(&method));
  PetscCall(VecDestroy(&marks));
  PetscCall(VecDestroy(&sums));
  return MatDestroy(&a);
}

static PetscErrorCode in_stage(const char* name, PetscErrorCode (*work)(void)) {
  PetscLogStage stage;
  PetscCall(PetscLogStageRegister(name, &stage));
  PetscCall(PetscLogStagePush(stage));
  PetscCall(work());
  return PetscLogStagePop();
}

int main(int argc, char** argv) {
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
  PetscCall(PetscOptionsGetBool(NULL, NULL, "-reuse_with_new_entries", &reuse_with_new_entries, NULL));
  PetscCall(PetscOptionsGetBool(NULL, NULL, "-reuse_with_another_matrix", &reuse_with_another_matrix, NULL));
  PetscCall(in_stage("changes", changing_matrix));
  PetscCall(in_stage("products", matrix_products));
  PetscCall(in_stage("gamg", gamg));
  PetscCall(in_stage("jacobian", jacobian));
  PetscCall(in_stage("neighbours", neighbours_differ));
  return PetscFinalize();
}
