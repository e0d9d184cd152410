// Keeps a trace's values in vector and mask registers, and in slots of scratch memory when those run out.
#pragma once

#include <xbyak/xbyak.h>

#include <algorithm>
#include <utility>

#include "cpu/fused/tuning.h"
#include "fusion/trace.h"

namespace dyad::detail::cpu::x86 {

// Every value has the same number of lanes, so a narrow one uses only a part of its register. Without
// AVX-512, a mask is a whole vector.
class Registers {
 public:
  Registers(Xbyak::CodeGenerator& code, const Trace& trace, bool has_avx512, const Xbyak::Reg64& scratch)
      : code_(code),
        trace_(trace),
        has_avx512_(has_avx512),
        scratch_(scratch),
        slot_count_(trace.places.size()),
        homes_(trace.nodes.size()) {
    int widest = 4;
    for (const TraceNode& node : trace.nodes)
      widest = std::max({widest, size_of(node.type), size_of(node.result)});
    lanes_ = vector_bytes() / widest;
  }

  [[nodiscard]] int lanes() const { return lanes_; }
  [[nodiscard]] int vector_bytes() const { return has_avx512_ ? 64 : 32; }
  [[nodiscard]] size_t scratch_bytes() const { return slot_count_ * kCacheLine; }

  // Gives the part of a register that lanes of this type fill.
  [[nodiscard]] Xbyak::Xmm view(int index, DType type) const {
    const int bytes = type == DType::Bool ? vector_bytes() : lanes_ * size_of(type);
    if (bytes == 64) return Xbyak::Zmm(index);
    return bytes == 32 ? Xbyak::Xmm(Xbyak::Ymm(index)) : Xbyak::Xmm(index);
  }
  // Registers 0 and 1 hold no value, so an operation of several instructions may use them.
  [[nodiscard]] Xbyak::Xmm spare(int which, DType type) const { return view(which, type); }

  // Starts a straight piece of code that computes these nodes. It finds every other node in its slot.
  void start(const std::vector<int>& nodes) {
    for (Home& home : homes_) home.last_use = home.index = -1;
    for (const int node : nodes) {
      homes_[node].is_saved = false;
      for (const int operand : trace_.nodes[node].operand) {
        if (operand >= 0) homes_[operand].last_use = node;
      }
    }
    vectors_.assign(has_avx512_ ? 32 : 16, -1);
    masks_.assign(7, -1);  // The eighth mask register marks the lanes that exist.
  }

  // The operands of this node stay in their registers until its result has one.
  void begin_node(int node) { current_ = node; }

  [[nodiscard]] bool is_in_register(int node) const { return homes_[node].index >= 0; }
  [[nodiscard]] bool is_read_later(int node) const { return homes_[node].last_use > current_; }
  [[nodiscard]] Xbyak::Address slot(int node) const {
    return code_.ptr[scratch_ + homes_[node].slot * kCacheLine];
  }

  // Gives the number of a register that holds the node.
  int read(int node) {
    if (is_in_register(node)) return homes_[node].index;
    const int index = take(node);
    if (is_mask_register(node)) {
      code_.kmovw(Xbyak::Opmask(index), slot(node));
    } else {
      code_.vmovups(view(index, trace_.nodes[node].result), slot(node));
    }
    return index;
  }

  // Gives a register for the current node's result. It may be that of an operand which is not needed again.
  int write() {
    for (const int operand : trace_.nodes[current_].operand) {
      if (operand >= 0 && homes_[operand].last_use == current_) release(operand);
    }
    return take(current_);
  }

  // Ends a node that has no result, or whose result no later node of this piece reads.
  void end_node() {
    const auto& operands = trace_.nodes[current_].operand;
    for (const int node : {operands[0], operands[1], operands[2], current_}) {
      if (node >= 0 && homes_[node].last_use <= current_) release(node);
    }
  }

  void save(int node) {
    Home& home = homes_[node];
    if (home.is_saved) return;
    if (home.slot < 0) home.slot = static_cast<int>(slot_count_++);
    home.is_saved = true;
    if (is_mask_register(node)) return code_.kmovw(slot(node), Xbyak::Opmask(home.index));
    code_.vmovups(slot(node), view(home.index, trace_.nodes[node].result));
  }

 private:
  struct Home {
    int index = -1, slot = -1, last_use = -1;
    bool is_saved = false;
  };

  [[nodiscard]] bool is_mask_register(int node) const {
    return has_avx512_ && trace_.nodes[node].result == DType::Bool;
  }
  std::vector<int>& file_of(int node) { return is_mask_register(node) ? masks_ : vectors_; }

  void release(int node) {
    if (is_in_register(node)) file_of(node)[std::exchange(homes_[node].index, -1)] = -1;
  }

  // Takes a free register, or else the one whose value lives longest.
  int take(int node) {
    std::vector<int>& file = file_of(node);
    const auto fitness = [&](int holder) {
      if (holder < 0) return INT32_MAX;
      return std::ranges::count(trace_.nodes[current_].operand, holder) > 0 ? -1 : homes_[holder].last_use;
    };
    const auto chosen =
        std::ranges::max_element(file.begin() + (is_mask_register(node) ? 1 : 2), file.end(), {}, fitness);
    if (const int holder = *chosen; holder >= 0) {
      save(holder);
      release(holder);
    }
    *chosen = node;
    return homes_[node].index = static_cast<int>(chosen - file.begin());
  }

  Xbyak::CodeGenerator& code_;
  const Trace& trace_;
  bool has_avx512_;
  Xbyak::Reg64 scratch_;
  int lanes_, current_ = -1;
  size_t slot_count_;  // The first slots belong to the places.
  std::vector<Home> homes_;
  std::vector<int> vectors_, masks_;  // Each register has its node, or -1.
};

}  // namespace dyad::detail::cpu::x86
