# riffle_check_snippets(NAME LANGUAGE COMMAND...): gives the manual's blocks of that language to the command.
function(riffle_check_snippets name language)
  add_test(NAME "docs: ${name} snippets" COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py
                                                 ${language} ${ARGN})
  set_tests_properties("docs: ${name} snippets" PROPERTIES LABELS docs)
endfunction()

# The manual uses double:64:32 besides the tests' own type, and nvcc cannot check syntax alone.
if(NOT Kokkos_ENABLE_CUDA AND double:64:32 IN_LIST riffle_types)
  add_library(riffle_snippets INTERFACE)
  target_link_libraries(riffle_snippets INTERFACE riffle_kernels)
  find_package(Eigen3 QUIET NO_MODULE)
  find_package(KokkosKernels QUIET)
  target_link_libraries(riffle_snippets INTERFACE $<TARGET_NAME_IF_EXISTS:Eigen3::Eigen>
                                                  $<TARGET_NAME_IF_EXISTS:Kokkos::kokkoskernels>)
  set(folders $<TARGET_PROPERTY:riffle_snippets,INTERFACE_INCLUDE_DIRECTORIES>)
  set(options $<TARGET_PROPERTY:riffle_snippets,INTERFACE_COMPILE_OPTIONS>)
  # Kokkos's options depend on the language, which add_test cannot evaluate.
  file(GENERATE OUTPUT flags CONTENT "\"-I$<JOIN:${folders},\" \"-I>\" $<JOIN:${options}, >"
       CONDITION $<COMPILE_LANGUAGE:CXX>)
  riffle_check_snippets(C++ cpp ${CMAKE_CXX_COMPILER} -std=c++20 @${CMAKE_CURRENT_BINARY_DIR}/flags)
  riffle_check_snippets(C c ${CMAKE_CXX_COMPILER} -x c -std=c11 -pedantic-errors -I${PROJECT_SOURCE_DIR}/include)
else()
  message(STATUS "Riffle: the manual's C and C++ are checked only without CUDA, with double:32:32 and double:64:32")
endif()

if(TARGET riffle_fortran)
  riffle_check_snippets(Fortran fortran ${CMAKE_Fortran_COMPILER}
                        -I$<TARGET_PROPERTY:riffle_fortran,Fortran_MODULE_DIRECTORY>)
endif()

if(RIFFLE_BUILD_PYTHON)
  riffle_check_snippets(Python python ${Python_EXECUTABLE})
  set_tests_properties("docs: Python snippets"
                       PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OMP_WAIT_POLICY=passive")
endif()
