if(Kokkos_ENABLE_CUDA OR TARGET riffle_emulator)
  target_sources(riffle_tests PRIVATE every_kernel_test.cpp)
endif()
