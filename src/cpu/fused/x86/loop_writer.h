// Writes a Loop::Function: its loops over rows and columns, and its loads and stores.
#pragma once

#include <cstddef>

#include "cpu/fused/loop.h"
#include "cpu/fused/x86/operations.h"
#include "cpu/fused/x86/unrolled.h"

namespace dyad::detail::cpu::x86 {

class LoopWriter : public Xbyak::CodeGenerator {
  using Xmm = Xbyak::Xmm;
  using Label = Xbyak::Label;

 public:
  LoopWriter(std::vector<uint8_t>& buffer, const Trace& trace, std::span<const PlaceUse> uses,
             bool has_avx512)
      : CodeGenerator(buffer.size(), buffer.data()),
        uses_(uses),
        unrolled_(trace, uses, has_avx512 ? 32 : 16, has_avx512 ? 64 : 32),
        trace_(unrolled_.trace),
        has_avx512_(has_avx512),
        registers_(*this, trace_, has_avx512, scratch_),
        operations_(*this, registers_, has_avx512) {
    setDefaultJmpNEAR(true);
    write_function();
  }

  [[nodiscard]] size_t scratch_bytes() const { return registers_.scratch_bytes(); }
  [[nodiscard]] int lanes() const { return registers_.lanes(); }

 private:
  // How a piece of code reaches its arrays.
  enum class Reach {
    Spread,       // It spreads the row's one element over the lanes.
    Whole,        // It takes whole vectors.
    Prefetching,  // It also prefetches.
    Streaming,    // It also streams the outputs that ask for that.
    Aside,        // It takes a whole vector, but stores it in the place's slot.
    Part,         // It takes the lanes that k7 marks, or without AVX-512 one lane.
  };

  void write_function() {
    Label prefetching;
    Label streaming;
    write_nodes(unrolled_.per_call, Reach::Spread);
    cmp(caching_, static_cast<int>(Loop::Caching::Prefetches));
    je(prefetching);
    ja(streaming);
    write_rows(Reach::Whole);
    L(prefetching);
    write_rows(Reach::Prefetching);
    L(streaming);
    write_rows(Reach::Streaming);
    if (unrolled_.has_totals) return;

    L(part_);
    write_part();
    if (has_avx512_) return;
    L(aside_);
    write_nodes(unrolled_.per_vector, Reach::Aside);
    ret();
  }

  // A short row of whole vectors takes few jumps, so all else is out of line.
  void write_rows(Reach reach) {
    Label row;
    Label begin;
    Label body;
    Label end;
    Label next;
    L(row);
    write_nodes(unrolled_.per_row, Reach::Spread);
    xor_(column_, column_);
    if (unrolled_.has_totals) {
      write_whole_vectors(unrolled_.vectors, reach);
    } else {
      test(columns_, ~(long_row() - registers_.lanes()));
      jnz(begin);
      L(body);
      write_whole_vectors(unrolled_.vectors, reach);
      if (unrolled_.vectors > 1) write_whole_vectors(1, reach == Reach::Streaming ? reach : Reach::Whole);
      cmp(column_, columns_);
      jne(end);
      L(next);
    }
    for (size_t place = 0; place < trace_.places.size(); ++place) {
      if (uses_[place] == PlaceUse::Single) continue;
      mov(rax, ptr[places_ + place * sizeof(Elements) + offsetof(Elements, pitch)]);
      add(ptr[places_ + place * sizeof(Elements) + offsetof(Elements, data)], rax);
    }
    dec(rows_);
    jnz(row);
    vzeroupper();
    ret();
    if (unrolled_.has_totals) return;

    L(begin);
    begin_row(body);
    L(end);
    end_row(next);
  }

  [[nodiscard]] int long_row() const { return kShortestAlignedRowVectors * registers_.lanes(); }

  // Without masks, a short row ends with a whole vector that overlaps the one before. An output may be an
  // input, so that vector is computed first, and stored last.
  void begin_row(Label& body) {
    Label is_long;
    cmp(columns_, long_row());
    jae(is_long);
    if (!has_avx512_) {
      cmp(columns_, registers_.lanes());
      jb(body);
      lea(column_, ptr[columns_ - registers_.lanes()]);
      call(aside_);
      xor_(column_, column_);
    }
    jmp(body);

    // A long row first runs up to where its last store is aligned. Other arrays from the same allocator then
    // are too.
    L(is_long);
    const TraceNode& last = trace_.nodes.back();
    mov(stop_, member(last, offsetof(Elements, data)));
    neg(stop_);
    shr(stop_, log2_size_of(last.type));
    and_(stop_, registers_.lanes() - 1);
    call(part_);
    jmp(body);
  }

