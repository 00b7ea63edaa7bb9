// What the parts of the PETSc plug-in share. It calls the compiled CPU kernels directly, with no Kokkos.
#pragma once

#include <petsc/private/matimpl.h>

#include <exception>
#include <riffle/backends/host/device.hpp>
#include <riffle/detail/csr_ref.hpp>
#include <type_traits>

namespace riffle::detail::petsc {

#if defined(PETSC_USE_COMPLEX)
using Value = Complex<PetscReal>;
#else
using Value = PetscReal;
#endif
using Index = std::conditional_t<sizeof(PetscInt) == 8, std::int64_t, std::int32_t>;
using Pattern = PatternRef<Index, Index>;
using Matrix = CsrRef<Value, Index, Index>;

/// The calling thread: PETSc programs run one rank on each core.
HostDevice device();

/// The rows of -log_view.
struct Events {
  PetscLogEvent mult, mult_transpose, copy_values, plan_product, product, ptap, color;
};
inline Events events;

/// Runs C++ that may throw, for a caller in C.
template <class Work>
PetscErrorCode guarded(const Work& work) {
  try {
    work();
  } catch (const std::bad_alloc& error) {
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_MEM, "%s", error.what());
  } catch (const std::exception& error) {
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_LIB, "%s", error.what());
  }
  return 0;
}

/// The same, counted and timed as an event.
template <class Work>
PetscErrorCode logged(PetscLogEvent event, const Work& work) {
  PetscCall(PetscLogEventBegin(event, 0, 0, 0, 0));
  PetscCall(guarded(work));
  PetscCall(PetscLogEventEnd(event, 0, 0, 0, 0));
  return 0;
}

template <class T>
PetscErrorCode destroy(void* object) {
  delete static_cast<T*>(object);
  return 0;
}

/// A sequential AIJ matrix's own arrays.
struct Operand {
  Matrix matrix{};
  std::uint64_t identity = 0;  ///< Changes whenever the pattern may have.
  PetscObjectState state = 0;  ///< Changes with the values too.
};
PetscErrorCode operand_of(Mat a, Operand& operand);

/// Makes a sequential AIJ matrix use Riffle.
PetscErrorCode adopt(Mat a);
/// Takes the product on if Riffle computes it, and otherwise leaves its symbolic phase unset.
PetscErrorCode choose_product(Mat c);
PetscErrorCode create_coloring(MatColoring coloring);

}  // namespace riffle::detail::petsc
