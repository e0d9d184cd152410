// The functions that only CUDA's driver has, or has at less cost. Linking to the driver would keep the
// library from loading without one, so the runtime looks them up. The two share their error codes.
#pragma once

#include <cuda.h>

namespace dyad::detail::gpu {

void* look_up_in_driver(const char* name);

struct Driver {
#define DYAD_FUNCTION(member, name) \
  decltype(&(name)) member = reinterpret_cast<decltype(&(name))>(look_up_in_driver(#name))
  DYAD_FUNCTION(get_context_id, cuCtxGetId);
  DYAD_FUNCTION(get_context, cuCtxGetCurrent);
  DYAD_FUNCTION(set_context, cuCtxSetCurrent);
  DYAD_FUNCTION(describe_pointer, cuPointerGetAttributes);
  DYAD_FUNCTION(load_library, cuLibraryLoadData);
  DYAD_FUNCTION(unload_library, cuLibraryUnload);
  DYAD_FUNCTION(find_kernel, cuLibraryGetKernel);
  DYAD_FUNCTION(load_kernel, cuKernelGetFunction);
  DYAD_FUNCTION(describe_kernel, cuFuncGetAttribute);
  DYAD_FUNCTION(launch, cuLaunchKernelEx);
#undef DYAD_FUNCTION
};

inline const Driver& driver() {
  static const Driver kDriver;
  return kDriver;
}

// Gives a CUresult. An address that CUDA does not know has 0 for each attribute.
template <CUpointer_attribute... kNames>
int describe_pointer(const void* pointer, auto&... values) {
  CUpointer_attribute names[] = {kNames...};
  void* places[] = {&values...};
  return driver().describe_pointer(sizeof...(kNames), names, places, reinterpret_cast<CUdeviceptr>(pointer));
}

}  // namespace dyad::detail::gpu
