// What a launch passes to its kernel.
#pragma once

#include <loops/cuda/direct/plan.h>
#include <loops/cuda/lists.h>
#include <loops/cuda/schedule.h>
#include <loops/entry.h>
#include <loops/plan/overlap.h>
#include <loops/plan/tads.h>

// Many kernels have a copy of the checks, so their loops are not unrolled.
#ifdef __CUDA_ARCH__
#define DYAD_KEEP_LOOP _Pragma("unroll 1")
#else
#define DYAD_KEEP_LOOP
#endif

namespace dyad::detail::gpu {

// Where kernels leave the first fault of each stream, until the host collects it.
struct FaultLog {
  static constexpr int kSize = 1024;
  static constexpr unsigned long long kFree = 0, kAnyStream = 1;

  struct Entry {
    unsigned long long owner;
    Fault fault;
    OpId op;
    bool complete;
  };
  Entry entry[kSize];
};

// This says where a kernel records a fault, and as whose.
struct FaultRecorder {
  FaultLog* log;
  bool* has_news;  // in pinned memory, so that the host learns of a complete entry without a copy
  unsigned long long owner;

  DYAD_INLINE bool is_outside_graph() const { return owner != FaultLog::kAnyStream; }
};

// What it takes to walk TADs whose offsets follow no pattern.
struct IrregularTads {
  const int64_t* offsets[kOperandCount];  // An operand that has none keeps to its view.
  int64_t length_of_each;
  Fault overlap;
};

// What src/cuda/tad_splitter.cu leaves in device memory, for the kernel that runs a call on TADs.
struct TadNotes {
  static constexpr unsigned kBlocks = 128;

  Offsets verdict[kBlocks];  // Each block checks its share of the offsets.
  int64_t view[kOperandCount][kMaxShapeInfoWords];
  IrregularTads irregular;
};

// A call whose types the host has checked, but whose shape infos or extras it cannot see.
struct UncheckedCall {
  KernelCall kernel;
  Request request;
  Op op;
  bool has_device_extras;  // If so, the kernel's params are still to be made.
  FaultRecorder recorder;
  const TadNotes* tads;  // or null
};

// Its lists are the three shape infos, and then these.
enum : int { kExtrasList = kOperandCount, kVerdictList, kCallLists };

// A block that checks a call has this in its dynamic shared memory.
struct CheckedCall {
  UncheckedCall call;
  int64_t list[kExtrasList + 1][kMaxShapeInfoWords];
  const IrregularTads* irregular;  // or null
  PairwiseTask task;
  Plan plan;
};

// Checks the shapes and addresses, and plans a call that is not empty in C order. The host does this to a
// guess, and a kernel to the real shape infos, so the two refuse the same calls.
DYAD_INLINE Fault check_arrays(const UncheckedCall& call, const IrregularTads* irregular, PairwiseTask& task,
                               Plan& plan) {
  const Request& request = call.request;
  task.inputs = 2;
  task.outputs = 1;
  task.inputs_read = call.op.reads_only_y() ? 1 << kY : 1 << kX | 1 << kY;
  Fault bad;
  DYAD_KEEP_LOOP
  for (int i = 0; !bad && i < kOperandCount; ++i)
    bad = read_shape_info(request.shape_info[i], request.stated[i], i, task.operand[i]);
  if (!bad) bad = irregular != nullptr ? irregular->overlap : check_shapes(task);
  if (bad || task.length() == 0) return bad;
  for (int i = 0; !bad && i < kOperandCount; ++i) bad = check_pointer(request.data[i], request.stated[i], i);
  DYAD_KEEP_LOOP
  for (int position = kX; !bad && irregular == nullptr && position <= kY; ++position) {
    const KernelOperand& input = call.kernel.operand[position];
    if (input.access != Access::ByValue &&
        overlaps(task.operand[input.given_as], task.operand[kZ],
                 distance_between(request.data[kZ], input.address()), plan.axes[kX], plan.axes[kZ]))
      bad = fault(Cause::Overlap, input.given_as);
  }
  if (!bad) plan_in_c_order(task, plan);
  return bad;
}

// What the host planned from.
using Guess = Lists<kCallLists, 4 * kLongestRemembered>;

struct GuessedJob {
  DirectPlan plan;
  Guess lists;
  UncheckedCall call;
};

struct StagedJob {
  static constexpr int kMaxSteps = 12;
  Schedule schedule;
  bool is_guessed;
  AxisWithDivisor steps[kMaxSteps];
  Guess lists;
};

struct DevicePlannedJob {
  uint32_t type_bits[kOperandCount];
  // These lengths bound the calls that get a direct plan. They are 0 if the types or addresses allow none.
  uint32_t longest_direct, longest_direct_transposed;
  UncheckedCall call;
  Lists<kCallLists, kOperandCount * kLongestList + 2 * kLongestRemembered> lists;
};

// Gives a kernel's handle in the current context, and loads it if need be. Only the CUDA runtime that the
// kernel was built with can do that. It returns a cudaError_t.
using KernelLoader = int (*)(CUfunc_st** handle);

}  // namespace dyad::detail::gpu

struct dyad::detail::GpuKernels {
  gpu::KernelLoader direct, guessed, staged, device_planned;
};
