target_sources(riffle_tests PRIVATE spmv_test.cpp transposed_test.cpp)
