target_sources(riffle_tests PRIVATE sddmm_test.cpp)
