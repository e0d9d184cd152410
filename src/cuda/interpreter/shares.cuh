// Which of an item's elements a thread takes, and how they move between memory and its registers.
#pragma once

#include "cuda/interpreter/lanes.cuh"

namespace dyad::detail::gpu {

// Turns positions into offsets in bytes, for an operand that is not Far.
template <unsigned kCount>
DYAD_DEVICE void locate(const Script& script, const ScriptOperand& operand, unsigned first, unsigned step,
                        unsigned last, int (&offset)[kCount]) {
  const auto position = [&](unsigned i) { return first + i * step < last ? first + i * step : last; };
  DYAD_UNROLL
  for (unsigned i = 0; i < kCount; ++i) offset[i] = static_cast<int>(position(i) * operand.stride);
#pragma unroll 1
  for (unsigned index = 0; index < operand.axis_count; ++index) {
    const NearAxis axis = script.at<NearAxis>(operand.axes, index);
    DYAD_UNROLL
    for (unsigned i = 0; i < kCount; ++i)
      offset[i] = static_cast<int>(offset[i] + position(i) / axis.period * axis.weight);
  }
}

// A thread's share of a whole tile whose operands move in aligned packs.
template <class Word>
class PlainShare {
  static constexpr unsigned kPack = Lanes<Word>::kPack;

 public:
  DYAD_DEVICE explicit PlainShare(unsigned tile)
      : first_pack_(uint64_t{tile} * (blockDim.x * kChunksPerThread) +
                    threadIdx.x / kWarp * (kWarp * kChunksPerThread) + threadIdx.x % kWarp) {}

  DYAD_DEVICE static constexpr unsigned chunks(const Script& /*script*/) { return kChunksPerThread; }

  // Tells the compiler that a whole warp has this value, so that branches on it need not provide for a split.
  DYAD_DEVICE static unsigned same_in_warp(unsigned value) {
#ifdef __CUDA_ARCH__
    value = __shfl_sync(~0U, value, 0);
#endif
    return value;
  }

  DYAD_DEVICE void fetch(const Script& script, const Item& item, unsigned operand, Lanes<Word>& lanes) const {
    const auto move = [&](unsigned chunk, auto& pack) { lanes.set(chunk, pack); };
    if ((script.dense_words >> operand & 1) != 0) [[likely]]
      return transfer_dense<Word>(item, operand, move);
    if (item.is_by_value(operand)) return lanes.fill(item.word(operand));
    transfer<true>(script, item, operand, move);
  }

  DYAD_DEVICE void write(const Script& script, const Item& item, unsigned operand,
                         const Lanes<Word>& lanes) const {
    const auto move = [&](unsigned chunk, auto& pack) { lanes.store(chunk, pack); };
    if ((script.dense_words >> operand & 1) != 0) [[likely]]
      return transfer_dense<Word>(item, operand, move);
    transfer<false>(script, item, operand, move);
  }

 private:
  // Calls move(chunk, its pack in memory).
  template <class T, class Move>
  DYAD_DEVICE void transfer_dense(const Item& item, unsigned index, Move move) const {
    auto* const packs =
        &in_global<Pack<T, kPack>>(ieee::bit_cast<const char*>(item.word(index))) + first_pack_;
    DYAD_UNROLL
    for (unsigned chunk = 0; chunk < kChunksPerThread; ++chunk) move(chunk, packs[chunk * kWarp]);
  }

  // Does the same for an operand that is not one of dense words.
  template <bool kIsInput, class Move>
  DYAD_DEVICE void transfer(const Script& script, const Item& item, unsigned index, Move move) const {
    const auto& operand = script.at<ScriptOperand>(script.operands, index);
    if (operand.reach == Reach::Dense)
      return visit_size<kSizesIn<Word> - sizeof(Word)>(
          operand.log2_size, [&]<class T>(T) { transfer_dense<T>(item, index, move); });
    const char* const data = ieee::bit_cast<const char*>(item.word(index));
    int offset[kChunksPerThread];
    locate(script, operand, static_cast<unsigned>(first_pack_) * kPack, kWarp * kPack, ~0U, offset);
    const auto move_each = [&]<class Stored>(Stored* /*tag*/) {
      DYAD_UNROLL
      for (unsigned chunk = 0; chunk < kChunksPerThread; ++chunk)
        move(chunk, in_global<Stored>(data + offset[chunk]));
    };
    visit_size<kSizesIn<Word>>(operand.log2_size, [&]<class T>(T) {
      if (kIsInput && operand.reach == Reach::Repeats) return move_each(static_cast<Pack<T, 1>*>(nullptr));
      move_each(static_cast<Pack<T, kPack>*>(nullptr));
    });
  }

  uint64_t first_pack_;
};

// A thread's share of any tile. Its elements are evenly spaced, and move one at a time. A lane past the last
// of them repeats that one, so that loads need no guard and ops meet no odd values.
template <class Word>
class AnyShare {
  static constexpr unsigned kPack = Lanes<Word>::kPack;

