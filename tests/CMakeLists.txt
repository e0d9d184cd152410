add_library(dyad_reference STATIC support/gamma_reference.cpp support/job.cpp support/reference.cpp support/values.cpp)
target_include_directories(dyad_reference PUBLIC .)
target_link_libraries(dyad_reference PUBLIC dyad dyad_internal_options
                      fmt::fmt$<$<BOOL:${CMAKE_CROSSCOMPILING}>:-header-only>)
# The tests spend their time here, so no sanitizer slows it.
target_compile_options(dyad_reference PRIVATE -O2 -fno-sanitize=all -ffp-contract=off)

add_library(dyad_fuzz_targets STATIC fuzz/fuzz.cpp)
target_link_libraries(dyad_fuzz_targets PUBLIC dyad_reference)
if(DYAD_SANITIZE MATCHES fuzzer)
  foreach(target shape_info program npy)
    add_executable(dyad_fuzz_${target} fuzz/entry.cpp)
    target_compile_definitions(dyad_fuzz_${target} PRIVATE DYAD_FUZZ_TARGET=${target})
    target_link_libraries(dyad_fuzz_${target} PRIVATE dyad_fuzz_targets -fsanitize=fuzzer)
  endforeach()
  return()
endif()

if(DYAD_SANITIZE STREQUAL thread)
  # The pool's tests without the engine, which takes minutes to build.
  add_executable(dyad_pool_tests pool_test.cpp support/pool_main.cpp)
  target_include_directories(dyad_pool_tests PRIVATE .)
  target_link_libraries(dyad_pool_tests PRIVATE dyad_pool Catch2::Catch2)
endif()

add_library(dyad_test_main OBJECT support/main.cpp)
target_link_libraries(dyad_test_main PUBLIC dyad_internal_options Catch2::Catch2)
target_include_directories(dyad_test_main PUBLIC .)
# Tests spend their time in the reference and the engine, so optimising them further only slows the build.
target_compile_options(dyad_test_main PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-Og>)

add_library(dyad_test_support STATIC support/folder.cpp support/formulas.cpp support/legacy_classes.cpp support/programs.cpp
            support/properties.cpp support/reductions.cpp support/refusals.cpp support/tad_classes.cpp support/tads.cpp)
target_link_libraries(dyad_test_support PUBLIC dyad_reference dyad_test_main)

