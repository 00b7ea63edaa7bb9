target_sources(riffle_tests PRIVATE dense_test.cpp)
