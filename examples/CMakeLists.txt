add_executable(quick_start quick_start.cpp)
target_link_libraries(quick_start PRIVATE Riffle::riffle)
add_test(NAME "example: quick start" COMMAND quick_start)
set_tests_properties("example: quick start" PROPERTIES PASS_REGULAR_EXPRESSION "4994 entries, y . y = 10\n")
