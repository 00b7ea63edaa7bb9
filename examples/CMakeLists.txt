add_executable(quick_start quick_start.cpp)
target_link_libraries(quick_start PRIVATE Riffle::riffle)
add_test(NAME "example: quick start" COMMAND quick_start)
set_tests_properties("example: quick start" PROPERTIES PASS_REGULAR_EXPRESSION "4994 entries, y . y = 10\n")

add_executable(one_hot_regression one_hot_regression.cpp)
target_link_libraries(one_hot_regression PRIVATE Riffle::riffle)
target_compile_options(one_hot_regression PRIVATE -O1)
add_test(NAME "example: one-hot regression" COMMAND one_hot_regression)
set_tests_properties("example: one-hot regression" PROPERTIES PASS_REGULAR_EXPRESSION
                                                              "800 GB if dense.*accuracy (99|100)\\.")
