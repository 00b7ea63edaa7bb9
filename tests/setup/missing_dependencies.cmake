# The route of a cluster with no root and no network: plain CMake, given only a Kokkos. Hides each optional
# package in turn, and checks which targets remain.
cmake_minimum_required(VERSION 3.25)

set(optional_packages TBB FastFloat LibArchive CLI11 nlohmann_json Catch2 Boost Python3)

# Configures without the packages in `hidden`, and sets `targets` and `log`.
function(configure hidden)
  set(options)
  foreach(package IN LISTS optional_packages)
    if(package IN_LIST hidden)
      list(APPEND options -DCMAKE_DISABLE_FIND_PACKAGE_${package}=ON)
    else()
      list(APPEND options -DCMAKE_DISABLE_FIND_PACKAGE_${package}=OFF)
    endif()
  endforeach()
  execute_process(
    COMMAND ${CMAKE_COMMAND} -S ${SOURCE} -B ${BINARY} -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER}
            -DKokkos_DIR=${Kokkos_DIR} -DCatch2_DIR=${Catch2_DIR} ${options} ${ARGN}
    OUTPUT_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
  file(STRINGS ${BINARY}/CMakeFiles/TargetDirectories.txt targets)
  list(TRANSFORM targets REPLACE "^.*/([^/]+)\\.dir$" "\\1")
  list(FILTER targets INCLUDE REGEX "^riffle")
  return(PROPAGATE targets log)
endfunction()

# Of the parts that this machine has at all, exactly those listed after the package must go.
function(check_without package)
  configure(${package})
  foreach(part IN ITEMS riffle riffle_command riffle_tests riffle_emulator)
    if(part IN_LIST ARGN AND part IN_LIST targets)
      message(SEND_ERROR "${part} is still on without ${package}")
    elseif(NOT part IN_LIST ARGN AND part IN_LIST all_targets AND NOT part IN_LIST targets)
      message(SEND_ERROR "${part} is off without ${package}")
    endif()
  endforeach()
  if(ARGN AND NOT log MATCHES "Riffle: [^\n]* was not found")
    message(SEND_ERROR "nothing says that ${package} is missing:\n${log}")
  endif()
endfunction()

file(REMOVE_RECURSE ${BINARY})
configure("")
set(all_targets ${targets})
foreach(package IN ITEMS FastFloat LibArchive CLI11 nlohmann_json)
  check_without(${package} riffle_command)
endforeach()
check_without(Catch2 riffle_tests riffle_emulator)
check_without(Boost riffle_emulator)
check_without(TBB)
check_without(Python3)

configure("" -DRIFFLE_TYPES=float:64:64)
if(riffle_command IN_LIST targets OR riffle_tests IN_LIST targets OR NOT log MATCHES "lacks double:32:32")
  message(SEND_ERROR "the command and the tests must go, with a message, if their type is not compiled")
endif()

# With Kokkos alone the library builds. Its smallest operation stands for the rest, to keep this quick.
configure("${optional_packages}" -DRIFFLE_OPERATIONS=csr -DRIFFLE_TYPES=double:32:32 -DCMAKE_CXX_FLAGS_RELEASE=-O0)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${BINARY} COMMAND_ERROR_IS_FATAL ANY)
if(NOT EXISTS ${BINARY}/libriffle.a)
  message(FATAL_ERROR "the library was not built")
endif()
