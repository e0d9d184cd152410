# Languages and flags. Defines DYAD_HAS_CUDA and the targets dyad_options and dyad_engine_options.

include(cmake/CudaStandard.cmake)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
foreach(language CXX CUDA)
  set(CMAKE_${language}_VISIBILITY_PRESET hidden)
endforeach()
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# For the targets that ask for a unity build. Most of a small file's time goes on the same headers.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(DYAD_SANITIZE)
  add_compile_options(-fsanitize=${DYAD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  string(REPLACE fuzzer-no-link, "" linked_sanitizers ${DYAD_SANITIZE})
  add_link_options(-fsanitize=${linked_sanitizers})
endif()

set(DYAD_HAS_CUDA OFF)
if(DYAD_CUDA)
  include(CheckLanguage)
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)  # An nvcc may have been installed since the last search failed.
  endif()
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(DYAD_HAS_CUDA ON)
  else()
    message(STATUS "nvcc was not found, so Dyad is built for the CPU only")
  endif()
endif()

if(DYAD_HAS_CUDA)
  if(DYAD_EVERY_GPU)
    # This takes the architectures from the compiler, since each release of CUDA knows others.
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "sm_(75|80|86|90|100|120)\n" known "${known}")
    list(TRANSFORM known REPLACE "sm_([0-9]+)\n" "\\1")
    list(SORT known COMPARE NATURAL)
    list(POP_BACK known newest)
    list(TRANSFORM known APPEND -real)
    set(CMAKE_CUDA_ARCHITECTURES "${known};${newest}" CACHE STRING "CUDA architectures")
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "CUDA architectures")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "CUDA architectures")
    endif()
  endif()
  enable_language(CUDA)
  # CUDA 13 has no nvToolsExt, which CMake 3.25.1 fails without if the project's minimum is 3.25.
  set(own_minimum ${CMAKE_MINIMUM_REQUIRED_VERSION})
  set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
  find_package(CUDAToolkit 12.5 REQUIRED)  # for cudaGetDriverEntryPointByVersion
  set(CMAKE_MINIMUM_REQUIRED_VERSION ${own_minimum})
endif()

# For all of Dyad's own code. It has only the public headers, which is all that the command and JNI may use.
add_library(dyad_options INTERFACE)
dyad_require_cuda_20(dyad_options)
target_include_directories(dyad_options INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(dyad_options INTERFACE DYAD_HAS_CUDA=$<BOOL:${DYAD_HAS_CUDA}>)
if(DYAD_SANITIZE)
  target_compile_definitions(dyad_options INTERFACE DYAD_ASSERTIONS)
endif()
set(dyad_warnings -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-psabi)
target_compile_options(dyad_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${dyad_warnings}>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${DYAD_WERROR}>>:-Werror>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${DYAD_WERROR}>>:--Werror=all-warnings>")

# A parent project's -ffast-math or --use_fast_math would change results, and these come later on the command line.
target_compile_options(dyad_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--ftz=false;--prec-div=true;--prec-sqrt=true;-Xcompiler=-fno-fast-math>")

# For the tests and benchmarks, which also reach into the library.
add_library(dyad_internal_options INTERFACE)
target_link_libraries(dyad_internal_options INTERFACE dyad_options)
target_include_directories(dyad_internal_options INTERFACE ${PROJECT_SOURCE_DIR}/src)

# The library's results have the same bits everywhere only if no compiler fuses a product into a sum.
add_library(dyad_engine_options INTERFACE)
target_link_libraries(dyad_engine_options INTERFACE dyad_internal_options)
target_compile_definitions(dyad_engine_options INTERFACE DYAD_CONTRACTION_IS_OFF)
target_compile_options(dyad_engine_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false>")
