// A GPU code with a distributed matrix hands Riffle each rank's two blocks, and PETSc exchanges the ghosts.
// This PETSc keeps its data on the host, so the blocks are copied to the device once; a code that has them
// there already wraps its own pointers. Without a GPU, "the device" is the host.
#include <petscmat.h>

#include <riffle/spmv_plan.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Vector = Kokkos::View<PetscScalar*, Exec>;

template <class T>
Kokkos::View<T*, Exec> to_device(const Exec& exec, const T* host, PetscInt size) {
  const Kokkos::View<T*, Exec> device(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "copy"), size);
  Kokkos::deep_copy(device, Kokkos::View<const T*, Kokkos::HostSpace>(host, size));
  return device;
}

void check(PetscErrorCode code) { PetscCallAbort(PETSC_COMM_WORLD, code); }

Vector to_device(const Exec& exec, Vec x) {
  PetscInt size = 0;
  const PetscScalar* items = nullptr;
  check(VecGetLocalSize(x, &size));
  check(VecGetArrayRead(x, &items));
  const Vector device = to_device(exec, items, size);
  check(VecRestoreArrayRead(x, &items));
  return device;
}

auto plan_block(const Exec& exec, Mat block) {
  PetscInt rows = 0, cols = 0;
  const PetscInt *offsets = nullptr, *columns = nullptr;
  PetscScalar* values = nullptr;
  check(MatGetSize(block, &rows, &cols));
  check(MatSeqAIJGetCSRAndMemType(block, &offsets, &columns, &values, nullptr));
  const PetscInt nnz = offsets[rows];
  return riffle::spmv_plan(exec,
                           riffle::csr_matrix(exec, rows, cols, to_device(exec, offsets, rows + 1),
                                              to_device(exec, columns, nnz), to_device(exec, values, nnz)));
}

// y = a x, as own_block x + ghost_block ghosts.
void multiply(const Exec& exec, Mat a, Vec x, Vec y) {
  Mat own_block, ghost_block;
  const PetscInt* ghost_columns = nullptr;
  PetscInt rows = 0, ghost_count = 0;
  check(MatMPIAIJGetSeqAIJ(a, &own_block, &ghost_block, &ghost_columns));
  check(MatGetSize(ghost_block, &rows, &ghost_count));
  auto times_own = plan_block(exec, own_block);
  auto times_ghosts = plan_block(exec, ghost_block);

  IS wanted;
  Vec ghosts;
  VecScatter exchange;
  check(ISCreateGeneral(PETSC_COMM_SELF, ghost_count, ghost_columns, PETSC_USE_POINTER, &wanted));
  check(VecCreateSeq(PETSC_COMM_SELF, ghost_count, &ghosts));
  check(VecScatterCreate(x, wanted, ghosts, nullptr, &exchange));

  // A solver would keep all of the above, and repeat this. The first product overlaps the exchange.
  const Vector own = to_device(exec, x);
  const Vector product("product", rows);
  check(VecScatterBegin(exchange, x, ghosts, INSERT_VALUES, SCATTER_FORWARD));
  times_own.run(exec, own, product);
  check(VecScatterEnd(exchange, x, ghosts, INSERT_VALUES, SCATTER_FORWARD));
  const Vector received = to_device(exec, ghosts);
  times_ghosts.run(exec, received, product, {.beta = 1});

  PetscScalar* result = nullptr;
  check(VecGetArrayWrite(y, &result));
  Kokkos::deep_copy(Kokkos::View<PetscScalar*, Kokkos::HostSpace>(result, rows), product);
  check(VecRestoreArrayWrite(y, &result));
  check(VecScatterDestroy(&exchange));
  check(VecDestroy(&ghosts));
  check(ISDestroy(&wanted));
}

int main(int argc, char** argv) {
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  const PetscInt size = 1000;
  PetscInt first = 0, last = 0;
  Mat a;
  Vec x, y, expected;
  PetscCall(MatCreate(PETSC_COMM_WORLD, &a));
  PetscCall(MatSetSizes(a, PETSC_DECIDE, PETSC_DECIDE, size, size));
  PetscCall(MatSetType(a, MATMPIAIJ));
  PetscCall(MatSetUp(a));
  PetscCall(MatCreateVecs(a, &x, &y));
  PetscCall(MatGetOwnershipRange(a, &first, &last));
  for (PetscInt row = first; row < last; ++row) {
    PetscCall(MatSetValue(a, row, row, 2, ADD_VALUES));
    PetscCall(MatSetValue(a, row, (7 * row + 1) % size, -1, ADD_VALUES));
    PetscCall(VecSetValue(x, row, row, INSERT_VALUES));
  }
  PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
  PetscCall(VecAssemblyBegin(x));
  PetscCall(VecAssemblyEnd(x));
  {
    // Gives each rank of a node a GPU of its own.
    const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_map_device_id_by("mpi_rank"));
    multiply(Exec(), a, x, y);
  }

  PetscBool same = PETSC_FALSE;
  PetscCall(VecDuplicate(y, &expected));
  PetscCall(MatMult(a, x, expected));
  PetscCall(VecEqual(y, expected, &same));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "The product %s PETSc's\n", same ? "equals" : "differs from"));
  for (Vec* vector : {&x, &y, &expected}) PetscCall(VecDestroy(vector));
  PetscCall(MatDestroy(&a));
  PetscCall(PetscFinalize());
  return same ? 0 : 1;
}
