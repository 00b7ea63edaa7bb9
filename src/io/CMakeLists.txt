# Matrices on the host: generators and Matrix Market files. Free of Kokkos, so quick to compile.
find_package(Threads REQUIRED)

add_library(riffle_io STATIC buffer.cpp generators.cpp parallel.cpp triplets.cpp)
target_compile_features(riffle_io PUBLIC cxx_std_20)
target_include_directories(riffle_io PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/..")
target_link_libraries(riffle_io PRIVATE Threads::Threads)
