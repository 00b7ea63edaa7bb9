target_sources(riffle_tests PRIVATE spmm_test.cpp)
