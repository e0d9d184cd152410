// Writes the AVX2 or AVX-512 instructions of each node that touches no array.
#pragma once

#include "cpu/fused/x86/registers.h"

namespace dyad::detail::cpu::x86 {

// Whether the instruction set has a short way to do this. Otherwise the op's ordinary kernel is as fast.
inline bool can_write(const TraceNode& node, bool has_avx512) {
  const bool is_long = is_integer(node.type) && size_of(node.type) == 8;
  const bool is_unsigned = node.type == DType::UInt32 || node.type == DType::UInt64;
  switch (node.code) {
    case Code::Lookup:
    case Code::Call:
    case Code::InverseOfOrdinary: return false;
    case Code::Divide: return is_float(node.type);
    case Code::Select: return node.type != DType::Float16;
    case Code::Multiply:
    case Code::Min:
    case Code::Max: return has_avx512 || !is_long;
    case Code::ShiftRight: return has_avx512 || node.type != DType::Int64;
    case Code::Less:
    case Code::LessOrEqual: return has_avx512 || !is_unsigned;
    case Code::Convert:
      return has_avx512 || is_float(node.type) == is_float(node.result) || node.type == DType::Int32 ||
             node.result == DType::Int32;
    default: return true;
  }
}

// Calls the instruction for lanes of 4 or of 8 bytes.
#define DYAD_BY_SIZE(type, four, eight, ...) \
  (size_of(type) == 8 ? code_.eight(__VA_ARGS__) : code_.four(__VA_ARGS__))

class Operations {
  using Xmm = Xbyak::Xmm;
  using Operand = Xbyak::Operand;
  using Opmask = Xbyak::Opmask;

 public:
  Operations(Xbyak::CodeGenerator& code, Registers& registers, bool has_avx512)
      : code_(code), registers_(registers), has_avx512_(has_avx512) {}

  void write(const TraceNode& node) {
    if (node.code == Code::Constant) {
      code_.mov(code_.rax, node.detail);
      return spread(result_of(node), node.type);
    }
    if (node.code == Code::Select) return select(node);
    if (node.code == Code::Pairs) return add_pairs(node);
    if (node.code == Code::Fma) return fused_multiply_add(node);
    if (node.type == DType::Bool) return combine_masks(node);
    if (node.operand[1] < 0) return of_one(node);

    // Only the second operand can come straight from its slot.
    auto [first, second, none] = node.operand;
    const bool commutes = node.code == Code::Add || node.code == Code::Multiply || node.code == Code::And;
    if (commutes && !registers_.is_in_register(first)) std::swap(first, second);
    const Xmm a = read(first, node.type);
    with_operand(second, node.type, [&](const Operand& b) {
      if (node.result == DType::Bool) return compare(node, a, b);
      is_float(node.type) ? of_two_floats(node, result_of(node), a, b)
                          : of_two_integers(node, result_of(node), a, b);
    });
  }

  // Fills the lanes with the low bits of rax.
  void spread(const Xmm& z, DType type) {
    const Xmm low(z.getIdx());
    code_.vmovq(low, code_.rax);
    if (type == DType::Float16) return code_.vpbroadcastw(z, low);
    DYAD_BY_SIZE(type, vpbroadcastd, vpbroadcastq, z, low);
  }

  Xmm read(int node, DType type) { return registers_.view(registers_.read(node), type); }
  Xmm result_of(const TraceNode& node) { return registers_.view(registers_.write(), node.result); }

 private:
  template <class Use>
  void with_operand(int node, DType type, Use use) {
    registers_.is_in_register(node) || registers_.is_read_later(node) ? use(read(node, type))
                                                                      : use(registers_.slot(node));
  }

  Xmm all_ones(DType type) {
    const Xmm ones = registers_.spare(1, type);
    has_avx512_ ? code_.vpternlogd(ones, ones, ones, 0xff) : code_.vpcmpeqd(ones, ones, ones);
    return ones;
  }

  // Takes the low half of each of four 8-byte lanes, without AVX-512.
  void halve_lanes(const Xmm& z, const Xmm& a) {
    const Xbyak::Ymm both(z.getIdx());
    code_.vpshufd(both, Xbyak::Ymm(a.getIdx()), 0b1000);
    code_.vpermq(both, both, 0b1000);
  }

  void of_one(const TraceNode& node) {
    constexpr uint8_t kDown = 9;  // These two also keep the inexact flag as it is.
    constexpr uint8_t kTowardZero = 11;
    const DType type = node.type;
    const Xmm a = read(node.operand[0], type);
    const Xmm z = result_of(node);
    if (node.code == Code::Convert) return convert(z, node.result, a, type);
    if (node.code == Code::Sqrt) return DYAD_BY_SIZE(type, vsqrtps, vsqrtpd, z, a);
    if (node.code == Code::Abs) {
      const Xmm magnitude = all_ones(type);
      DYAD_BY_SIZE(type, vpsrld, vpsrlq, magnitude, magnitude, 1);
      return code_.vandps(z, a, magnitude);
    }
    const uint8_t mode = node.code == Code::Floor ? kDown : kTowardZero;
    has_avx512_ ? DYAD_BY_SIZE(type, vrndscaleps, vrndscalepd, z, a, mode)
                : DYAD_BY_SIZE(type, vroundps, vroundpd, z, a, mode);
  }

