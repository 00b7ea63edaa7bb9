// Times a plain PETSc program, to be run with and without the plug-in's options. Each figure is the best of
// several rounds, on the slowest rank, in milliseconds of the thread's CPU time.
//
// options: -edge N, -stencil 7|27, -unknowns N (at each grid point), -rounds N, -wall (elapsed time instead)
#include <petscdmda.h>
#include <petscksp.h>
#include <time.h>

static PetscInt rounds = 7;
static PetscBool wall = PETSC_FALSE;

static double now(void) {
  struct timespec time;
  clock_gettime(wall ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e3 * time.tv_sec + 1e-6 * time.tv_nsec;
}

// `prepare` is not timed.
#define TIME(name, calls, prepare, call)                                                          \
  do {                                                                                            \
    double best = 1e18;                                                                           \
    for (PetscInt round = 0; round < rounds; ++round) {                                           \
      PetscCall(prepare);                                                                         \
      PetscCallMPI(MPI_Barrier(PETSC_COMM_WORLD));                                                \
      double time = -now();                                                                       \
      for (int repeat = 0; repeat < (calls); ++repeat) PetscCall(call);                           \
      time = (time + now()) / (calls);                                                            \
      PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, PETSC_COMM_WORLD)); \
      best = PetscMin(best, time);                                                                \
    }                                                                                             \
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%-20s %9.3f\n", name, best));                        \
  } while (0)

// -1 at every entry of the grid's pattern but the diagonal, which barely dominates.
static PetscErrorCode create_matrix(Mat* a) {
  PetscInt edge = 40, stencil = 7, unknowns = 1;
  DM grid;
  Vec ones, sums;
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-edge", &edge, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-stencil", &stencil, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-unknowns", &unknowns, NULL));
  PetscCall(DMDACreate3d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE,
                         stencil == 7 ? DMDA_STENCIL_STAR : DMDA_STENCIL_BOX, edge, edge, edge, PETSC_DECIDE,
                         PETSC_DECIDE, PETSC_DECIDE, unknowns, 1, NULL, NULL, NULL, &grid));
  PetscCall(DMSetUp(grid));
  PetscCall(DMCreateMatrix(grid, a));
  PetscMPIInt ranks;
  Mat blocks[2] = {*a, NULL};
  PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
  if (ranks > 1) PetscCall(MatMPIAIJGetSeqAIJ(*a, &blocks[0], &blocks[1], NULL));
  for (int block = 0; block < 2 && blocks[block] != NULL; ++block) {
    MatInfo info;
    PetscScalar* values;
    PetscCall(MatGetInfo(blocks[block], MAT_LOCAL, &info));
    PetscCall(MatSeqAIJGetArray(blocks[block], &values));
    for (PetscInt entry = 0; entry < info.nz_used; ++entry) values[entry] = -1;
    PetscCall(MatSeqAIJRestoreArray(blocks[block], &values));
  }
  PetscCall(MatCreateVecs(*a, &ones, &sums));
  PetscCall(VecSet(ones, -1.001));
  PetscCall(MatMult(*a, ones, sums));
  PetscCall(MatDiagonalSet(*a, sums, ADD_VALUES));
  PetscCall(VecDestroy(&ones));
  PetscCall(VecDestroy(&sums));
  return DMDestroy(&grid);
}

static PetscErrorCode new_solver(Mat a, KSP* solver) {
  PC gamg;
  PetscCall(KSPDestroy(solver));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, solver));
  PetscCall(KSPSetType(*solver, KSPCG));
  PetscCall(KSPSetOperators(*solver, a, a));
  PetscCall(KSPSetErrorIfNotConverged(*solver, PETSC_TRUE));
  PetscCall(KSPGetPC(*solver, &gamg));
  PetscCall(PCSetType(gamg, PCGAMG));
  return KSPSetFromOptions(*solver);
}

int main(int argc, char** argv) {
  Mat a, p, c = NULL;
  Vec x, y, coarse;
  KSP solver = NULL;
  PC gamg;
  PetscInt levels;
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-rounds", &rounds, NULL));
  PetscCall(PetscOptionsGetBool(NULL, NULL, "-wall", &wall, NULL));
  PetscCall(create_matrix(&a));
  PetscCall(MatCreateVecs(a, &x, &y));
  PetscCall(VecSetRandom(x, NULL));
  TIME("GAMG set-up", 1, new_solver(a, &solver), KSPSetUp(solver));
  TIME("GAMG solve", 1, 0, KSPSolve(solver, x, y));
  TIME("MatMult", 20, 0, MatMult(a, x, y));

  // P is GAMG's finest prolongator.
  PetscCall(KSPGetPC(solver, &gamg));
  PetscCall(PCMGGetLevels(gamg, &levels));
  PetscCall(PCMGGetInterpolation(gamg, levels - 1, &p));
  PetscCall(MatCreateVecs(p, &coarse, NULL));
  TIME("MatMultTranspose", 20, 0, MatMultTranspose(p, x, coarse));
  TIME("MatMatMult", 1, MatDestroy(&c), MatMatMult(a, a, MAT_INITIAL_MATRIX, PETSC_DEFAULT, &c));
  TIME("MatMatMult, reused", 1, 0, MatMatMult(a, a, MAT_REUSE_MATRIX, PETSC_DEFAULT, &c));
  TIME("MatPtAP", 1, MatDestroy(&c), MatPtAP(a, p, MAT_INITIAL_MATRIX, PETSC_DEFAULT, &c));
  TIME("MatPtAP, reused", 1, 0, MatPtAP(a, p, MAT_REUSE_MATRIX, PETSC_DEFAULT, &c));

  PetscCall(MatDestroy(&c));
  PetscCall(KSPDestroy(&solver));
  PetscCall(VecDestroy(&coarse));
  PetscCall(VecDestroy(&x));
  PetscCall(VecDestroy(&y));
  PetscCall(MatDestroy(&a));
  return PetscFinalize();
}
