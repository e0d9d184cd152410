// The GPU's part in a call on TADs.
#pragma once

#include <loops/entry.h>

namespace dyad::detail::gpu {

// Each shape info, the extras, `dimension` and the TAD buffers may be on either side. The last two arguments
// are for kCustomOp. Throws dyad::Error.
void execute_tads(const Op& op, const TadRequest& request, cudaStream_t stream,
                  const GpuKernels* custom = nullptr, TadLauncher custom_tads = nullptr);

// These two return a cudaError_t.
int launch_tad_splitter(const TadJob& job, bool has_offsets, cudaStream_t stream);
int load_tad_splitter();

// This is the TadLauncher for the catalogue's ops. Both return a cudaError_t.
int launch_catalogue_tads(const TadJob& job, cudaStream_t stream);
int load_catalogue_tads();

}  // namespace dyad::detail::gpu
