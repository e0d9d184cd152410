// Lets clang-tidy read CUDA sources as C++, since it cannot parse a current toolkit's device headers.
// These are declarations only; nothing is built with them.
#pragma once
#pragma GCC system_header

#include <cuda_runtime.h>

#include <algorithm>

#define __CUDACC__
#define __launch_bounds__(...)

extern const uint3 threadIdx, blockIdx;
extern const dim3 gridDim, blockDim;

using std::min;
void __syncthreads();
void __threadfence();
void __threadfence_system();
__attribute__((const)) bool __isGlobal(const void*);
unsigned __umulhi(unsigned, unsigned);
unsigned long long __umul64hi(unsigned long long, unsigned long long);
unsigned __funnelshift_r(unsigned, unsigned, unsigned);
int __ffs(unsigned);
int __popc(unsigned);
void __syncwarp();
int __syncthreads_and(int);
int __syncthreads_or(int);
unsigned __ballot_sync(unsigned, int);
template <class T>
T __shfl_sync(unsigned, T, int, int = 32);
template <class T>
T __shfl_xor_sync(unsigned, T, int, int = 32);
long long clock64();
unsigned atomicOr(unsigned*, unsigned);
int atomicAdd(int*, int);
unsigned long long atomicCAS(unsigned long long*, unsigned long long, unsigned long long);
