cmake_minimum_required(VERSION 3.25)
project(UsesInstalledRiffle LANGUAGES CXX)
enable_testing()

foreach(request IN ITEMS "0.99" "99" "COMPONENTS;no_such_part")
  find_package(Riffle ${request} QUIET)
  if(Riffle_FOUND)
    message(FATAL_ERROR "find_package(Riffle ${request}) should have failed")
  endif()
endforeach()
find_package(Riffle 0.1 REQUIRED) # A program written for an earlier release
find_package(Riffle ${VERSION} REQUIRED COMPONENTS kernels)

add_executable(square square.cpp)
target_link_libraries(square PRIVATE Riffle::riffle)
add_test(NAME square COMMAND square)

add_executable(own_order own_order.cpp)
target_link_libraries(own_order PRIVATE Riffle::kernels)
add_test(NAME own_order COMMAND own_order)
