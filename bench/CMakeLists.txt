add_library(dyad_workloads STATIC workloads.cpp)
target_link_libraries(dyad_workloads PUBLIC dyad dyad_internal_options)

add_executable(dyad_cpu_bench cpu_bench.cpp)
target_link_libraries(dyad_cpu_bench PRIVATE dyad_workloads benchmark::benchmark dyad_pool)

add_executable(dyad_entries_bench entries_bench.cpp)
target_link_libraries(dyad_entries_bench PRIVATE dyad dyad_options fmt::fmt $<$<BOOL:${DYAD_HAS_CUDA}>:CUDA::toolkit>)

add_library(dyad_legacy_binding MODULE legacy_binding.cpp)
target_link_libraries(dyad_legacy_binding PRIVATE dyad dyad_options)

# cub::DeviceTransform arrived in CUDA 12.9.
if(DYAD_HAS_CUDA AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.9)
  add_executable(dyad_gpu_bench gpu_bench.cu)
  target_link_libraries(dyad_gpu_bench PRIVATE dyad_workloads)
endif()
