# What the ways into Riffle cost. A project of its own, against an installed Riffle.
cmake_minimum_required(VERSION 3.25)
project(RiffleBindingTimes LANGUAGES C CXX Fortran)
find_package(Riffle REQUIRED COMPONENTS c fortran)

add_executable(call_overhead call_overhead.cpp call_overhead.f90)
target_link_libraries(call_overhead PRIVATE Riffle::fortran Riffle::c Riffle::riffle)

find_package(PkgConfig)
pkg_check_modules(PETSc IMPORTED_TARGET PETSc)
find_package(MPI COMPONENTS C)
if(PETSc_FOUND AND MPI_C_FOUND)
  add_executable(petsc_times petsc_times.c)
  target_link_libraries(petsc_times PRIVATE PkgConfig::PETSc MPI::MPI_C)
endif()

find_package(KokkosKernels QUIET)
if(KokkosKernels_FOUND)
  find_package(TBB QUIET)
  add_executable(multigrid_set_up multigrid_set_up.cpp)
  target_link_libraries(multigrid_set_up PRIVATE Riffle::riffle Kokkos::kokkoskernels $<TARGET_NAME_IF_EXISTS:TBB::tbb>)
endif()
