// One thread's work under a direct plan: load its packs of x and y, run the op, and store z's.
#pragma once

#include <loops/cuda/direct/plan.h>

#include <loops/cuda/compute.cuh>

namespace dyad::detail::gpu {

// Moves one operand's pack between global memory and registers.
template <class Compute, int kOperand>
class DirectAccess {
  static constexpr unsigned kPack = Compute::kPack;
  static constexpr unsigned kPlainSize = kOperand == kX   ? sizeof(typename Compute::X)
                                         : kOperand == kY ? sizeof(typename Compute::Y)
                                                          : sizeof(typename Compute::Z);

 public:
  // This reads only the plan.
  DYAD_DEVICE DirectAccess(const DirectPlan& plan, unsigned position)
      : plan_(plan),
        operand_(plan.operand[kOperand]),
        position_(position),
        offset_(plan.offset_at(operand_, position)) {}

  // It seldom waits for what it loads, so that several loads overlap. prepare() does the rest.
  DYAD_DEVICE Chunk load() const {
    const char* const first = address(offset_);
    if (is_one_chunk()) [[likely]]
      return load_chunk<kPack * kPlainSize>(first);
    Chunk chunk = repeat(operand_.data);
    if (operand_.access == Access::ByValue) return chunk;
    if (operand_.access == Access::Repeated) {
      visit_type(operand_, [&]<class T>(T) { chunk = load_chunk<sizeof(T)>(first); });
    } else if (is_retyped_pack()) {
      visit_type(operand_, [&]<class T>(T) { chunk = load_chunk<kPack * sizeof(T)>(first); });
    } else {
      const Pack<int, kPack> offsets = element_offsets();
      visit_type(operand_, [&]<class T>(T) {
        Pack<T, kPack> pack;
#pragma unroll
        for (unsigned i = 0; i < kPack; ++i)
          pack.element[i] = *reinterpret_cast<const T*>(address(offsets.element[i]));
        chunk = to_chunk(pack);
      });
    }
    return chunk;
  }

  // Keeps the compiler from putting the offset's arithmetic off until it is needed.
  DYAD_DEVICE void locate_now() { offset_ = static_cast<int>(opaque(offset_)); }

  DYAD_DEVICE void prefetch() const {
    if (operand_.is_dense()) prefetch_to_l2(address(offset_));
  }

  // Turns what load() gave into a pack of the op's type.
  DYAD_DEVICE static Chunk prepare(const DirectPlan& plan, Chunk chunk) {
    const DirectOperand& input = plan.operand[kOperand];
    if (input.access == Access::Repeated)
      visit_type(input, [&]<class T>(T) { chunk = repeat(to_pack<T, 1>(chunk).element[0]); });
    return converted<Compute, true>(input, chunk);
  }

  DYAD_DEVICE void store(Chunk chunk) const {
    if (is_one_chunk()) [[likely]]
      return store_chunk<kPack * kPlainSize>(address(offset_), chunk);
    if (is_retyped_pack())
      return visit_type(operand_,
                        [&]<class T>(T) { store_chunk<kPack * sizeof(T)>(address(offset_), chunk); });
    const Pack<int, kPack> offsets = element_offsets();
    visit_type(operand_, [&]<class T>(T) {
      const auto pack = to_pack<T, kPack>(chunk);
#pragma unroll
      for (unsigned i = 0; i < kPack; ++i) {
        if (position_ + i < plan_.length)
          *reinterpret_cast<T*>(address(offsets.element[i])) = pack.element[i];
      }
    });
  }

 private:
  // Calls visitor(T{}) with an integer of the operand's size.
  template <class Visitor>
  DYAD_DEVICE static void visit_type(const DirectOperand& operand, Visitor visitor) {
    constexpr unsigned kSizes = kOperand == kZ ? Compute::kResultSizes : Compute::kInputSizes;
    visit_size<Compute::kIsCatalogue ? kSizes & (2 * kPlainSize - 1) : kPlainSize>(operand.log2_size,
                                                                                   visitor);
  }

  DYAD_DEVICE char* address(int offset) const { return &in_global<char>(operand_.address() + offset); }

  DYAD_DEVICE bool is_whole() const { return position_ + kPack <= plan_.length; }
  DYAD_DEVICE bool is_one_chunk() const { return operand_.access == Access::Packed && is_whole(); }
  DYAD_DEVICE bool is_retyped_pack() const { return operand_.access == Access::Retyped && is_whole(); }

  // An element past the end gets the last one's offset, so that loads need no guard.
  DYAD_DEVICE Pack<int, kPack> element_offsets() const {
    Pack<int, kPack> offsets{{offset_}};
    if (operand_.access == Access::Strided && is_whole()) {
#pragma unroll
      for (unsigned i = 1; i < kPack; ++i)
        offsets.element[i] = static_cast<int>(offset_ + i * operand_.weight[0]);
    } else {
#pragma unroll
      for (unsigned i = 1; i < kPack; ++i)
        offsets.element[i] = plan_.offset_at(operand_, min(position_ + i, plan_.length - 1));
    }
    return offsets;
  }

  const DirectPlan& plan_;
  const DirectOperand& operand_;
  unsigned position_;
  int offset_;
};

// If kLoops, a thread takes packs that lie a grid apart, so the host chooses their number. Once it has the
// first pack's addresses, it goes on if may_load(whether there is such a pack).
template <class Compute, OpSet kSet, bool kLoops, bool kPrefetches, class MayLoad>
DYAD_DEVICE void run_packs(const DirectPlan& plan, MayLoad may_load) {
  using X = DirectAccess<Compute, kX>;
  using Y = DirectAccess<Compute, kY>;
  unsigned position = (blockIdx.x * kThreads + threadIdx.x) * Compute::kPack;
#pragma unroll 1
  for (bool is_first = true;; is_first = false) {
    X x(plan, position);
    Y y(plan, position);
    x.locate_now();
    y.locate_now();
    if (is_first && !may_load(position < plan.length)) return;
    Chunk xs = x.load();
    Chunk ys = y.load();
    // A later pack waits in L2, since registers for it would leave room for fewer threads. Without a loop it
    // is another block's, and a few threads can ask for all of that block's.
    constexpr unsigned kEach = kLoops ? 1 : kPrefetchBytes / kChunkBytes;
    const unsigned later = position + (kEach - 1) * threadIdx.x * Compute::kPack + plan.lookahead;
    if (kPrefetches && (kLoops || threadIdx.x < kThreads / kEach) && later < plan.length) {
      X(plan, later).prefetch();
      Y(plan, later).prefetch();
    }
    // A loop would otherwise hold a plan from shared memory in registers, and spill.
    asm volatile("" ::: "memory");
    const DirectAccess<Compute, kZ> z(plan, position);
    if (plan.prepares_inputs != 0) {
      xs = X::prepare(plan, xs);
      ys = Y::prepare(plan, ys);
    }
    const Chunk zs = apply<Compute, kSet>(plan.op, xs, ys, static_cast<int>(plan.length - position));
    z.store(plan.operand[kZ].access == Access::Packed ? zs : converted<Compute, false>(plan.operand[kZ], zs));
    position += gridDim.x * kThreads * Compute::kPack;
    if (!kLoops || position >= plan.length) return;
  }
}

}  // namespace dyad::detail::gpu
