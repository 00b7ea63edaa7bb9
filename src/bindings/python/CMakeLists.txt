find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
if(NOT TARGET riffle_c)
  message(FATAL_ERROR "The Python package stands on the C interface; set RIFFLE_BUILD_C")
endif()

# All that includes Kokkos. Like the C interface, it only passes arguments on, once for each type.
add_library(riffle_python_typed STATIC everyday.cpp runtime.cpp)
target_link_libraries(riffle_python_typed PRIVATE riffle_c riffle)
set_target_properties(riffle_python_typed PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(riffle_python_typed PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
riffle_enable_warnings(riffle_python_typed)

nanobind_add_module(riffle_python NB_STATIC NB_DOMAIN riffle NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(riffle_python PRIVATE riffle_python_typed riffle_headers $<TARGET_NAME_IF_EXISTS:TBB::tbb>)
riffle_enable_warnings(riffle_python)
riffle_host_only(riffle_python)
riffle_host_only(nanobind-static)

# With python/ on PYTHONPATH, the package can be imported from the build folder.
set(package ${PROJECT_BINARY_DIR}/python/riffle)
set_target_properties(riffle_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS riffle/*.py)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

# The wheel holds the module, the command, and the libraries of theirs that another machine may lack.
if(SKBUILD)
  set(programs riffle_python)
  if(TARGET riffle_command)
    list(APPEND programs riffle_command)
  endif()
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/lib)
  # Unlike a RUNPATH, an RPATH also serves the libraries' own dependencies.
  foreach(program IN LISTS programs)
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
  endforeach()
  install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET wheel LIBRARY DESTINATION riffle RUNTIME DESTINATION riffle)
  install(RUNTIME_DEPENDENCY_SET wheel DESTINATION riffle/lib PRE_INCLUDE_REGEXES ^libkokkos ^libtbb
          PRE_EXCLUDE_REGEXES .)
endif()
