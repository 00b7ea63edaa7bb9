# Programs that are built outside the source tree, against the installed package. routes.py drives them.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "Riffle: Python 3 was not found, so the tests of the installed package are off")
  return()
endif()

# riffle_add_route(LABEL ROUTE [ARGUMENT...]): runs that function of routes.py.
function(riffle_add_route label route)
  string(REPLACE _ " " name "${route}")
  add_test(NAME "${label}: ${name}"
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/routes.py ${PROJECT_BINARY_DIR} ${route} ${ARGN})
  set_tests_properties("${label}: ${name}" PROPERTIES LABELS ${label} COST 10 ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

# Sets `variable` to the first of the programs, or says which test is off without it.
function(riffle_find_for_test variable test)
  find_program(${variable} NAMES ${ARGN})
  if(NOT ${variable})
    message(STATUS "Riffle: ${ARGV2} was not found, so the test of ${test} is off")
  endif()
endfunction()

riffle_add_route(install find_package)
riffle_add_route(install add_subdirectory)
riffle_find_for_test(RIFFLE_GIT FetchContent git)
if(RIFFLE_GIT)
  riffle_add_route(install fetch_content ${RIFFLE_GIT})
endif()
riffle_find_for_test(RIFFLE_PKG_CONFIG "its files" pkg-config)
if(RIFFLE_PKG_CONFIG)
  riffle_add_route(install pkg_config ${RIFFLE_PKG_CONFIG})
endif()
if(TARGET riffle_command)
  riffle_add_route(install cpack)
endif()
if(NOT Kokkos_ENABLE_CUDA)
  riffle_find_for_test(RIFFLE_CLANG "a shared library" clang++-19 clang++)
  if(RIFFLE_CLANG)
    riffle_add_route(install shared_library_by_clang ${RIFFLE_CLANG})
    set_tests_properties("install: shared library by clang" PROPERTIES COST 100) # The longest starts first.
  endif()
endif()