set_source_files_properties(support/reductions.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# These run on whichever device their program tests.
add_library(dyad_either_device_tests OBJECT array_test.cpp cpp_interface_test.cpp formula_test.cpp
            known_faults_test.cpp large_formula_test.cpp reductions_test.cpp rules_test.cpp)
target_link_libraries(dyad_either_device_tests PUBLIC dyad_test_support PRIVATE dlpack::dlpack)

add_executable(dyad_tests c_interface_test.cpp c_reductions_test.cpp catalogue_test.cpp command_eval_test.cpp
               command_streams_test.cpp command_test.cpp
               fuzz_test.cpp huge_test.cpp layouts_test.cpp legacy_test.cpp pool_test.cpp
               programs_test.cpp stack_test.cpp tads_test.cpp threads_test.cpp values_test.cpp support/simd_ops.cpp
               command_npz_test.cpp)
target_link_libraries(dyad_tests PRIVATE dyad_either_device_tests dyad_fuzz_targets dyad_pool)
if(NOT CMAKE_CROSSCOMPILING)  # The command's tests cannot run under an emulator.
  add_dependencies(dyad_tests dyad_cli)
endif()

add_executable(dyad_unit_tests unit/byte_lanes_test.cpp unit/bytecode_test.cpp unit/cgroup_test.cpp
               unit/formula_test.cpp unit/gpu_plan_test.cpp unit/plan_test.cpp unit/shortcut_test.cpp unit/tuning_test.cpp)
target_link_libraries(dyad_unit_tests PRIVATE dyad_test_main dyad_engine)
set_target_properties(dyad_unit_tests PROPERTIES UNITY_BUILD ON)
add_dependencies(dyad_tests dyad_unit_tests)

set_source_files_properties(support/folder.cpp PROPERTIES COMPILE_DEFINITIONS DYAD_COMMAND="$<TARGET_FILE:dyad_cli>")
set_source_files_properties(catalogue_test.cpp fuzz_test.cpp PROPERTIES
  COMPILE_DEFINITIONS DYAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# A sanitizer would take minutes over this file, and sees the same ops in the baseline kernels.
set(contraction -O2 -fno-sanitize=all -ffp-contract=fast)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND contraction -mfma)
endif()
set_source_files_properties(support/simd_ops.cpp PROPERTIES COMPILE_OPTIONS "${contraction}")

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(DYAD_TESTS_LEFT_OUT "" CACHE STRING "Catch2 tags that ctest leaves out, such as ~[large]")
set(left_out ~[long]${DYAD_TESTS_LEFT_OUT})
if(DYAD_SANITIZE)
  string(APPEND left_out ~[capped])  # a sanitizer needs more address space than they allow
endif()
if(CMAKE_CROSSCOMPILING)
  # An emulated program cannot start another, as the command's tests do, and the emulator adds to a count of threads.
  string(APPEND left_out "~[#command_test]~[#command_eval_test]~[#command_streams_test]~[#command_npz_test]~[counts]")
endif()
add_test(NAME interfaces COMMAND dyad_tests --filenames-as-tags ~[engine]${left_out})
add_test(NAME units COMMAND dyad_unit_tests)
add_test(NAME steps COMMAND dyad_tests [fused]${left_out})
set_tests_properties(steps PROPERTIES ENVIRONMENT DYAD_FORMULAS=steps)
foreach(target avx512 avx2 neon baseline)
  if(TARGET dyad_${target})
    add_test(NAME engine_${target} COMMAND dyad_tests [engine]~[fma]${left_out})
    add_test(NAME contraction_${target} COMMAND dyad_tests [fma])
    set_tests_properties(engine_${target} contraction_${target} PROPERTIES
                         ENVIRONMENT DYAD_CPU_TARGET=${target} SKIP_RETURN_CODE 77)
  endif()
endforeach()
if(DYAD_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(target avx512 avx2 neon baseline)
  if(TARGET dyad_${target})
    add_test(NAME symbols_${target} COMMAND ${here}/check_symbols.sh ${target} $<TARGET_OBJECTS:dyad_${target}>
             COMMAND_EXPAND_LISTS)
  endif()
endforeach()
if(TARGET dyad_avx2)
  add_test(NAME instruction_sets COMMAND ${here}/check_instruction_sets.sh $<TARGET_FILE:dyad_cli>)
  set_tests_properties(instruction_sets PROPERTIES SKIP_RETURN_CODE 77)
endif()
add_test(NAME exports COMMAND ${here}/check_exports.sh $<TARGET_FILE:dyad>)

if(DYAD_HAS_CUDA)
  add_executable(dyad_gpu_tests gpu/custom_op_test.cu gpu/device.cpp gpu/guesses_test.cpp gpu/huge_test.cpp
                 gpu/lanes_test.cu gpu/lifetimes_test.cpp gpu/ordering_test.cu gpu/process_test.cpp gpu/programs_test.cpp
                 gpu/streams_test.cpp gpu/sweep_test.cpp gpu/tads_test.cu)
  target_link_libraries(dyad_gpu_tests PRIVATE dyad_either_device_tests CUDA::cudart_static)
  # It links the engine itself, whose symbols then take the place of the shared library's.
  add_executable(dyad_ptx_tests ptx_test.cpp)
  target_link_libraries(dyad_ptx_tests PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,dyad_engine> dyad_test_support dyad_engine_options)
  target_compile_definitions(dyad_ptx_tests PRIVATE DYAD_PTXAS="${CUDAToolkit_BIN_DIR}/ptxas")
  add_test(NAME ptx COMMAND dyad_ptx_tests)
  add_test(NAME gpu_steps COMMAND dyad_gpu_tests [fused])
  set_tests_properties(gpu_steps PROPERTIES ENVIRONMENT DYAD_FORMULAS=steps SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
  # With a filter, Catch2 2 also runs hidden tests. After [loaded], no formula would get a generated kernel.
  add_test(NAME gpu COMMAND dyad_gpu_tests ~[huge]~[reset]~[loaded])
  add_test(NAME gpu_huge COMMAND dyad_gpu_tests [huge])
  add_test(NAME gpu_reset COMMAND dyad_gpu_tests [reset])  # A reset would pull the other tests' memory away.
  add_test(NAME gpu_loaded COMMAND dyad_gpu_tests [loaded])
  set_tests_properties(gpu gpu_huge gpu_reset gpu_loaded PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_test(NAME layers COMMAND ${here}/check_layers.py)
  add_test(NAME headers COMMAND ${here}/check_headers.sh ${CMAKE_CXX_COMPILER})
  add_test(NAME manual COMMAND ${here}/check_manual.py $<TARGET_FILE:dyad_cli>)
  foreach(example formulas reductions tour)
    add_test(NAME ${example}
             COMMAND ${here}/check_example.sh ${PROJECT_SOURCE_DIR}/examples/${example}.cpp $<TARGET_FILE:${example}>)
  endforeach()
  set(check_released ${here}/check_released.sh ${PROJECT_BINARY_DIR})
  set(DYAD_TEST_PYTHON "" CACHE STRING "The Python to test the wheel with. That test downloads packages")
  if(DYAD_TEST_PYTHON)
    add_test(NAME python COMMAND ${here}/check_wheel.sh ${DYAD_TEST_PYTHON} ${PROJECT_BINARY_DIR})
    add_test(NAME released_python COMMAND ${check_released} python ${PROJECT_BINARY_DIR}/environment/bin/python)
    set_tests_properties(python PROPERTIES FIXTURES_SETUP wheel)
    set_tests_properties(released_python PROPERTIES FIXTURES_REQUIRED wheel)
  endif()
  add_test(NAME released COMMAND ${check_released} c++ ${CMAKE_CXX_COMPILER})
  if(DYAD_HAS_CUDA)
    add_test(NAME released_cuda COMMAND ${check_released} cuda ${CMAKE_CUDA_COMPILER})
  endif()
  add_test(NAME package COMMAND ${here}/check_package.sh ${PROJECT_BINARY_DIR} -G ${CMAKE_GENERATOR}
           -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
endif()

# Takes minutes, so ctest does not run it.
add_executable(dyad_accuracy_sweep accuracy_sweep.cpp)
target_link_libraries(dyad_accuracy_sweep PRIVATE dyad_reference dyad_pool)
