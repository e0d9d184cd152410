# This needs no CUDA, so the unit tests reach it on any machine.
target_sources(dyad_engine PRIVATE planning.cpp)
if(NOT DYAD_HAS_CUDA)
  target_sources(dyad_engine PRIVATE absent.cpp)
  return()
endif()

set(host_sources backend.cpp context.cpp device_scope.cpp dropped_blocks.cpp execute.cpp faults.cpp
    locator.cpp memory.cpp runtime.cpp streams.cpp)
target_sources(dyad_engine PRIVATE ${host_sources} fault_log.cu fused.cpp interpreter/assembler.cpp
  interpreter/commands.cpp tad_splitter.cu tads.cpp)
set_source_files_properties(${host_sources} TARGET_DIRECTORY dyad_engine PROPERTIES UNITY_GROUP cuda)
# The static runtime looks for the driver at its first call, so the library loads without one.
target_link_libraries(dyad_engine PRIVATE CUDA::cudart_static)

# Each is a module of its own, which builds beside the others and loads on first use.
function(dyad_add_gpu_module name source definition)
  add_library(dyad_gpu_${name} OBJECT ${source})
  target_link_libraries(dyad_gpu_${name} PRIVATE dyad_engine_options)
  target_compile_definitions(dyad_gpu_${name} PRIVATE ${definition})
  target_compile_options(dyad_gpu_${name} PRIVATE -Xfatbin=-compress-all)
  target_sources(dyad_engine PRIVATE $<TARGET_OBJECTS:dyad_gpu_${name}>)
endfunction()

foreach(type Float32 Float64 Float16 BFloat16 UInt8 UInt16 UInt32 UInt64)
  dyad_add_gpu_module(${type} catalogue_kernels.cu DYAD_KERNEL_TYPE=${type})
endforeach()
foreach(bits 32 64)
  dyad_add_gpu_module(interpreter${bits} interpreter/kernels.cu DYAD_WORD_BITS=${bits})
endforeach()
