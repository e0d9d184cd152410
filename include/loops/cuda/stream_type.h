// CUDA's own names, so that code that only passes them on needs none of its headers.
#pragma once

struct dim3;
struct CUctx_st;
struct CUfunc_st;
struct CUstream_st;
using cudaStream_t = CUstream_st*;
