/* Dyad's C interface: z = op(x, y) over arrays described by shape-info buffers. */
#ifndef DYAD_DYAD_H
#define DYAD_DYAD_H

#include <dyad/op_numbers.h>
#include <stdint.h> /* NOLINT(modernize-deprecated-headers): this is C */

#define DYAD_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* Only a step of a formula may have the last family. Its op_num is then a dyad_reduction. */
enum dyad_family { DYAD_TRANSFORM = 0, DYAD_INT = 1, DYAD_BOOL = 2, DYAD_REDUCTION = 3 };

enum dyad_reduction {
  DYAD_SUM = 0,
  DYAD_PROD = 1,
  DYAD_MEAN = 2,
  DYAD_VAR = 3,
  DYAD_STD = 4,
  DYAD_MAX = 5,
  DYAD_MIN = 6,
  DYAD_ARGMAX = 7,
  DYAD_ARGMIN = 8,
  DYAD_ANY = 9,
  DYAD_ALL = 10
};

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

/* Runs on the CPU, on several threads if the work is large. Here and below, an op of one operand ignores y.
 */
DYAD_API int dyad_exec(int family, int op_num, const void* x, const int64_t* x_shape_info, const void* y,
                       const int64_t* y_shape_info, void* z, const int64_t* z_shape_info, const double* extra,
                       int extra_count);

/* Queues the work on a cudaStream_t of the current device. The data is in device memory, except that a
 * one-element input may be in pageable host memory. That element, the shape infos and the extras are on the
 * host, and are read at once. Pinned memory counts as device memory, so it is read in the stream's order. */
DYAD_API int dyad_cuda_exec(int family, int op_num, const void* x, const int64_t* x_shape_info, const void* y,
                            const int64_t* y_shape_info, void* z, const int64_t* z_shape_info,
                            const double* extra, int extra_count, void* cuda_stream);

/* Reduces x over the listed axes, or over all of them if `axes` is null. A negative axis counts from the
 * last. z has x's shape without those axes, or with an extent of 1 for each. Only DYAD_VAR and DYAD_STD use
 * `ddof`: they divide by the count less that. */
DYAD_API int dyad_reduce(int reduction, const void* x, const int64_t* x_shape_info, const int* axes,
                         int axis_count, double ddof, void* z, const int64_t* z_shape_info);
DYAD_API int dyad_cuda_reduce(int reduction, const void* x, const int64_t* x_shape_info, const int* axes,
                              int axis_count, double ddof, void* z, const int64_t* z_shape_info,
                              void* cuda_stream);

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

/* These are the limits of a formula, in every interface. */
enum { DYAD_MAX_INPUTS = 1000, DYAD_MAX_STEPS = 10000, DYAD_MAX_OUTPUTS = 64 };

/* Runs the steps in as few passes over memory as it can, and gives z the bits that one call for each step
 * would. */
DYAD_API int dyad_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps,
                             int step_count, void* z, const int64_t* z_shape_info);
DYAD_API int dyad_cuda_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps,
                                  int step_count, void* z, const int64_t* z_shape_info, void* cuda_stream);

/* A step of a formula. It takes as many of `operand` as its op has, which number the inputs first and then
 * the earlier steps. If `type` is 0, the step has the type of the first output that takes it, or else the
 * promoted one. A reduction's extras are 1 if its axes stay or else 0, then ddof, and then its axes. With no
 * axes listed, it takes all, and with a NaN in their place it takes none. */
typedef struct dyad_formula_step { /* NOLINT(modernize-use-using) */
  int family, op_num, operand[3];
  const double* extra;
  int extra_count;
  int64_t type;
} dyad_formula_step;

/* An output takes this value, converted to its own type. The outputs have one shape, unless the formula has
 * a reduction. */
typedef struct dyad_output { /* NOLINT(modernize-use-using) */
  int value;
  const int64_t* shape_info;
} dyad_output;

/* A formula that has been checked and planned for given types and layouts. It keeps none of the caller's
 * memory, runs on either device, and may be run by any number of threads at once. */
typedef struct dyad_prepared dyad_prepared; /* NOLINT(modernize-use-using) */

DYAD_API int dyad_prepare(const int64_t* const* input_shape_infos, int input_count,
                          const dyad_formula_step* steps, int step_count, const dyad_output* outputs,
                          int output_count, dyad_prepared** prepared);
/* It may be null. Work that has been queued on a GPU does not need it. */
DYAD_API void dyad_release(dyad_prepared* prepared);