 public:
  DYAD_DEVICE AnyShare(const Script& script, const Item& item, unsigned tile) {
    const unsigned lanes = script.chunks * kPack;
    const unsigned warp = threadIdx.x / kWarp;
    int64_t left = 0;  // This counts the positions from the first that are inside the array, or the rows.
    unsigned spacing = kWarp;
    if (script.columns == 0) {
      first_ = (int64_t{tile} * (blockDim.x / kWarp) + warp) * (kWarp * lanes) + threadIdx.x % kWarp;
      step_ = kWarp;
      left = item.length - first_;
    } else {
      const unsigned column = (tile % script.tiles_across * (blockDim.x / kWarp) + warp) * kWarpColumns +
                              threadIdx.x % kWarpColumns;
      const unsigned below = tile / script.tiles_across;
      const unsigned row =
          below % script.tiles_down * (kWarpRows * lanes) + threadIdx.x % kWarp / kWarpColumns;
      first_ = (int64_t{below / script.tiles_down} * script.rows + row) * script.columns + column;
      step_ = kWarpRows * script.columns;
      left = column < script.columns ? int64_t{script.rows} - row : 0;
      spacing = kWarpRows;
    }
    count_ = left <= 0                 ? 0
             : left >= lanes * spacing ? lanes
                                       : (static_cast<unsigned>(left) + spacing - 1) / spacing;
  }

  DYAD_DEVICE bool is_empty() const { return count_ == 0; }
  DYAD_DEVICE static unsigned chunks(const Script& script) { return script.chunks; }
  // Some of the warp may have left.
  DYAD_DEVICE static unsigned same_in_warp(unsigned value) { return value; }

  DYAD_DEVICE void fetch(const Script& script, const Item& item, unsigned index, Lanes<Word>& lanes) const {
    if (item.is_by_value(index)) return lanes.fill(item.word(index));
    if (script.at<ScriptOperand>(script.operands, index).reach != Reach::Far)
      return transfer(script, item, index, [&](unsigned lane, auto& element) { lanes.word[lane] = element; });
    transfer_far(script, item, index, script.chunks * kPack,
                 [](Word& word, auto& element) { word = element; });
    Slots<Word>(script, script.chunks).load(script.far_slot, script.chunks, lanes);
  }

  DYAD_DEVICE void write(const Script& script, const Item& item, unsigned index,
                         const Lanes<Word>& lanes) const {
    if (script.at<ScriptOperand>(script.operands, index).reach != Reach::Far) {
      return transfer(script, item, index, [&]<class T>(unsigned lane, T& element) {
        if (lane < count_) element = static_cast<T>(lanes.word[lane]);
      });
    }
    Slots<Word>(script, script.chunks).store(script.far_slot, script.chunks, lanes);
    transfer_far(script, item, index, count_,
                 []<class T>(Word& word, T& element) { element = static_cast<T>(word); });
  }

 private:
  // Calls move(lane, its element in memory).
  template <class Move>
  DYAD_DEVICE void transfer(const Script& script, const Item& item, unsigned index, Move move) const {
    const auto& operand = script.at<ScriptOperand>(script.operands, index);
    // A dense operand starts from the thread's first element, so that it may have any length.
    const bool is_dense = operand.reach == Reach::Dense;
    const char* const data =
        ieee::bit_cast<const char*>(item.word(index)) + (is_dense ? first_ << operand.log2_size : 0);
    const unsigned first = is_dense ? 0 : static_cast<unsigned>(first_);
    int offset[Lanes<Word>::kCount];
    locate(script, operand, first, step_, first + (count_ - 1) * step_, offset);
    visit_size<kSizesIn<Word>>(operand.log2_size, [&]<class T>(T) {
      DYAD_UNROLL
      for (unsigned lane = 0; lane < Lanes<Word>::kCount; ++lane)
        move(lane, in_global<T>(data + offset[lane]));
    });
  }

  // Calls move(a lane's word in the far slot, its element in memory). Such operands are rare, so this is a
  // plain loop.
  template <class Move>
  DYAD_DEVICE void transfer_far(const Script& script, const Item& item, unsigned index, unsigned lanes,
                                Move move) const {
    const auto& operand = script.at<ScriptOperand>(script.operands, index);
    WordChunk<Word>* const slot = Slots<Word>(script, script.chunks).words_of(script.far_slot, script.chunks);
#pragma unroll 1
    for (unsigned lane = 0; lane < lanes; ++lane) {
      int64_t position = first_ + int64_t{lane < count_ ? lane : count_ - 1} * step_;
      const char* element = ieee::bit_cast<const char*>(item.word(index));
#pragma unroll 1
      for (unsigned i = 0; i < operand.axis_count; ++i) {
        const Axis axis = script.at<Axis>(operand.axes, i);
        element += position % axis.extent * axis.stride;
        position /= axis.extent;
      }
      visit_size<kSizesIn<Word>>(operand.log2_size, [&]<class T>(T) {
        move(slot[lane / kPack * kWarp].element[lane % kPack], in_global<T>(element));
      });
    }
  }

  int64_t first_;
  unsigned step_, count_;
};

}  // namespace dyad::detail::gpu
