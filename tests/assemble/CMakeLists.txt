target_sources(riffle_tests PRIVATE assemble_test.cpp)
