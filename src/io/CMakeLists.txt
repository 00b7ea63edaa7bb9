# Matrices on the host: generators and Matrix Market files. Free of Kokkos, so quick to compile.
find_package(Threads REQUIRED)
find_package(FastFloat QUIET)
find_package(LibArchive QUIET)
foreach(package IN ITEMS FastFloat LibArchive)
  if(NOT ${package}_FOUND)
    message(STATUS "Riffle: ${package} was not found, so the command is off")
    return()
  endif()
endforeach()

add_library(riffle_io STATIC
  buffer.cpp generators.cpp input_file.cpp line_scanner.cpp load.cpp matrix_market_header.cpp
  matrix_market_reader.cpp matrix_market_writer.cpp output_file.cpp parallel.cpp triplets.cpp)
target_compile_features(riffle_io PUBLIC cxx_std_20)
target_include_directories(riffle_io PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/..")
target_link_libraries(riffle_io PRIVATE FastFloat::fast_float LibArchive::LibArchive Threads::Threads)
riffle_enable_warnings(riffle_io)
riffle_host_only(riffle_io)
