# A project of its own, against an installed Riffle. Riffle's build also offers each program as a target.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET Riffle::riffle)
  project(RiffleExamples LANGUAGES CXX)
  enable_testing()
  find_package(Riffle REQUIRED)
endif()
find_package(TBB 2021 CONFIG QUIET)

# add_example(NAME OUTPUT [LIBRARY...] [LAUNCHER WORD...]): the test passes if NAME.cpp prints OUTPUT.
function(add_example name output)
  cmake_parse_arguments(PARSE_ARGV 2 example "" "" LAUNCHER)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE Riffle::riffle ${example_UNPARSED_ARGUMENTS})
  if(PROJECT_NAME STREQUAL "RiffleExamples")
    add_test(NAME ${name} COMMAND ${example_LAUNCHER} $<TARGET_FILE:${name}>)
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
  endif()
endfunction()

add_example(quick_start "4994 entries, y . y = 10\n")
add_example(one_hot_regression "800 GB if dense.*accuracy (99|100)[.]")

add_example(multigrid "same bits on every backend" $<TARGET_NAME_IF_EXISTS:TBB::tbb>)
# Riffle's bits do not depend on a program's flags, but those of the program's own loops do.
target_compile_options(multigrid PRIVATE -ffp-contract=off)
if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  target_compile_options(multigrid PRIVATE --fmad=false)
endif()

if(RIFFLE_HAS_TBB OR Riffle_HAS_TBB)
  add_example(tbb_application "30000 60000 90000 120000 pairs" TBB::tbb)
endif()
if(Kokkos_ENABLE_CUDA)
  add_example(cuda_stream "F.11. = 89\n")
endif()

if(TARGET Riffle::petsc) # This Riffle has PETSc's types.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(PETSc REQUIRED IMPORTED_TARGET PETSc)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_example(petsc_blocks "The product equals PETSc's" PkgConfig::PETSc MPI::MPI_CXX
              LAUNCHER ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2)
endif()
