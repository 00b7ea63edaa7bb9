cmake_minimum_required(VERSION 3.25)
project(UsesRiffleWithEigen LANGUAGES CXX)
enable_testing()
find_package(Riffle REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

add_executable(with_eigen with_eigen.cpp)
target_link_libraries(with_eigen PRIVATE Riffle::riffle Eigen3::Eigen)
add_test(NAME with_eigen COMMAND with_eigen)
