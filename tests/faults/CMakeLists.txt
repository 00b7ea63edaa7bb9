target_sources(riffle_tests PRIVATE allocation_test.cpp concurrency_test.cpp differential_test.cpp
                                    everyday_calls.cpp failing_heap.cpp kernel_calls.cpp widest_test.cpp)
if(Kokkos_ENABLE_CUDA)
  target_sources(riffle_tests PRIVATE failing_device.cpp)
endif()
