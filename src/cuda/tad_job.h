// A call on TADs that are described on the device, where the host cannot read them. It takes two launches:
//   1. The splitter checks the call, writes the views of plan/tads.h, and compares any offsets with them.
//   2. An ordinary kernel runs on the views, or walks the TADs if their offsets follow no pattern.
// Where the host has a guess at the lists, it makes the views too, and plans the second launch from them. The
// offsets are never remembered, since checking them against a pattern costs no more than against a copy.
#pragma once

#include <loops/cuda/job.h>

namespace dyad::detail::gpu {

// A job's lists are the three shape infos, and then these. The last three are the views of the host's guess.
enum : int {
  kInputTadList = kOperandCount,
  kZTadList,
  kAxisList,
  kFirstViewList,
  kTadLists = kFirstViewList + kOperandCount
};

// Calls visit(index, the request's pointer) for each list that the request has.
template <class Visit>
DYAD_INLINE void for_each_list(TadRequest& request, Visit visit) {
  const int64_t** const infos[] = {&request.arrays.shape_info[kX], &request.arrays.shape_info[kY],
                                   &request.arrays.shape_info[kZ], &request.input.shape_info,
                                   &request.z.shape_info};
  DYAD_UNROLL
  for (int i = 0; i < kAxisList; ++i) {
    if (*infos[i] != nullptr) visit(i, *infos[i]);
  }
  if (request.dimension != nullptr) visit(kAxisList, request.dimension);
}

// An input may be z itself, cut by the same offsets. Any other overlap would need a copy.
DYAD_INLINE IrregularTads as_irregular(const TadSplit& split, const Request& request) {
  const Tads* const tads = split.tads;
  IrregularTads result{{tads[kX].offsets, tads[kY].offsets, tads[kZ].offsets}, split.length_of_each(), {}};
  for (int i = kY; i >= kX; --i) {
    const int64_t distance = distance_between(request.data[kZ], request.data[i]);
    const bool is_z = distance == 0 && size_of(split.operand[i].type) == size_of(split.operand[kZ].type) &&
                      tads[i].offsets == tads[kZ].offsets && tads[i].inner == tads[kZ].inner;
    if (!is_z && spans_meet(split.operand[i], split.operand[kZ], distance))
      result.overlap = fault(Cause::Overlap, i);
  }
  return result;
}

struct TadJob {
  TadRequest request;
  OpId op;
  TadNotes* notes;
  FaultRecorder recorder;

  // These come from the host's guess, as do the views.
  bool is_guessed;
  IrregularTads irregular;
  struct {
    int64_t lowest, highest;
    int outer_rank;
  } tads[kOperandCount];

  Lists<kTadLists, kAxisList * kLongestList + kMaxRank * sizeof(int) + kOperandCount * kLongestRemembered>
      lists;
};

extern const KernelLoader kTadSplitter;

}  // namespace dyad::detail::gpu
