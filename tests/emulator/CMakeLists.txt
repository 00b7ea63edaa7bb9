find_package(Boost CONFIG QUIET COMPONENTS context)
if(NOT TARGET Boost::context)
  message(STATUS "Riffle: Boost.Context was not found, so the tests run without the GPU emulator")
  return()
endif()

riffle_add_backend(emulator ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/backends/cuda ${PROJECT_SOURCE_DIR}/tests)
riffle_host_only(riffle_emulator)
target_sources(riffle_emulator PRIVATE fibers.cpp)
target_link_libraries(riffle_emulator PUBLIC Boost::context)
# Switching fibers dominates the run time, so more optimisation would only lengthen the build.
target_compile_options(riffle_emulator PRIVATE -Og)
