# The peers, each a shared library that riffle-bench loads. This is a project of its own, so that no
# change to Riffle or its flags ever rebuilds them: Kokkos Kernels alone takes many minutes.
cmake_minimum_required(VERSION 3.24)
project(RifflePeers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

function(riffle_add_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 peer "" "" "SOURCES;LIBRARIES")
  add_library(${name} MODULE ${peer_SOURCES})
  set_target_properties(${name} PROPERTIES PREFIX "")
  cmake_path(SET source_root NORMALIZE ${PROJECT_SOURCE_DIR}/../../src)
  target_include_directories(${name} PRIVATE ${source_root})
  target_link_libraries(${name} PRIVATE ${peer_LIBRARIES})
  # All but the entry point is hidden, so that a library linked in statically stays this peer's own.
  target_link_options(${name} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
endfunction()

find_package(OpenMP REQUIRED)
riffle_add_peer(std SOURCES standard.cpp LIBRARIES OpenMP::OpenMP_CXX)
riffle_add_peer(greedy SOURCES greedy.cpp)

find_path(COLPACK_INCLUDE_DIR ColPack/ColPackHeaders.h)
find_library(COLPACK_LIBRARY ColPack)
if(COLPACK_INCLUDE_DIR AND COLPACK_LIBRARY)
  riffle_add_peer(colpack SOURCES colpack.cpp LIBRARIES ${COLPACK_LIBRARY} OpenMP::OpenMP_CXX)
  target_include_directories(colpack SYSTEM PRIVATE ${COLPACK_INCLUDE_DIR})
endif()

# RIFFLE_PEERS_PREFIX is searched for these two alone: a conda prefix also holds an OpenMP runtime and a
# C++ library, and a process must have only one of each.
set(RIFFLE_PEERS_PREFIX "" CACHE PATH "Where oneMKL and GraphBLAS are installed")
set(hints HINTS ${RIFFLE_PEERS_PREFIX} ENV MKLROOT PATH_SUFFIXES include include/suitesparse lib lib/intel64)

find_path(MKL_INCLUDE_DIR mkl_spblas.h ${hints})
find_library(MKL_INTERFACE libmkl_intel_lp64.a ${hints})
find_library(MKL_THREADING libmkl_gnu_thread.a ${hints})
find_library(MKL_CORE libmkl_core.a ${hints})
if(MKL_INCLUDE_DIR AND MKL_INTERFACE AND MKL_THREADING AND MKL_CORE)
  riffle_add_peer(
    onemkl
    SOURCES mkl.cpp
    LIBRARIES -Wl,--start-group ${MKL_INTERFACE} ${MKL_THREADING} ${MKL_CORE} -Wl,--end-group OpenMP::OpenMP_CXX
              ${CMAKE_DL_LIBS})
  target_include_directories(onemkl SYSTEM PRIVATE ${MKL_INCLUDE_DIR})
endif()

find_path(GRAPHBLAS_INCLUDE_DIR GraphBLAS.h ${hints})
find_library(GRAPHBLAS_LIBRARY graphblas ${hints})
if(GRAPHBLAS_INCLUDE_DIR AND GRAPHBLAS_LIBRARY)
  riffle_add_peer(graphblas SOURCES graphblas.cpp LIBRARIES ${GRAPHBLAS_LIBRARY})
  # The runtime is named by flag: it is loaded before this peer is, so the prefix's own never is.
  target_compile_options(graphblas PRIVATE ${OpenMP_CXX_FLAGS})
  target_link_options(graphblas PRIVATE ${OpenMP_CXX_FLAGS})
  target_include_directories(graphblas SYSTEM PRIVATE ${GRAPHBLAS_INCLUDE_DIR})
endif()

option(RIFFLE_PEERS_CUDA "Build the cuSPARSE, CUB and cuBLAS peers" OFF)
if(RIFFLE_PEERS_CUDA)
  set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs that CUB is compiled for")
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
  # CMake learned C++20 for nvcc only in 3.25.2, and cub.cu needs no more than C++17.
  set(CMAKE_CUDA_STANDARD 17)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  riffle_add_peer(cub SOURCES cub.cu)
  riffle_add_peer(cublas SOURCES cublas.cpp LIBRARIES CUDA::cublas CUDA::cudart)
  riffle_add_peer(
    cusparse
    SOURCES cusparse/dense_product.cpp cusparse/peer.cpp cusparse/product.cpp cusparse/select_top.cu
            cusparse/structure.cpp
    LIBRARIES CUDA::cusparse CUDA::cudart)
endif()

find_package(KokkosKernels QUIET)
if(KokkosKernels_FOUND)
  add_subdirectory(kokkos_kernels)
endif()
