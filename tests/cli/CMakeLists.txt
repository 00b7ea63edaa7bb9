if(NOT TARGET riffle_command)
  return()
endif()
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "Riffle: Python 3 was not found, so the command's tests are off")
  return()
endif()

foreach(group IN ITEMS Info Operations Coloring Compare Failures)
  add_test(NAME "command: ${group}" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py ${group})
  set_tests_properties("command: ${group}" PROPERTIES ENVIRONMENT
                       "RIFFLE_COMMAND=$<TARGET_FILE:riffle_command>;OMP_WAIT_POLICY=passive")
endforeach()
