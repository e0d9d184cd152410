# These need no CUDA, so the unit tests reach them on any machine.
target_sources(dyad_engine PRIVATE planning.cpp remembered_lists.cpp)
if(NOT DYAD_HAS_CUDA)
  target_sources(dyad_engine PRIVATE absent.cpp)
  return()
endif()

set(host_sources backend.cpp context.cpp device_scope.cpp dropped_blocks.cpp execute.cpp faults.cpp
    locator.cpp memory.cpp runtime.cpp streams.cpp)
set(formula_sources fused.cpp steps.cpp generated/geometry.cpp generated/kernel.cpp generated/ptx.cpp
    generated/ptx_operations.cpp generated/ptx_reducing.cpp generated/ptx_writer.cpp generated/teams.cpp)
target_sources(dyad_engine PRIVATE ${host_sources} ${formula_sources} tad_splitter.cu tads.cpp)
set_source_files_properties(${host_sources} TARGET_DIRECTORY dyad_engine PROPERTIES UNITY_GROUP cuda)
set_source_files_properties(${formula_sources} TARGET_DIRECTORY dyad_engine PROPERTIES UNITY_GROUP cuda_formulas)
# The static runtime looks for the driver at its first call, so the library loads without one.
target_link_libraries(dyad_engine PRIVATE CUDA::cudart_static)

# Each is a module of its own, which builds beside the others and loads on first use.
foreach(type Float32 Float64 Float16 BFloat16 UInt8 UInt16 UInt32 UInt64)
  add_library(dyad_gpu_${type} OBJECT catalogue_kernels.cu)
  target_link_libraries(dyad_gpu_${type} PRIVATE dyad_engine_options)
  target_compile_definitions(dyad_gpu_${type} PRIVATE DYAD_KERNEL_TYPE=${type})
  target_compile_options(dyad_gpu_${type} PRIVATE -Xfatbin=-compress-all)
  target_sources(dyad_engine PRIVATE $<TARGET_OBJECTS:dyad_gpu_${type}>)
endforeach()

# The library carries this PTX as text, for the kernels that it generates. It is for the oldest GPU that they target.
add_library(dyad_gpu_whole_ops OBJECT generated/whole_ops.cu)
target_link_libraries(dyad_gpu_whole_ops PRIVATE dyad_engine_options)
set_target_properties(dyad_gpu_whole_ops PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 75-virtual)
set(ptx ${CMAKE_CURRENT_BINARY_DIR}/whole_ops.ptx)
add_custom_command(OUTPUT ${ptx} COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:dyad_gpu_whole_ops> ${ptx}
                   DEPENDS dyad_gpu_whole_ops $<TARGET_OBJECTS:dyad_gpu_whole_ops> VERBATIM)
add_library(dyad_gpu_whole_ops_text OBJECT generated/whole_ops.cpp ${ptx})
target_link_libraries(dyad_gpu_whole_ops_text PRIVATE dyad_engine_options fmt::fmt-header-only)
set_source_files_properties(generated/whole_ops.cpp PROPERTIES COMPILE_DEFINITIONS DYAD_WHOLE_OPS_PTX="${ptx}" OBJECT_DEPENDS ${ptx})
target_sources(dyad_engine PRIVATE $<TARGET_OBJECTS:dyad_gpu_whole_ops_text>)
