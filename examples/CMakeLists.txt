# Builds within Dyad, or on its own against an installed Dyad.
cmake_minimum_required(VERSION 3.25)
project(dyad_examples LANGUAGES C CXX)

if(NOT PROJECT_IS_TOP_LEVEL)
  add_executable(dyad_demo demo.cpp)
  target_link_libraries(dyad_demo PRIVATE dyad::dyad dyad_options fmt::fmt $<$<BOOL:${DYAD_HAS_CUDA}>:CUDA::cudart_static>)
  foreach(example formulas reductions tour)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE dyad::dyad dyad_options fmt::fmt)
  endforeach()
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
endif()

find_package(dyad REQUIRED)  # with -DCMAKE_PREFIX_PATH=where it is
add_executable(quickstart quickstart.cpp)
target_link_libraries(quickstart PRIVATE dyad::dyad)

foreach(example legacy_example legacy_quickstart)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE dyad::dyad)
endforeach()

# The CMake target asks for C++20 for the sake of the C++ headers, so a C++11 program takes only its files.
add_executable(inside_libnd4j inside_libnd4j.cpp)
set_target_properties(inside_libnd4j PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF
                      BUILD_RPATH $<TARGET_FILE_DIR:dyad::dyad>)
target_include_directories(inside_libnd4j PRIVATE $<TARGET_PROPERTY:dyad::dyad,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(inside_libnd4j PRIVATE $<TARGET_LINKER_FILE:dyad::dyad>)

add_executable(c_example c_example.c)
target_link_libraries(c_example PRIVATE dyad::dyad)

if(CMAKE_CUDA_COMPILER)
  add_executable(cuda_example cuda_example.cu)
  target_link_libraries(cuda_example PRIVATE dyad::dyad)
endif()
