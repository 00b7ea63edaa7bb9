add_test(
  NAME "setup: a missing dependency switches off only its part"
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBINARY=${CMAKE_CURRENT_BINARY_DIR}/build
          -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DKokkos_DIR=${Kokkos_DIR}
          -DCatch2_DIR=${Catch2_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/missing_dependencies.cmake)
