if(NOT TARGET riffle_io)
  return()
endif()
find_package(LibArchive REQUIRED)

add_executable(riffle_io_tests generators_test.cpp matrix_market_test.cpp)
target_link_libraries(riffle_io_tests PRIVATE riffle_io LibArchive::LibArchive Catch2::Catch2WithMain)
target_compile_definitions(riffle_io_tests PRIVATE RIFFLE_DATA_DIR="${PROJECT_SOURCE_DIR}/../shared/data")
# The tests' own code needs no speed, and optimising it would triple its build.
target_compile_options(riffle_io_tests PRIVATE -O0)
riffle_enable_warnings(riffle_io_tests)
riffle_host_only(riffle_io_tests)
catch_discover_tests(riffle_io_tests TEST_PREFIX "io: ")
