cmake_minimum_required(VERSION 3.25)
project(UsesRiffleWithKokkosKernels LANGUAGES CXX)
enable_testing()
find_package(Riffle REQUIRED)
find_package(KokkosKernels REQUIRED)

add_executable(with_kokkos_kernels with_kokkos_kernels.cpp)
target_link_libraries(with_kokkos_kernels PRIVATE Riffle::riffle Kokkos::kokkoskernels)
add_test(NAME with_kokkos_kernels COMMAND with_kokkos_kernels)
