/* Dyad's C interface: z = op(x, y) over arrays described by shape-info buffers. */
#ifndef DYAD_DYAD_H
#define DYAD_DYAD_H

#include <dyad/op_numbers.h>
#include <stdint.h> /* NOLINT(modernize-deprecated-headers): this is C */

#define DYAD_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

enum dyad_family { DYAD_TRANSFORM = 0, DYAD_INT = 1, DYAD_BOOL = 2 };

/* The bits that name an element type in a shape info. */
enum dyad_type {
  DYAD_TYPE_BOOL = 1 << 19,
  DYAD_TYPE_INT8 = 1 << 15,
  DYAD_TYPE_INT16 = 1 << 16,
  DYAD_TYPE_INT32 = 1 << 17,
  DYAD_TYPE_INT64 = 1 << 18,
  DYAD_TYPE_UINT8 = 1 << 15 | 1 << 23,
  DYAD_TYPE_UINT16 = 1 << 16 | 1 << 23,
  DYAD_TYPE_UINT32 = 1 << 17 | 1 << 23,
  DYAD_TYPE_UINT64 = 1 << 18 | 1 << 23,
  DYAD_TYPE_FLOAT16 = 1 << 12,
  DYAD_TYPE_BFLOAT16 = 1 << 11,
  DYAD_TYPE_FLOAT32 = 1 << 13,
  DYAD_TYPE_FLOAT64 = 1 << 14
};

enum { DYAD_MAX_RANK = 32, DYAD_MAX_SHAPE_INFO_WORDS = 2 * DYAD_MAX_RANK + 4 };

/* Any status but DYAD_OK sets dyad_last_error and leaves z untouched, except that a fused or batched call may
 * run out of memory part of the way through. */
enum dyad_status { DYAD_OK = 0, DYAD_BAD_ARGUMENT = 1, DYAD_DEVICE_ERROR = 2, DYAD_OUT_OF_MEMORY = 3 };

/* Writes the 2 * rank + 4 words of a shape info. `type` is a dyad_type. Strides count elements, and null
 * strides mean a contiguous array in C order. */
DYAD_API int dyad_make_shape_info(int64_t type, int rank, const int64_t* extents, const int64_t* strides,
                                  int64_t* shape_info);

/* Runs on the CPU, on several threads if the work is large. */
DYAD_API int dyad_exec(int family, int op_num, const void* x, const int64_t* x_shape_info, const void* y,
                       const int64_t* y_shape_info, void* z, const int64_t* z_shape_info, const double* extra,
                       int extra_count);

/* Queues the work on a cudaStream_t of the current device. The data is in device memory, except that a
 * one-element input may be in pageable host memory. That element, the shape infos and the extras are on the
 * host, and are read at once. Pinned memory counts as device memory, so it is read in the stream's order. */
DYAD_API int dyad_cuda_exec(int family, int op_num, const void* x, const int64_t* x_shape_info, const void* y,
                            const int64_t* y_shape_info, void* z, const int64_t* z_shape_info,
                            const double* extra, int extra_count, void* cuda_stream);

/* An input of a fused call. */
typedef struct dyad_input { /* NOLINT(modernize-use-using): this is C */
  const void* data;
  const int64_t* shape_info;
} dyad_input;

/* x and y number the inputs first and then the earlier steps. `type` holds the shape-info bits of the
 * result's type, or 0 for the type that x and y promote to. The last step has z's type. */
typedef struct dyad_step { /* NOLINT(modernize-use-using) */
  int family, op_num, x, y;
  const double* extra;
  int extra_count;
  int64_t type;
} dyad_step;

enum { DYAD_MAX_INPUTS = 32, DYAD_MAX_STEPS = 64 };

/* Runs the steps in one pass over memory, and gives z the bits that one call for each step would. */
DYAD_API int dyad_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps,
                             int step_count, void* z, const int64_t* z_shape_info);
DYAD_API int dyad_cuda_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps,
                                  int step_count, void* z, const int64_t* z_shape_info, void* cuda_stream);

/* The operands of one call in a batch. */
typedef struct dyad_operands { /* NOLINT(modernize-use-using) */
  const void* x;
  const int64_t* x_shape_info;
  const void* y;
  const int64_t* y_shape_info;
  void* z;
  const int64_t* z_shape_info;
} dyad_operands;

/* Checks every item, then gives the results of one call for each, in order. */
DYAD_API int dyad_exec_batch(int family, int op_num, const dyad_operands* items, int item_count,
                             const double* extra, int extra_count);
DYAD_API int dyad_cuda_exec_batch(int family, int op_num, const dyad_operands* items, int item_count,
                                  const double* extra, int extra_count, void* cuda_stream);

/* Waits for the stream, then returns and clears an error that a kernel found in device-resident shape
 * infos or extras. The null stream collects those of every stream, and may wait for the whole GPU to do so.
 */
DYAD_API int dyad_cuda_synchronize(void* cuda_stream);

/* Loads all of Dyad's kernels into the current GPU. Otherwise CUDA loads each at its first use, which waits
 * for the work of every stream. */
DYAD_API int dyad_cuda_load_kernels(void);

/* Gives the driver back the memory that Dyad keeps on the current GPU for later arrays. An array's memory is
 * among that once it has been freed and its stream synchronised. */
DYAD_API int dyad_cuda_trim_memory(void);

/* The message of this thread's latest failure. It is valid until the thread's next failure. */
DYAD_API const char* dyad_last_error(void);

/* The most threads that one call uses. 0 means the cores that this process may use. */
DYAD_API void dyad_set_threads(int count);
DYAD_API int dyad_threads(void);

/* The release of the library that is loaded, such as "0.1.0". */
DYAD_API const char* dyad_version(void);

/* The instruction set in use: "avx512", "avx2" or "baseline". */
DYAD_API const char* dyad_cpu_target(void);

#ifdef __cplusplus
}
#endif

#endif
