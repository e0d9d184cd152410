// A call on TADs that are described on the device, where the host cannot read them. It takes three launches:
//   1. A kernel checks the call, writes the views of plan/tads.h, and compares any offsets with them.
//   2. If the offsets follow no pattern, another computes z element by element, and empties the views.
//   3. The ordinary kernel runs on the views.
#pragma once

#include <loops/cuda/job.h>
#include <loops/plan/tads.h>

namespace dyad::detail {

// The axes are not read if the input's buffers are given, and nor is a list that is longer than any rank.
DYAD_INLINE bool reads_axes(const TadRequest& request) {
  return request.input.offsets == nullptr && request.dimension_length > 0 &&
         request.dimension_length <= kMaxRank;
}

struct TadJob {
  // A thread of the second kernel reads each block's verdict.
  static constexpr unsigned kBlocks = gpu::kThreads;

  // The launches pass these to each other, in device memory.
  struct Notes {
    int64_t view[kOperandCount][kMaxShapeInfoWords];
    Offsets verdict[kBlocks];

    DYAD_INLINE void empty_views() {
      AxisList none;
      AxisList nothing;
      none.clear();
      nothing.clear();
      nothing.add(0, 0);
      for (int64_t* info : view) write_view(none, nothing, info);
    }
  };

  TadRequest request;
  Op op;
  Step step;
  bool has_device_extras;  // If so, the step's params are still to be made.
  Notes* notes;
  gpu::FaultRecorder recorder;

  // What was on the host travels here: the shape infos of x, y, z and of the two kinds of TAD, and the axes.
  static constexpr int kInfos = kOperandCount + 2;
  bool carries_info[kInfos], carries_dimension;
  int64_t info[kInfos][kMaxShapeInfoWords];
  int dimension[kMaxRank];

  DYAD_INLINE static const int64_t*& info_in(TadRequest& of, int index) {
    return index < kOperandCount    ? of.arrays.shape_info[index]
           : index == kOperandCount ? of.input.shape_info
                                    : of.z.shape_info;
  }

  // In a kernel, this points at what the job carries in place of the host's memory.
  DYAD_INLINE TadRequest request_on_device() const {
    TadRequest here = request;
    for (int i = 0; i < kInfos; ++i) {
      if (carries_info[i]) info_in(here, i) = info[i];
    }
    if (carries_dimension) here.dimension = dimension;
    return here;
  }
};

}  // namespace dyad::detail
