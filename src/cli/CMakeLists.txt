if(NOT TARGET riffle_io)
  return()
endif()

# Starting Kokkos and choosing a backend, which the comparison harness shares.
add_library(riffle_cli_backend STATIC backend.cpp)
target_link_libraries(riffle_cli_backend PUBLIC riffle riffle_io $<TARGET_NAME_IF_EXISTS:TBB::tbb>)
riffle_enable_warnings(riffle_cli_backend)

foreach(package IN ITEMS CLI11 nlohmann_json)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    message(STATUS "Riffle: ${package} was not found, so the command is off")
    return()
  endif()
endforeach()

# A target of its own keeps CLI11 and JSON away from Kokkos's flags, and so from the device compiler.
add_library(riffle_cli_text OBJECT cli.cpp commands.cpp diff.cpp info.cpp matrix_names.cpp saved_run.cpp)
target_link_libraries(riffle_cli_text PRIVATE riffle_headers riffle_io CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(cli.cpp diff.cpp saved_run.cpp PROPERTIES COMPILE_OPTIONS -O0) # These need no speed.
riffle_enable_warnings(riffle_cli_text)
riffle_host_only(riffle_cli_text)

add_library(riffle_cli STATIC operations.cpp $<TARGET_OBJECTS:riffle_cli_text>)
target_link_libraries(riffle_cli PUBLIC riffle_cli_backend riffle_compare)
riffle_enable_warnings(riffle_cli)

add_executable(riffle_command main.cpp)
target_link_libraries(riffle_command PRIVATE riffle_cli)
set_target_properties(riffle_command PROPERTIES OUTPUT_NAME riffle RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
