// Makes a direct plan from shape infos on the device, in one warp. Each lane takes one axis of one operand.
//
// It accepts only calls that are plainly valid and usual, and reports no fault. Whatever it declines goes to
// ../unchecked.cuh, which has every rule.
#pragma once

#include <loops/cuda/job.h>

#include <loops/cuda/packs.cuh>

namespace dyad::detail::gpu {

class WarpPlanner {
 public:
  // The block's first warp makes this. It reads only the job, and sets what of the plan the job decides.
  DYAD_DEVICE WarpPlanner(const DevicePlannedJob& job, DirectPlan& plan)
      : job_(job),
        plan_(plan),
        operand_(min(threadIdx.x / kAxes, unsigned{kZ})),
        axis_(static_cast<int>(threadIdx.x % kAxes)),
        given_(job.call.kernel.operand[operand_]),
        info_(job.lists.actual(given_.given_as)),
        type_bits_(job.type_bits[given_.given_as]) {
    if (leads_operand()) plan.operand[operand_] = {given_, {}};
    if (threadIdx.x < kDirectAxes - 1) plan.period[threadIdx.x] = {};
    if (threadIdx.x == 0) plan.prepares_inputs = 0;
    __syncwarp();
  }

  // Sets the rest of the plan. It can be used only if every lane returns true.
  template <unsigned kPack>
  DYAD_DEVICE bool make_plan() {
    read_axis();
    order_by_z_stride();
    check_overlap();

    const bool moves = extent_ > 1;
    const bool is_fastest = moves && period_ == 1;
    const uint32_t moved = __shfl_sync(kAllLanes, extent_ * stride_, predecessor_, kAxes);
    const uint32_t weight = !moves ? 0 : is_fastest ? stride_ : stride_ - moved;
    const bool is_term = weight != 0 && !is_fastest;

    // The plan has a place for each axis along which some operand does not merely continue.
    const unsigned terms = __ballot_sync(kAllLanes, is_term);
    const unsigned axes = (terms | terms >> kAxes | terms >> 2 * kAxes) & kAllAxes;
    const int place = is_fastest ? 0 : 1 + __popc(axes & ((1U << axis_) - 1));
    const int fastest = __ffs(vote(is_fastest)) - 1;
    const uint32_t first_stride = __shfl_sync(kAllLanes, stride_, fastest, kAxes);
    const uint32_t pack_bytes = kPack << given_.log2_size;
    const bool splits_packs = vote(is_term && period_ % kPack != 0) != 0;
    const bool is_aligned = vote((((is_term ? weight : 0) | given_.data) & (pack_bytes - 1)) != 0) == 0;

    const bool is_transposed = stride_ != 0 && stride_ < first_stride;
    declines_ |= __popc(axes) >= kDirectAxes ||
                 length_ > (is_transposed ? job_.longest_direct_transposed : job_.longest_direct);
    if (declines_ || threadIdx.x >= kOperandCount * kAxes) return !declines_;

    DirectOperand& operand = plan_.operand[operand_];
    if (weight != 0) operand.weight[place] = weight;
    if (operand_ == kZ && (axes >> axis_ & 1) != 0) plan_.period[place - 1] = Period::of(period_);
    if (leads_operand()) {
      operand.access = access_for(given_, first_stride, splits_packs, is_aligned);
      if (operand_ != kZ && operand.needs_preparing()) atomicOr(&plan_.prepares_inputs, 1);
    }
    if (threadIdx.x == 0) plan_.length = length_;
    return true;
  }

 private:
  static constexpr unsigned kAxes = 8;
  static constexpr unsigned kAllAxes = (1U << kAxes) - 1;
  static constexpr unsigned kAllLanes = ~0U;
  // A stride of fewer elements than this has fewer than 2^31 bytes.
  static constexpr uint64_t kStrideLimit = 1 << 28;
  static constexpr uint32_t kReach = kMaxDirectReach;

  DYAD_DEVICE bool leads_operand() const { return threadIdx.x == operand_ * kAxes; }

  // Bit a is the vote of this operand's axis a.
  DYAD_DEVICE unsigned vote(bool yes) const {
    return __ballot_sync(kAllLanes, yes) >> operand_ * kAxes & kAllAxes;
  }

  template <class T>
  DYAD_DEVICE static T of_z(T value, int axis) {
    return __shfl_sync(kAllLanes, value, static_cast<int>(kZ * kAxes) + axis);
  }

