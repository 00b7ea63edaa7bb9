target_sources(riffle_tests PRIVATE color_test.cpp)
