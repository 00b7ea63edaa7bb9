target_sources(riffle_tests PRIVATE csr_test.cpp)
