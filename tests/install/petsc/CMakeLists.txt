cmake_minimum_required(VERSION 3.25)
project(UsesPetsc LANGUAGES C)
enable_testing()
find_package(PkgConfig REQUIRED)
pkg_check_modules(PETSc REQUIRED IMPORTED_TARGET PETSc)
find_package(MPI REQUIRED COMPONENTS C)
find_package(Riffle REQUIRED COMPONENTS petsc) # Only to learn where the plug-in is

add_executable(program program.c sleep_when_idle.c)
set_target_properties(program PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(program PRIVATE PkgConfig::PETSc MPI::MPI_C)
foreach(ranks IN ITEMS 1 2 4)
  add_test(NAME "${ranks} ranks"
           COMMAND ${PYTHON} ${PROJECT_SOURCE_DIR}/against_plain_aij.py $<TARGET_FILE:Riffle::petsc>
                   ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:program>)
endforeach()
