target_sources(riffle_tests PRIVATE spmv_test.cpp)
