target_sources(riffle_tests PRIVATE forms_test.cpp shapes_test.cpp)
