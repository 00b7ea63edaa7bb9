# Compiles each operation's sources once for each backend.

# Warnings for the project's own targets.
function(riffle_enable_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
endfunction()

# Creates the object library riffle_<name>. The include directories that follow the name hold the
# backend's backend.hpp and tuning/.
function(riffle_add_backend name)
  add_library(riffle_${name} OBJECT)
  target_include_directories(riffle_${name} PRIVATE ${ARGN} ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(riffle_${name} PRIVATE riffle_headers)
  set_target_properties(riffle_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # The same bits everywhere, whatever CMAKE_CXX_FLAGS holds: no fused or reordered arithmetic.
  target_compile_options(riffle_${name} PRIVATE -fno-fast-math -ffp-contract=off)
  riffle_enable_warnings(riffle_${name})
  set_property(GLOBAL APPEND PROPERTY RIFFLE_BACKEND_TARGETS riffle_${name})
endfunction()

# Keeps a target that does not include Kokkos away from the device compiler.
function(riffle_host_only target)
  if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${target} PRIVATE --host-only)
  endif()
endfunction()

# Adds files of instantiations to every backend.
function(riffle_add_kernels)
  get_property(backends GLOBAL PROPERTY RIFFLE_BACKEND_TARGETS)
  foreach(backend IN LISTS backends)
    target_sources(${backend} PRIVATE ${ARGN})
  endforeach()
endfunction()
