# Each package comes from the system if it is there, and otherwise from a pinned release.
include(FetchContent)

macro(dyad_require name version repository tag)
  find_package(${name} ${version} CONFIG QUIET)
  if(NOT ${name}_FOUND)
    message(STATUS "${name} is not installed, so it is fetched from github.com/${repository}")
    FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag}
                         GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(${name})
  endif()
endmacro()

# Switches for the fetched packages' own builds.
foreach(switch HWY_ENABLE_TESTS HWY_ENABLE_EXAMPLES HWY_ENABLE_CONTRIB HWY_ENABLE_INSTALL
               FMT_INSTALL BENCHMARK_ENABLE_TESTING BENCHMARK_ENABLE_INSTALL BUILD_MOCK)
  set(${switch} OFF CACHE BOOL "")
endforeach()

find_package(Threads REQUIRED)
dyad_require(fmt 9 fmtlib/fmt 11.0.2)
dyad_require(hwy 1.0.3 google/highway 1.2.0)
if(DYAD_TESTS)
  dyad_require(Catch2 "" catchorg/Catch2 v3.7.1)
  dyad_require(dlpack "" dmlc/dlpack v1.0)
endif()
if(DYAD_BENCHMARKS)
  dyad_require(benchmark 1.7 google/benchmark v1.9.1)
endif()

# Only Highway's headers are used, so the library does not depend on it at run time.
add_library(dyad_highway INTERFACE)
target_include_directories(dyad_highway SYSTEM INTERFACE
  $<TARGET_PROPERTY:$<IF:$<TARGET_EXISTS:hwy::hwy>,hwy::hwy,hwy>,INTERFACE_INCLUDE_DIRECTORIES>)
