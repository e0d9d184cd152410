// The GPUs and their memory, for the interfaces that own arrays. Each function throws dyad::Error.
#pragma once

#include <dyad/detail/entry.h>

#include <string>
#include <vector>

namespace dyad::detail {

// A line for each.
DYAD_EXPORT std::vector<std::string> describe_gpus();

// Memory of the current GPU, in the stream's order. No bytes give a null pointer.
DYAD_EXPORT void* gpu_allocate(size_t bytes, cudaStream_t stream);
DYAD_EXPORT void gpu_release(void* data, cudaStream_t stream) noexcept;

// Copies to, from or within a GPU after the stream's work, and waits for the copy.
DYAD_EXPORT void gpu_copy(void* to, const void* from, size_t bytes, cudaStream_t stream);

}  // namespace dyad::detail
