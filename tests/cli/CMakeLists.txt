if(NOT TARGET riffle_command)
  return()
endif()
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "Riffle: Python 3 was not found, so the command's tests are off")
  return()
endif()

foreach(test IN ITEMS command:Info command:Operations command:Coloring command:Compare command:Failures
                      diff:Diff limits:Limits page:Page)
  string(REPLACE ":" ";" test ${test})
  list(POP_FRONT test file group)
  add_test(NAME "command: ${group}" COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${file}_test.py ${group})
  set_tests_properties("command: ${group}" PROPERTIES ENVIRONMENT
                       "RIFFLE_COMMAND=$<TARGET_FILE:riffle_command>;OMP_WAIT_POLICY=passive")
endforeach()
