target_sources(riffle_tests PRIVATE jacobian_test.cpp)
