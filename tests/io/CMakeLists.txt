add_executable(io_tests generators_test.cpp matrix_market_test.cpp)
target_link_libraries(io_tests PRIVATE riffle_io LibArchive::LibArchive Catch2::Catch2WithMain)
target_compile_definitions(io_tests PRIVATE RIFFLE_DATA_DIR="${RIFFLE_DATA_DIR}")
add_test(NAME io COMMAND io_tests)
