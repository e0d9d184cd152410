cmake_minimum_required(VERSION 3.25)
project(dyad VERSION 0.2.0 DESCRIPTION "Element-wise ops and reductions on CPUs and GPUs" LANGUAGES CXX)

option(DYAD_CUDA "Build the GPU path if nvcc is found" ON)
option(DYAD_EVERY_GPU "Build for every GPU from sm_75 to sm_120 that nvcc knows" OFF)
option(DYAD_JAVA "Build dyad.jar if a JDK is found" ${PROJECT_IS_TOP_LEVEL})
option(DYAD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DYAD_BENCHMARKS "Build the benchmarks" OFF)
option(DYAD_WERROR "Treat warnings as errors" OFF)
option(DYAD_VECTORS "Build the AVX2 and AVX-512 kernels, or the NEON ones" ON)
set(DYAD_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

include(GNUInstallDirs)
include(cmake/Compilers.cmake)
include(cmake/Dependencies.cmake)

# All of the code. libdyad.so and the JNI library each hold a copy.
file(GLOB engine_sources CONFIGURE_DEPENDS src/api/*.cpp src/array/*.cpp src/cpu/*.cpp src/cpu/fused/*.cpp src/engine/*.cpp
     src/formula/*.cpp src/fusion/*.cpp src/npy/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX version.cpp)
add_library(dyad_engine STATIC ${engine_sources})
# Each folder is one unit, so that a change compiles little and private names cannot clash.
set_target_properties(dyad_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source ${engine_sources})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# It expands every op for every type, and runs once for each new formula, so it stands alone and is barely optimised.
set_source_files_properties(src/fusion/traced_ops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Og)
target_link_libraries(dyad_engine PRIVATE dyad_engine_options fmt::fmt-header-only)
# GCC 12 sees an overlap in std::string concatenation that is not there.
target_compile_options(dyad_engine PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

add_library(dyad SHARED src/api/version.cpp)
set_source_files_properties(src/api/version.cpp PROPERTIES COMPILE_DEFINITIONS DYAD_VERSION="${PROJECT_VERSION}")
add_library(dyad::dyad ALIAS dyad)
target_compile_features(dyad PUBLIC cxx_std_20)
dyad_require_cuda_20(dyad)
target_include_directories(dyad PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(dyad PRIVATE $<BUILD_INTERFACE:$<LINK_LIBRARY:WHOLE_ARCHIVE,dyad_engine>>)
# nodelete: worker threads outlive a dlclose.
target_link_options(dyad PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map,-z,nodelete")
set_target_properties(dyad PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/exports.map)

add_subdirectory(src/cpu)
add_subdirectory(src/cuda)
add_subdirectory(src/cli)
include(cmake/Install.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/ExportEngine.cmake)
  add_subdirectory(examples)
endif()
if(DYAD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(DYAD_JAVA)
  add_subdirectory(java)
endif()
if(SKBUILD AND PROJECT_IS_TOP_LEVEL)  # pip is building the wheel.
  add_subdirectory(python)
endif()
if(DYAD_BENCHMARKS)
  add_subdirectory(bench)
endif()