  // Axes count from the last, as broadcasting pairs them. Afterwards extent_ is z's, and an input that
  // broadcasts along the axis has a stride of 0.
  DYAD_DEVICE void read_axis() {
    const auto stated_rank = static_cast<uint64_t>(info_[0]);
    declines_ = stated_rank > kAxes;
    const int rank = declines_ ? 0 : static_cast<int>(stated_rank);
    const uint64_t extent = axis_ < rank ? info_[rank - axis_] : 1;
    const uint64_t stated_stride = axis_ < rank ? info_[2 * rank - axis_] : 0;
    int64_t flags = declines_ ? 0 : info_[rank == 0 ? 3 : 2 * rank + 1];
    if (rank == 0 && (flags == 'c' || flags == 'f')) flags = info_[1];  // This is the short form.
    const auto kind = static_cast<uint32_t>(flags & (kUnsupportedBits | kEmptyBit | kTypeBits));
    declines_ |= kind != type_bits_ && kind != 0;

    // A negative extent or stride is a huge one here.
    const uint64_t stride = extent == 1 ? 0 : stated_stride;
    declines_ |= extent - 1 >= kMaxDirectLength || stride >= kStrideLimit;
    stride_ = static_cast<uint32_t>(stride) << given_.log2_size;
    const uint64_t span = uint64_t{static_cast<uint32_t>(extent - 1)} * stride_;
    span_ = static_cast<uint32_t>(span);
    extent_ = of_z(static_cast<uint32_t>(extent), axis_);
    z_stride_ = of_z(stride_, axis_);
    z_rank_ = of_z(rank, 0);

    // An input of a higher rank than z's must have z's extents, or one element.
    const bool has_z_extents = vote(extent != extent_) == 0;
    const bool is_single = vote(extent != 1) == 0;
    const bool broadcasts = rank <= z_rank_ && (extent == extent_ || extent == 1);
    declines_ |= span >= kReach || !(broadcasts || has_z_extents || is_single);
    declines_ |= extent_ > 1 && z_stride_ == 0;
  }

  // Positions count z's elements in the order of its memory. This finds the axis's period, and which axis
  // comes just before it in that order.
  DYAD_DEVICE void order_by_z_stride() {
    constexpr int kAtOnce = 4;
    uint32_t predecessor_stride = 0;
#pragma unroll 1
    for (int first = 0; first < z_rank_; first += kAtOnce) {
#pragma unroll
      for (int other = first; other < first + kAtOnce; ++other) {
        const uint32_t extent = __shfl_sync(kAllLanes, extent_, other);
        const uint32_t stride = __shfl_sync(kAllLanes, z_stride_, other);
        declines_ |= __umulhi(length_, extent) != 0 || (other != axis_ && stride != 0 && stride == z_stride_);
        length_ *= extent;
        period_ *= stride < z_stride_ ? extent : 1;
        const bool is_nearer = stride < z_stride_ && stride > predecessor_stride;
        predecessor_ = is_nearer ? other : predecessor_;
        predecessor_stride = is_nearer ? stride : predecessor_stride;
      }
    }
  }

  // An input must be z itself, or lie wholly before or after it.
  DYAD_DEVICE void check_overlap() {
    uint32_t bytes = span_;
#pragma unroll
    for (unsigned distance = 1; distance < kAxes; distance *= 2)
      bytes = min(bytes + __shfl_xor_sync(kAllLanes, bytes, distance), kReach);
    declines_ |= bytes == kReach;
    bytes += 1U << given_.log2_size;
    const uint32_t z_bytes = of_z(bytes, 0);
    const uint64_t start = given_.data;
    const uint64_t z_start = job_.call.kernel.operand[kZ].data;
    const bool is_z = start == z_start && bytes == z_bytes && stride_ == z_stride_;
    declines_ |=
        !(given_.access == Access::ByValue || is_z || start + bytes <= z_start || z_start + z_bytes <= start);
  }

  const DevicePlannedJob& job_;
  DirectPlan& plan_;
  unsigned operand_;  // The last eight lanes repeat z's work.
  int axis_;
  KernelOperand given_;
  const int64_t* info_;
  uint32_t type_bits_;

  bool declines_ = false;
  int z_rank_ = 0, predecessor_ = 0;
  uint32_t extent_ = 1, period_ = 1, length_ = 1;
  uint32_t stride_ = 0, z_stride_ = 0, span_ = 0;  // in bytes
};

}  // namespace dyad::detail::gpu
