if(TARGET riffle_io AND "everyday" IN_LIST riffle_operations)
  add_subdirectory(everyday)
endif()

if(NOT TARGET riffle_cli)
  message(STATUS "Riffle: the command is off, and so is the benchmark")
  return()
endif()
find_package(nlohmann_json REQUIRED)

# The peers are a project of their own, in peers/. This program loads them.
add_executable(riffle_bench bench.cpp journal.cpp)
set_target_properties(riffle_bench PROPERTIES OUTPUT_NAME riffle-bench RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(riffle_bench PRIVATE riffle_cli riffle_compare nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_options(riffle_bench PRIVATE -O0)
riffle_enable_warnings(riffle_bench)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/micro/CMakeLists.txt)
  add_subdirectory(micro)
endif()
