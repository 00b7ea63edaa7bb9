target_sources(riffle_tests PRIVATE transpose_test.cpp)
