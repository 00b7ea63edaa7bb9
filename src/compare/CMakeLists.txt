if(NOT TARGET riffle_io)
  return()
endif()
find_package(nlohmann_json QUIET)
if(NOT nlohmann_json_FOUND)
  message(STATUS "Riffle: nlohmann/json was not found, so the command is off")
  return()
endif()

# Everything that needs neither Kokkos nor Riffle: operands, timing, checks and output.
add_library(
  riffle_harness STATIC
  check.cpp
  contest.cpp
  derive.cpp
  host_memory.cpp
  inputs.cpp
  json.cpp
  machine.cpp
  operations.cpp
  outcome.cpp
  page/charts.cpp
  page/markup.cpp
  page/page.cpp
  portrait.cpp
  session.cpp
  table.cpp
  timing.cpp)
target_link_libraries(riffle_harness PUBLIC riffle_io PRIVATE nlohmann_json::nlohmann_json)
riffle_enable_warnings(riffle_harness)
riffle_host_only(riffle_harness)
# These need no speed, and optimising them triples their build. None may own a matrix: unoptimised code
# destroys an array one element at a time.
set_source_files_properties(json.cpp machine.cpp operations.cpp outcome.cpp page/charts.cpp page/markup.cpp
                            page/page.cpp table.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(riffle_compare STATIC backends.cpp)
target_link_libraries(riffle_compare PUBLIC riffle_harness PRIVATE riffle_cli_backend)
riffle_enable_warnings(riffle_compare)
if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  target_compile_options(riffle_compare PRIVATE --expt-relaxed-constexpr)
endif()
