target_sources(riffle_tests PRIVATE canonical_test.cpp)