  void convert(const Xmm& z, DType to, const Xmm& a, DType from) {
    if (from == DType::Float16) return to == DType::Float32 ? code_.vcvtph2ps(z, a) : code_.vpmovzxwd(z, a);
    if (to == DType::Float16) return code_.vcvtps2ph(z, a, 0);
    if (is_float(from) && is_float(to)) return DYAD_BY_SIZE(from, vcvtps2pd, vcvtpd2ps, z, a);
    if (is_integer(from) && is_integer(to)) {
      if (size_of(from) == 8) return has_avx512_ ? code_.vpmovqd(z, a) : halve_lanes(z, a);
      return from == DType::Int32 ? code_.vpmovsxdq(z, a) : code_.vpmovzxdq(z, a);
    }
    switch (is_float(from) ? to : from) {
      case DType::Int32:
        return is_float(from) ? DYAD_BY_SIZE(from, vcvttps2dq, vcvttpd2dq, z, a)
                              : DYAD_BY_SIZE(to, vcvtdq2ps, vcvtdq2pd, z, a);
      case DType::UInt32:
        return is_float(from) ? DYAD_BY_SIZE(from, vcvttps2udq, vcvttpd2udq, z, a)
                              : DYAD_BY_SIZE(to, vcvtudq2ps, vcvtudq2pd, z, a);
      case DType::Int64:
        return is_float(from) ? DYAD_BY_SIZE(from, vcvttps2qq, vcvttpd2qq, z, a)
                              : DYAD_BY_SIZE(to, vcvtqq2ps, vcvtqq2pd, z, a);
      default:
        return is_float(from) ? DYAD_BY_SIZE(from, vcvttps2uqq, vcvttpd2uqq, z, a)
                              : DYAD_BY_SIZE(to, vcvtuqq2ps, vcvtuqq2pd, z, a);
    }
  }

  void of_two_floats(const TraceNode& node, const Xmm& z, const Xmm& a, const Operand& b) {
    switch (node.code) {
      case Code::Add: return DYAD_BY_SIZE(node.type, vaddps, vaddpd, z, a, b);
      case Code::Subtract: return DYAD_BY_SIZE(node.type, vsubps, vsubpd, z, a, b);
      case Code::Multiply: return DYAD_BY_SIZE(node.type, vmulps, vmulpd, z, a, b);
      case Code::Divide: return DYAD_BY_SIZE(node.type, vdivps, vdivpd, z, a, b);
      case Code::Min: return DYAD_BY_SIZE(node.type, vminps, vminpd, z, a, b);
      case Code::Max: return DYAD_BY_SIZE(node.type, vmaxps, vmaxpd, z, a, b);
      default: DYAD_UNREACHABLE();
    }
  }

  void of_two_integers(const TraceNode& node, const Xmm& z, const Xmm& a, const Operand& b) {
    const DType type = node.type;
    const bool is_signed = is_signed_integer(type);
    switch (node.code) {
      case Code::Add: return DYAD_BY_SIZE(type, vpaddd, vpaddq, z, a, b);
      case Code::Subtract: return DYAD_BY_SIZE(type, vpsubd, vpsubq, z, a, b);
      case Code::Multiply: return DYAD_BY_SIZE(type, vpmulld, vpmullq, z, a, b);
      case Code::Min:
        return is_signed ? DYAD_BY_SIZE(type, vpminsd, vpminsq, z, a, b)
                         : DYAD_BY_SIZE(type, vpminud, vpminuq, z, a, b);
      case Code::Max:
        return is_signed ? DYAD_BY_SIZE(type, vpmaxsd, vpmaxsq, z, a, b)
                         : DYAD_BY_SIZE(type, vpmaxud, vpmaxuq, z, a, b);
      case Code::And: return code_.vandps(z, a, b);
      case Code::Or: return code_.vorps(z, a, b);
      case Code::Xor: return code_.vxorps(z, a, b);
      case Code::ShiftLeft: return DYAD_BY_SIZE(type, vpsllvd, vpsllvq, z, a, b);
      case Code::ShiftRight:
        return is_signed ? DYAD_BY_SIZE(type, vpsravd, vpsravq, z, a, b)
                         : DYAD_BY_SIZE(type, vpsrlvd, vpsrlvq, z, a, b);
      default: DYAD_UNREACHABLE();
    }
  }

