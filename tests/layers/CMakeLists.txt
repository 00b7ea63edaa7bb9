add_test(NAME "layers: includes point down" COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/layers.py)
add_test(NAME "layers: the check finds planted faults" COMMAND Python3::Interpreter -B
                                                               ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py)
