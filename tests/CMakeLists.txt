include(Catch)

# One executable for the library's tests. Each folder adds its files with target_sources.
add_executable(riffle_tests support/main.cpp)
target_include_directories(riffle_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(riffle_tests PRIVATE riffle Catch2::Catch2 $<TARGET_NAME_IF_EXISTS:riffle_emulator>
                                           $<TARGET_NAME_IF_EXISTS:TBB::tbb>)
target_compile_definitions(riffle_tests PRIVATE RIFFLE_HAS_EMULATOR=$<TARGET_EXISTS:riffle_emulator>)
# The reference must round as the kernels do. Light optimisation keeps the build short; nvcc has no -Og.
target_compile_options(riffle_tests PRIVATE -ffp-contract=off $<IF:$<BOOL:${Kokkos_ENABLE_CUDA}>,-O1,-Og>)
riffle_enable_warnings(riffle_tests)
if(NOT Kokkos_ENABLE_CUDA)
  target_precompile_headers(riffle_tests PRIVATE support/support.hpp)
elseif(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  # nvcc warns of every generic lambda whose template parameters are given explicitly.
  target_compile_options(riffle_tests PRIVATE "SHELL:-Xcudafe --diag_suppress=445")
endif()

foreach(operation IN LISTS riffle_operations)
  add_subdirectory(${operation})
endforeach()
if(NOT RIFFLE_OPERATIONS)
  add_subdirectory(backends)
  add_subdirectory(faults)
  add_subdirectory(gpu)
  add_subdirectory(setup)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples EXCLUDE_FROM_ALL) # install/ builds and runs them.
endif()
if(RIFFLE_BUILD_CLI)
  add_subdirectory(io)
  add_subdirectory(compare)
  add_subdirectory(cli)
  add_subdirectory(fuzz)
endif()
if(RIFFLE_BUILD_PYTHON)
  add_subdirectory(python)
endif()
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(Python3_FOUND AND NOT RIFFLE_OPERATIONS)
  add_subdirectory(docs)
  add_subdirectory(layers)
endif()

# Seven threads often share fewer cores, where spinning would only delay the others.
catch_discover_tests(riffle_tests PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
if(Kokkos_ENABLE_CUDA)
  add_test(NAME gpu COMMAND riffle_tests --gpu)
  set_tests_properties(gpu PROPERTIES LABELS gpu)
endif()
