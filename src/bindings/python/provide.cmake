# For `pip install`: if there is no Kokkos, gets one and the command's dependencies as scripts/riffle does.
if(Kokkos_ROOT OR DEFINED ENV{Kokkos_ROOT})
  return()
endif()
find_package(Kokkos 4.7 QUIET)
if(NOT Kokkos_FOUND)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env RIFFLE_BUILD_DIR=${PROJECT_BINARY_DIR}
                          bash -c "source scripts/setup.sh && need_command_packages"
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)
  set(Kokkos_ROOT ${PROJECT_BINARY_DIR}/deps/kokkos)
endif()
