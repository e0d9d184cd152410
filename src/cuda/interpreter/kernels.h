// The interpreter's kernels. Each of its two modules has those for one size of word. They return a
// cudaError_t.
#pragma once

#include <loops/entry.h>

#include "cuda/interpreter/assembler.h"

namespace dyad::detail::gpu {

template <class Word>
int launch_script(const Script& script, const ScriptLaunchSize& size, cudaStream_t stream);

// This one throws dyad::Error instead.
LaunchScript launcher_on(cudaStream_t stream);

template <class Word>
int load_interpreter();

// This is the TadLauncher for the catalogue's ops. It shares their code with the interpreter of 64-bit words.
int launch_catalogue_tads(const TadJob& job, cudaStream_t stream);

}  // namespace dyad::detail::gpu
