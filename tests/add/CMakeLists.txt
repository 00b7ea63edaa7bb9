target_sources(riffle_tests PRIVATE add_test.cpp overflow_test.cpp)
target_link_libraries(riffle_tests PRIVATE Riffle::kernels)