  // The first rounds add neighbours within each 16 bytes, and the later ones add neighbouring 16 bytes.
  void add_pairs(const TraceNode& node) {
    const Xbyak::Ymm a = whole(registers_.read(node.operand[0]));
    const Xbyak::Ymm b = whole(registers_.read(node.operand[1]));
    const Xbyak::Ymm low = whole(0);
    const Xbyak::Ymm high = whole(1);
    const bool is_long = size_of(node.type) == 8;
    if (node.detail < (is_long ? 1 : 2)) {
      code_.vshufps(low, a, b, is_long ? 0x44 : 0x88);
      code_.vshufps(high, a, b, is_long ? 0xee : 0xdd);
    } else if (has_avx512_) {
      code_.vshuff32x4(low, a, b, 0x88);
      code_.vshuff32x4(high, a, b, 0xdd);
    } else {
      code_.vblendps(low, a, b, 0xf0);
      code_.vperm2f128(high, a, b, 0x21);
    }
    const TraceNode sum{Code::Add, node.type, node.type};
    is_float(node.type) ? of_two_floats(sum, result_of(node), low, high)
                        : of_two_integers(sum, result_of(node), low, high);
  }

  [[nodiscard]] Xbyak::Ymm whole(int index) const {
    return has_avx512_ ? Xbyak::Zmm(index) : Xbyak::Ymm(index);
  }

  // The instruction overwrites its addend, which may be needed again.
  void fused_multiply_add(const TraceNode& node) {
    const Xmm sum = registers_.spare(0, node.type);
    const Xmm a = read(node.operand[0], node.type);
    with_operand(node.operand[2], node.type, [&](const Operand& c) { code_.vmovups(sum, c); });
    with_operand(node.operand[1], node.type,
                 [&](const Operand& b) { DYAD_BY_SIZE(node.type, vfmadd231ps, vfmadd231pd, sum, a, b); });
    code_.vmovups(result_of(node), sum);
  }

  void compare(const TraceNode& node, const Xmm& a, const Operand& b) {
    const DType type = node.type;
    // x86 numbers the relations in the order of their codes.
    const auto relation = static_cast<uint8_t>(static_cast<int>(node.code) - static_cast<int>(Code::Equal));
    if (has_avx512_) {
      const Opmask z(registers_.write());
      if (is_float(type)) return DYAD_BY_SIZE(type, vcmpps, vcmppd, z, a, b, relation);
      return is_signed_integer(type) ? DYAD_BY_SIZE(type, vpcmpd, vpcmpq, z, a, b, relation)
                                     : DYAD_BY_SIZE(type, vpcmpud, vpcmpuq, z, a, b, relation);
    }
    const Xmm mask = result_of(node);
    const Xmm z = registers_.view(mask.getIdx(), type);
    if (is_float(type)) {
      DYAD_BY_SIZE(type, vcmpps, vcmppd, z, a, b, relation);
    } else if (node.code == Code::Equal) {
      DYAD_BY_SIZE(type, vpcmpeqd, vpcmpeqq, z, a, b);
    } else if (node.code == Code::Less) {
      code_.vmovups(registers_.spare(0, type), b);
      DYAD_BY_SIZE(type, vpcmpgtd, vpcmpgtq, z, registers_.spare(0, type), a);
    } else {
      DYAD_BY_SIZE(type, vpcmpgtd, vpcmpgtq, z, a, b);
      code_.vxorps(z, z, all_ones(type));
    }
    if (z.isXMM()) code_.vpmovsxdq(mask, z);
  }

  void combine_masks(const TraceNode& node) {
    const int a = registers_.read(node.operand[0]);
    const int b = node.code == Code::Not ? a : registers_.read(node.operand[1]);
    const int z = registers_.write();
    if (!has_avx512_) {
      const Xmm other = node.code == Code::Not ? all_ones(DType::Bool) : registers_.view(b, DType::Bool);
      const TraceNode bitwise{node.code == Code::Not ? Code::Xor : node.code, DType::Int32, DType::Int32};
      return of_two_integers(bitwise, registers_.view(z, DType::Bool), registers_.view(a, DType::Bool),
                             other);
    }
    switch (node.code) {
      case Code::And: return code_.kandw(Opmask(z), Opmask(a), Opmask(b));
      case Code::Or: return code_.korw(Opmask(z), Opmask(a), Opmask(b));
      case Code::Xor: return code_.kxorw(Opmask(z), Opmask(a), Opmask(b));
      default: return code_.knotw(Opmask(z), Opmask(a));
    }
  }

  void select(const TraceNode& node) {
    const int mask = registers_.read(node.operand[2]);
    const Xmm unless = read(node.operand[1], node.type);
    with_operand(node.operand[0], node.type, [&](const Operand& chosen) {
      const Xmm z = result_of(node);
      if (has_avx512_) return DYAD_BY_SIZE(node.type, vblendmps, vblendmpd, z | Opmask(mask), unless, chosen);
      const Xmm narrowed = registers_.spare(0, node.type);
      if (z.isXMM()) halve_lanes(narrowed, Xmm(mask));
      code_.vblendvps(z, unless, chosen, z.isXMM() ? narrowed : registers_.view(mask, node.type));
    });
  }

  Xbyak::CodeGenerator& code_;
  Registers& registers_;
  bool has_avx512_;
};

#undef DYAD_BY_SIZE

}  // namespace dyad::detail::cpu::x86