  void end_row(Label& next) {
    Label by_parts;
    if (!has_avx512_) {
      lea(stop_, ptr[columns_ - registers_.lanes()]);
      cmp(stop_, long_row() - registers_.lanes());
      jae(by_parts);
      for (const int index : unrolled_.per_vector) {
        const TraceNode& node = trace_.nodes[index];
        if (node.code != Code::Store) continue;
        mov(spare_, member(node, offsetof(Elements, data)));
        const DType bits = integer_type(log2_size_of(node.type), false);
        move(registers_.spare(0, bits), ptr[slot_of(node)], bits);
        move(ptr[spare_ + stop_ * size_of(bits)], registers_.spare(0, bits), bits);
      }
      jmp(next);
    }
    L(by_parts);
    mov(stop_, columns_);
    call(part_);
    jmp(next);
  }

  [[nodiscard]] Xbyak::RegExp slot_of(const TraceNode& node) const {
    return scratch_ + node.detail * kCacheLine;
  }

  // This loop takes so many vectors at a time, for as long as there are that many.
  void write_whole_vectors(int vectors, Reach reach) {
    Label again;
    Label done;
    lea(stop_, ptr[columns_ - vectors * registers_.lanes()]);
    cmp(column_, stop_);
    jg(done);
    L(again);
    write_nodes(vectors == 1 ? unrolled_.per_vector : unrolled_.per_group, reach, vectors);
    add(column_, vectors * registers_.lanes());
    cmp(column_, stop_);
    jle(again);
    L(done);
  }

  // This subroutine computes the columns up to stop_, which are fewer than a vector.
  void write_part() {
    Label again;
    Label done;
    L(again);
    mov(spare_, stop_);
    sub(spare_, column_);
    jle(done);
    if (has_avx512_) {
      mov(eax, -1);
      bzhi(rax, rax, spare_);
      kmovw(k7, eax);
      write_nodes(unrolled_.per_vector, Reach::Part);
      mov(column_, stop_);
    } else {
      write_nodes(unrolled_.per_vector, Reach::Part);
      inc(column_);
      jmp(again);
    }
    L(done);
    ret();
  }

  void write_nodes(const std::vector<int>& nodes, Reach reach, int vectors = 1) {
    registers_.start(nodes);
    place_in_spare_ = -1;
    for (const int index : nodes) {
      const TraceNode& node = trace_.nodes[index];
      registers_.begin_node(index);
      if (node.code == Code::Load) {
        load(node, element(index, reach), reach);
        const bool prefetches =
            (reach == Reach::Prefetching || reach == Reach::Streaming) && uses_[node.detail] == PlaceUse::Far;
        if (prefetches && unrolled_.vector_of[index] == vectors - 1) prefetch(node, vectors);
      } else if (node.code == Code::Store && uses_[node.detail] == PlaceUse::TakesTotals) {
        store_totals(node);
      } else if (node.code == Code::Store) {
        store(node, reach == Reach::Aside ? slot_of(node) : element(index, reach), reach);
      } else {
        operations_.write(node);
      }
      if (reach == Reach::Spread) registers_.save(index);
      registers_.end_node();
    }
  }

  Xbyak::RegExp member_address(const TraceNode& node, size_t offset) {
    return places_ + node.detail * sizeof(Elements) + offset;
  }
  Xbyak::Address member(const TraceNode& node, size_t offset) { return ptr[member_address(node, offset)]; }

  // Loading the pointer each time costs less than it would to keep forty of them.
  Xbyak::RegExp element(int index, Reach reach) {
    const TraceNode& node = trace_.nodes[index];
    if (std::cmp_not_equal(std::exchange(place_in_spare_, node.detail), node.detail))
      mov(spare_, member(node, offsetof(Elements, data)));
    const int size = size_of(node.type);
    return reach == Reach::Spread
               ? Xbyak::RegExp(spare_)
               : spare_ + column_ * size + unrolled_.vector_of[index] * registers_.lanes() * size;
  }

  void prefetch(const TraceNode& node, int vectors) {
    const int size = size_of(node.type);
    movsx(rax, word[member_address(node, offsetof(Elements, lines_ahead))]);
    shl(rax, std::countr_zero(kCacheLine));
    add(rax, spare_);
    for (int done = 0; done < vectors * registers_.lanes() * size; done += kCacheLine)
      prefetcht0(ptr[rax + column_ * size + done]);
  }

  void load_into_rax(const Xbyak::RegExp& at, DType type) {
    const bool is_signed = is_signed_integer(type);
    switch (size_of(type)) {
      case 1: return is_signed ? movsx(eax, byte[at]) : movzx(eax, byte[at]);
      case 2: return is_signed ? movsx(eax, word[at]) : movzx(eax, word[at]);
      case 4: return mov(eax, dword[at]);
      default: return mov(rax, qword[at]);
    }
  }

