if(NOT DYAD_HAS_CUDA)
  target_sources(dyad PRIVATE absent.cpp)
  return()
endif()

target_sources(dyad PRIVATE execute.cpp fault_log.cu runtime.cpp
               kernels/float32.cu kernels/float64.cu kernels/int32.cu kernels/int64.cu)
# The static runtime looks for the driver at its first call, so the library loads without one.
target_link_libraries(dyad PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static>)
