target_sources(riffle_tests PRIVATE add_test.cpp)
