target_sources(riffle_tests PRIVATE contracts_test.cpp pool_test.cpp)
if(RIFFLE_HAS_TBB)
  target_sources(riffle_tests PRIVATE tbb_test.cpp)
endif()
