target_sources(riffle_tests PRIVATE row_dots_test.cpp)
