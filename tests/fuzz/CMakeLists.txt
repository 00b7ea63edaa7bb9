option(RIFFLE_BUILD_FUZZERS "Build libFuzzer programs for the reader and the C interface; needs Clang" OFF)
if(NOT TARGET riffle_io OR NOT TARGET riffle_c)
  return()
endif()
find_package(LibArchive REQUIRED)

add_executable(riffle_fuzz_tests c_interface_harness.cpp matrix_market_harness.cpp seeded_test.cpp)
target_link_libraries(riffle_fuzz_tests PRIVATE riffle_c riffle_io LibArchive::LibArchive Catch2::Catch2WithMain)
target_compile_options(riffle_fuzz_tests PRIVATE -O0)
riffle_enable_warnings(riffle_fuzz_tests)
riffle_host_only(riffle_fuzz_tests)
catch_discover_tests(riffle_fuzz_tests TEST_PREFIX "fuzz: " PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

if(NOT RIFFLE_BUILD_FUZZERS)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "RIFFLE_BUILD_FUZZERS needs Clang, but the compiler is ${CMAKE_CXX_COMPILER_ID}")
endif()

# Compiles the sources that follow the name again, with sanitizers. The linker takes only the rest from the
# libraries, so kernels that the harness never reaches cost no sanitized build.
function(riffle_add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(fuzz_${name} libfuzzer_entry.cpp ${name}_harness.cpp ${ARGN})
  target_compile_definitions(fuzz_${name} PRIVATE RIFFLE_HARNESS=try_${name})
  target_compile_options(fuzz_${name} PRIVATE ${sanitizers} -O1 -gline-tables-only)
  target_link_options(fuzz_${name} PRIVATE ${sanitizers})
endfunction()

find_package(FastFloat REQUIRED)
riffle_add_fuzzer(matrix_market src/io/input_file.cpp src/io/line_scanner.cpp src/io/matrix_market_header.cpp
                  src/io/matrix_market_reader.cpp src/io/triplets.cpp)
# With these checks, the empty loop that constructs each byte of a chunk stays, and takes most of the time.
target_compile_options(fuzz_matrix_market PRIVATE -O2 -fno-sanitize=null,pointer-overflow)
target_link_libraries(fuzz_matrix_market PRIVATE riffle_io FastFloat::fast_float LibArchive::LibArchive)

riffle_add_fuzzer(c_interface src/bindings/c/context.cpp src/bindings/c/matrices.cpp src/bindings/c/segments.cpp
                  src/bindings/c/sparse_results.cpp src/assemble/instantiate.cpp src/canonical/instantiate.cpp
                  src/csr/instantiate.cpp src/merge/instantiate.cpp src/transpose/instantiate.cpp)
target_include_directories(fuzz_c_interface PRIVATE $<TARGET_PROPERTY:riffle_host,INCLUDE_DIRECTORIES>)
target_compile_options(fuzz_c_interface PRIVATE $<TARGET_PROPERTY:riffle_host,COMPILE_OPTIONS>)
target_link_libraries(fuzz_c_interface PRIVATE riffle)
