target_sources(riffle_tests PRIVATE merge_test.cpp)
