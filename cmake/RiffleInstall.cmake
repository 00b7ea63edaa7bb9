# Install rules, the CMake package, pkg-config's files and CPack. Nothing installed names the prefix, so it can move.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(${CMAKE_CURRENT_LIST_DIR}/RifflePkgConfig.cmake)

set(CMAKE_INSTALL_MESSAGE NEVER) # There are hundreds of headers.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Riffle)
set(private_dir ${CMAKE_INSTALL_LIBDIR}/riffle)
riffle_dependency_flags(kokkos Kokkos::kokkos)

# Headers
install(DIRECTORY include/riffle DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_BINARY_DIR}/include/riffle/config.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/riffle)
install(DIRECTORY backends DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/riffle FILES_MATCHING PATTERN *.hpp)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/riffle)
set_target_properties(riffle_headers PROPERTIES EXPORT_NAME headers)
install(TARGETS riffle_headers EXPORT Riffle INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET riffle_kernels)
  set(kernel_folders team primitives ${riffle_operations})
  list(TRANSFORM kernel_folders PREPEND src/)
  install(DIRECTORY ${kernel_folders} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/riffle/kernels FILES_MATCHING PATTERN *.hpp)
  install(TARGETS riffle_kernels EXPORT Riffle INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/riffle/kernels)
endif()

# Libraries. Before version 1, each minor version may change the binary interface.
foreach(library IN ITEMS riffle riffle_c riffle_fortran)
  if(TARGET ${library})
    set_target_properties(${library} PROPERTIES VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    set_property(TARGET ${library} APPEND PROPERTY INSTALL_RPATH $ORIGIN ${kokkos_RUNTIME_DIRS})
    install(TARGETS ${library} EXPORT Riffle INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endforeach()
if(TARGET riffle_fortran)
  get_target_property(modules riffle_fortran Fortran_MODULE_DIRECTORY)
  install(DIRECTORY ${modules}/ DESTINATION ${private_dir}/fortran)
  target_include_directories(riffle_fortran INTERFACE $<INSTALL_INTERFACE:${private_dir}/fortran>)
endif()
if(TARGET riffle_petsc)
  set_target_properties(riffle_petsc PROPERTIES EXPORT_NAME petsc)
  install(TARGETS riffle_petsc EXPORT Riffle LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

# The command takes its own copy of a shared Kokkos, so that a package runs on a machine that has none.
if(TARGET riffle_command)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET riffle_command APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib} $ORIGIN/${bin_to_lib}/riffle
                                                     ${kokkos_RUNTIME_DIRS})
  install(TARGETS riffle_command RUNTIME_DEPENDENCY_SET command)
  install(RUNTIME_DEPENDENCY_SET command DESTINATION ${private_dir} PRE_INCLUDE_REGEXES ^libkokkos PRE_EXCLUDE_REGEXES .)
endif()

# find_package(Riffle)
get_target_property(riffle_library_type riffle TYPE)
install(EXPORT Riffle NAMESPACE Riffle:: FILE RiffleTargets.cmake DESTINATION ${package_dir})
configure_file(cmake/RiffleConfig.cmake.in package/RiffleConfig.cmake @ONLY)
write_basic_package_version_file(package/RiffleConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/RiffleConfig.cmake ${PROJECT_BINARY_DIR}/package/RiffleConfigVersion.cmake
        DESTINATION ${package_dir})

# pkg-config
if(RIFFLE_HAS_TBB AND riffle_library_type STREQUAL "STATIC_LIBRARY")
  riffle_dependency_flags(tbb TBB::tbb)
endif()
set(libraries -lriffle ${kokkos_LIBS} ${tbb_LIBS})
riffle_install_pkg_config(riffle CFLAGS -std=c++20 ${kokkos_CFLAGS} LIBS ${libraries})
if(TARGET riffle_c)
  # A C compiler adds neither the C++ runtime nor its own OpenMP's; the latter is among Kokkos's libraries.
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime INCLUDE REGEX "^(stdc[+][+]|c[+][+]|m)$")
  list(TRANSFORM runtime PREPEND -l)
  list(PREPEND libraries -lriffle_c)
  list(APPEND libraries ${runtime})
  riffle_install_pkg_config(riffle-c LIBS ${libraries})
endif()
if(TARGET riffle_fortran)
  riffle_install_pkg_config(riffle-fortran CFLAGS [[-I${libdir}/riffle/fortran]] LIBS -lriffle_fortran ${libraries})
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_NAME riffle)
  set(CPACK_PACKAGE_VENDOR Riffle)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_IGNORE_FILES /build/ /[.]git/)
  include(CPack)
endif()
