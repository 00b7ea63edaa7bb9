if(NOT TARGET riffle_io)
  return()
endif()

# Starting Kokkos and choosing a backend, which the comparison harness shares.
add_library(riffle_cli_backend STATIC backend.cpp)
target_link_libraries(riffle_cli_backend PUBLIC riffle riffle_io $<TARGET_NAME_IF_EXISTS:TBB::tbb>)
riffle_enable_warnings(riffle_cli_backend)
