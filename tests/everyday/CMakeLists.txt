target_sources(riffle_tests PRIVATE arithmetic_test.cpp structure_test.cpp cpu_paths_test.cpp custom_test.cpp)
target_link_libraries(riffle_tests PRIVATE Riffle::kernels)
