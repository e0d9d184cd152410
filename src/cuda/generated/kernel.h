// A kernel that the driver has compiled from PTX. Each function throws dyad::Error.
#pragma once

#include <loops/cuda/stream_type.h>

#include <memory>

#include "cuda/generated/geometry.h"

struct CUlib_st;
struct CUkern_st;

namespace dyad::detail::gpu {

// It serves every context and GPU.
class GeneratedKernel {
 public:
  GeneratedKernel(const FusedTask& task, const KernelForm& form);
  GeneratedKernel(const GeneratedKernel&) = delete;
  GeneratedKernel& operator=(const GeneratedKernel&) = delete;

  // Gives the process's one kernel for these steps and this form, or null if formulas must run step by step.
  static std::shared_ptr<const GeneratedKernel> shared(const FusedTask& task, const KernelForm& form);

  // `parameter` has the form's parameter_bytes. A graph that captures the launch holds on to the kernel.
  friend void launch_generated(const std::shared_ptr<const GeneratedKernel>& kernel, int64_t blocks,
                               const void* parameter, cudaStream_t stream);

 private:
  struct Unload {
    void operator()(CUlib_st* library) const;
  };

  std::unique_ptr<CUlib_st, Unload> library_;
  CUkern_st* kernel_ = nullptr;  // It stays null if the driver cannot compile the PTX.
  unsigned threads_;
  bool starts_early_;
};

}  // namespace dyad::detail::gpu
