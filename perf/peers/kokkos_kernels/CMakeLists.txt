riffle_add_peer(
  kokkos_kernels
  SOURCES product.cpp sort.cpp add.cpp spmv.cpp color.cpp group.cpp spmm.cpp peer.cpp
  LIBRARIES Kokkos::kokkoskernels)
if(Kokkos_ENABLE_CUDA)
  target_link_options(kokkos_kernels PRIVATE LINKER:--wrap=cudaMalloc LINKER:--wrap=cudaFree)
endif()