/* `data` has a pointer for each input, and then for each output. An output may be an input, but not another
 * output. An input of one element is read at each run, so it serves for a number that changes. */
DYAD_API int dyad_run(const dyad_prepared* prepared, const void* const* data);
DYAD_API int dyad_cuda_run(const dyad_prepared* prepared, const void* const* data, void* cuda_stream);

typedef struct dyad_run_item { /* NOLINT(modernize-use-using) */
  const dyad_prepared* prepared;
  const void* const* data;
} dyad_run_item;

/* Checks every item, then gives the results of running each in order. On a GPU, items of one formula share a
 * launch. */
DYAD_API int dyad_run_batch(const dyad_run_item* items, int item_count);
DYAD_API int dyad_cuda_run_batch(const dyad_run_item* items, int item_count, void* cuda_stream);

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

/* The rest of this group is for use inside libnd4j, or wherever else its tables' numbers and its typed extras
 * are at hand. Shape infos and TAD offsets are 64-bit words, and are untyped here because libnd4j's are long
 * long. */
enum dyad_table { DYAD_PAIRWISE_TABLE = 0, DYAD_SCALAR_TABLE = 1, DYAD_BROADCAST_TABLE = 2 };

/* Names the sub-arrays, or TADs, of a call. z's TAD i is op(x's TAD i, y[i]) in the scalar table, and
 * otherwise op(x's TAD i, y), or op(x, y's TAD i) if is_inverse is set. Where shape_info and offsets are
 * null, the TADs span the axes in `dimension`. Where z's two are null, they are the input's. */
typedef struct dyad_tads { /* NOLINT(modernize-use-using) */
  const int* dimension;
  int dimension_length, is_inverse;
  const void *shape_info, *offsets, *z_shape_info, *z_offsets;
} dyad_tads;

typedef struct dyad_legacy_call { /* NOLINT(modernize-use-using) */
  int table, family, op_num;
  /* The shape infos are on the host, and name the types. */
  const void *x, *x_shape_info, *y, *y_shape_info;
  void* z;
  const void* z_shape_info;
  /* There are as many as the op takes. They have z's type in the transform family, and x's in the others. */
  const void* extra;
  /* Without these, the inputs pair with z as in dyad_exec. */
  const dyad_tads* tads;
} dyad_legacy_call;

/* Computes all of z, on several threads if the work is large. */
DYAD_API int dyad_legacy_exec(const dyad_legacy_call* call);
/* Computes z's elements [start, stop) in C order, or its TADs if the call has those, on the calling thread.
 */
DYAD_API int dyad_legacy_exec_range(const dyad_legacy_call* call, int64_t start, int64_t stop);
/* Queues all of z. The extras and what `tads` points to may be on either side, and a kernel checks what is on
 * the device. Everything else is checked at once. */
DYAD_API int dyad_legacy_cuda_exec(const dyad_legacy_call* call, void* cuda_stream);

/* Waits for the stream, then returns and clears an error that a kernel found in device-resident shape
 * infos or extras, unless a later call on the stream has returned it. The null stream collects the errors of
 * every stream, and may wait for the whole GPU to do so. */
DYAD_API int dyad_cuda_synchronize(void* cuda_stream);

/* Loads all of Dyad's kernels into the current GPU. Otherwise CUDA loads each at its first use, which waits
 * for the work of every stream. */
DYAD_API int dyad_cuda_load_kernels(void);

/* Gives the driver back the memory that Dyad keeps on the current GPU for later arrays. An array's memory is
 * among that once it has been freed and its stream synchronised. It may wait for the whole GPU. */
DYAD_API int dyad_cuda_trim_memory(void);

/* The message of this thread's latest failure. It is valid until the thread's next failure. */
DYAD_API const char* dyad_last_error(void);

/* The most threads that one call uses. 0 means the cores that this process may use. */
DYAD_API void dyad_set_threads(int count);
DYAD_API int dyad_threads(void);

/* The release of the library that is loaded, such as "0.2.0". */
DYAD_API const char* dyad_version(void);

/* The instruction set in use: "avx512", "avx2", "neon" or "baseline". */
DYAD_API const char* dyad_cpu_target(void);

/* How formulas run on the CPU, and on the current GPU: "generated" where Dyad makes code for each formula,
 * and "steps" where it runs their ops one by one. The second is null, and sets dyad_last_error, if there is
 * no GPU. */
DYAD_API const char* dyad_cpu_formula_mode(void);
DYAD_API const char* dyad_cuda_formula_mode(void);

#ifdef __cplusplus
}
#endif

#endif