  void load(const TraceNode& node, const Xbyak::RegExp& at, Reach reach) {
    const Xmm whole = operations_.result_of(node);
    if (reach == Reach::Spread || (reach == Reach::Part && !has_avx512_)) {
      if (size_of(node.type) == 4) return vbroadcastss(whole, ptr[at]);
      load_into_rax(at, node.type);
      return operations_.spread(whole, node.result);
    }
    const Xmm z = reach == Reach::Part ? whole | k7 | T_z : whole;
    const bool is_signed = is_signed_integer(node.type);
    if (size_of(node.type) == size_of(node.result)) {
      move(z, ptr[at], node.type);
    } else if (size_of(node.type) == 1) {
      is_signed ? vpmovsxbd(z, ptr[at]) : vpmovzxbd(z, ptr[at]);
    } else {
      is_signed ? vpmovsxwd(z, ptr[at]) : vpmovzxwd(z, ptr[at]);
    }
  }

  // Moves all lanes of this type between a register and memory, in either direction.
  void move(const auto& to, const auto& from, DType type) {
    if (registers_.lanes() * size_of(type) == 4) return vmovd(to, from);
    if (registers_.lanes() * size_of(type) == 8) return vmovq(to, from);
    if (size_of(type) == 2 && has_avx512_) return vmovdqu16(to, from);
    size_of(type) == 8 ? vmovupd(to, from) : vmovups(to, from);
  }

  void store(const TraceNode& node, const Xbyak::RegExp& at, Reach reach) {
    const DType lane = lane_type(node.type);
    const int size = size_of(node.type);
    const Xmm a = operations_.read(node.operand[0], lane);
    if (reach == Reach::Part && !has_avx512_) {
      vmovq(rax, Xmm(a.getIdx()));
      return mov(ptr[at], rax.changeBit(8 * size));
    }
    const Xbyak::Address to = reach == Reach::Part ? ptr[at] | k7 : ptr[at];
    if (size < size_of(lane)) {
      if (has_avx512_) return size == 1 ? vpmovdb(to, a) : vpmovdw(to, a);
      return move(to, packed(a, size), node.type);
    }
    if (reach != Reach::Streaming || uses_[node.detail] != PlaceUse::Far ||
        registers_.lanes() * size != registers_.vector_bytes())
      return move(to, a, node.type);
    Label cached;
    Label done;
    cmp(byte[member_address(node, offsetof(Elements, streams))], 0);
    je(cached);
    lea(rax, to);
    test(al, registers_.vector_bytes() - 1);
    jnz(cached);
    vmovntps(to, a);
    jmp(done);
    L(cached);
    vmovups(to, a);
    L(done);
  }

  void store_totals(const TraceNode& node) {
    static_assert(kMostVectorsInLoop == 4);
    const int totals = registers_.read(node.operand[0]);
    mov(spare_, member(node, offsetof(Elements, data)));
    place_in_spare_ = -1;
    mov(rax, column_);
    shr(rax, std::countr_zero(static_cast<unsigned>(registers_.lanes())));
    size_of(node.type) == 4 ? vmovups(ptr[spare_ + rax * 4], Xmm(totals))
                            : vmovups(ptr[spare_ + rax * 8], Xbyak::Ymm(totals));
  }

  // Puts the low bytes of the 4-byte lanes side by side, without AVX-512. Packing saturates, so it gets them
  // sign-extended.
  Xmm packed(const Xmm& a, int size) {
    const Xmm extended = registers_.spare(0, DType::Int32);
    const auto spare_bits = static_cast<uint8_t>(32 - 8 * size);
    vpslld(extended, a, spare_bits);
    vpsrad(extended, extended, spare_bits);
    vextracti128(xmm1, ymm0, 1);
    vpackssdw(xmm0, xmm0, xmm1);
    if (size == 1) vpacksswb(xmm0, xmm0, xmm0);
    return xmm0;
  }

  // The first five are the arguments of a Loop::Function.
  const Xbyak::Reg64 places_ = rdi, columns_ = rsi, rows_ = rdx, scratch_ = rcx;
  const Xbyak::Reg8 caching_ = r8b;
  const Xbyak::Reg64 column_ = r9, stop_ = r10, spare_ = r11;

  Label part_, aside_;  // These are subroutines.
  std::span<const PlaceUse> uses_;
  Unrolled unrolled_;
  const Trace& trace_;
  bool has_avx512_;
  Registers registers_;
  Operations operations_;
  int64_t place_in_spare_ = -1;  // spare_ holds the address of this place, if there is one.
};

struct MachineCode {
  std::vector<uint8_t> bytes;
  size_t scratch_bytes;
  int lanes;
};

inline MachineCode write_loop(const Trace& trace, std::span<const PlaceUse> uses, bool has_avx512) {
  constexpr size_t kMostBytesForANode = (3 * kMostVectorsInLoop + 6) * 128;  // Each loop has a copy.
  std::vector<uint8_t> bytes((trace.nodes.size() + trace.places.size() + 2) * kMostBytesForANode);
  const LoopWriter writer(bytes, trace, uses, has_avx512);
  return {{writer.getCode(), writer.getCurr()}, writer.scratch_bytes(), writer.lanes()};
}

}  // namespace dyad::detail::cpu::x86
