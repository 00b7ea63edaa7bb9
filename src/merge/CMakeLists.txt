riffle_add_kernels(instantiate.cpp)

# For <riffle/custom_merge.hpp>, which compiles the kernels in the caller's own files.
add_library(riffle_kernels INTERFACE)
add_library(Riffle::kernels ALIAS riffle_kernels)
set_target_properties(riffle_kernels PROPERTIES EXPORT_NAME kernels)
target_include_directories(riffle_kernels INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_link_libraries(riffle_kernels INTERFACE riffle)
if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  # The CPU's kernels call host functions from functions that are marked for both sides.
  target_compile_options(riffle_kernels INTERFACE --expt-relaxed-constexpr "SHELL:-Xcudafe --diag_suppress=20011"
                                                  "SHELL:-Xcudafe --diag_suppress=20014")
endif()
