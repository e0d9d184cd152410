# Builds within Dyad, or on its own against an installed Dyad.
cmake_minimum_required(VERSION 3.25)
project(dyad_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(dyad REQUIRED)
else()
  add_executable(dyad_demo demo.cpp)
  target_link_libraries(dyad_demo PRIVATE dyad::dyad dyad_options fmt::fmt $<$<BOOL:${DYAD_HAS_CUDA}>:CUDA::cudart_static>)
endif()

add_executable(legacy_example legacy_example.cpp)
target_link_libraries(legacy_example PRIVATE dyad::dyad)

add_executable(c_example c_example.c)
target_link_libraries(c_example PRIVATE dyad::dyad)
