#include "cuda/generated/ptx_operations.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace dyad::detail::gpu {

std::string PtxOperations::write(const TraceNode& node, const std::string& a, const std::string& b,
                                 const std::string& c) {
  const DType lane = node.result;
  const std::string type = ptx_type(node.type);
  const std::string bits = ptx_bits(node.type);
  const auto compute = [&](const std::string& instruction, const auto&... operands) {
    return text_.compute(lane, instruction, operands...);
  };
  // Without .rn, the assembler would fuse a product into a sum.
  const std::string rounded = (is_float(node.type) ? ".rn." : ".") + type;
  const auto count = [&] {
    return size_of(node.type) == 8 ? text_.compute(DType::UInt32, "cvt.u32.u64", b) : b;
  };
  // PTX's own minimum and maximum of floats have other rules for NaNs and zeros.
  const auto a_if = [&](const char* relation) {
    return compute("selp." + bits, a, b, text_.compute(DType::Bool, relation + type, a, b));
  };
  switch (node.code) {
    case Code::Constant: return compute("mov." + bits, fmt::format("{:#x}", node.detail));
    case Code::Add: return compute("add" + rounded, a, b);
    case Code::Subtract: return compute("sub" + rounded, a, b);
    case Code::Multiply: return compute((is_float(node.type) ? "mul" : "mul.lo") + rounded, a, b);
    case Code::Divide: return compute("div" + rounded, a, b);
    case Code::Fma: return compute("fma" + rounded, a, b, c);
    case Code::Sqrt: return compute("sqrt" + rounded, a);
    case Code::Abs: return compute("abs." + type, a);
    case Code::Floor: return compute("cvt.rmi." + type + "." + type, a);
    case Code::Trunc: return compute("cvt.rzi." + type + "." + type, a);
    case Code::Min: return is_float(node.type) ? a_if("setp.lt.") : compute("min." + type, a, b);
    case Code::Max: return is_float(node.type) ? a_if("setp.gt.") : compute("max." + type, a, b);
    case Code::InverseOfOrdinary: {
      if (node.type == DType::Float64) return compute("rcp.rn.f64", a);
      const std::string rough = compute("rcp.approx.ftz.f32", a);  // as in ops/lanes/scalar.h
      return compute("fma.rn.f32", rough, compute("fma.rn.f32", compute("neg.f32", a), rough, "0f3F800000"),
                     rough);
    }
    case Code::And: return compute("and." + bits, a, b);
    case Code::Or: return compute("or." + bits, a, b);
    case Code::Xor: return compute("xor." + bits, a, b);
    case Code::Not: return compute("not.pred", a);
    case Code::ShiftLeft: return compute("shl." + bits, a, count());
    case Code::ShiftRight: return compute("shr." + type, a, count());
    case Code::Equal: return compute("setp.eq." + type, a, b);
    case Code::Less: return compute("setp.lt." + type, a, b);
    case Code::LessOrEqual: return compute("setp.le." + type, a, b);
    case Code::Unordered: return compute("setp.nan." + type, a, b);
    case Code::Select: return compute("selp." + bits, a, b, c);
    case Code::Convert: return convert(lane, node.type, a);
    case Code::Lookup: return look_up(node, a);
    case Code::Call: return call(node, a, b);
    default: DYAD_UNREACHABLE();
  }
}

std::string PtxOperations::convert(DType to, DType from, const std::string& a) {
  if (from == DType::Float16) {
    if (to == DType::Int32) return a;
    text_.line("cvt.u16.u32 %half, {};", a);
    return text_.compute(to, "cvt.f32.f16", "%half");
  }
  if (to == DType::Float16) {
    text_.line("cvt.rn.f16.f32 %half, {};", a);
    return text_.compute(to, "cvt.u32.u16", "%half");
  }
  const bool is_exact = is_float(to) ? from == DType::Float32 : !is_float(from);
  return text_.compute(to,
                       fmt::format("cvt{}.{}.{}",
                                   is_exact       ? ""
                                   : is_float(to) ? ".rn"
                                                  : ".rzi",
                                   ptx_type(to), ptx_type(from)),
                       a);
}

std::string PtxOperations::look_up(const TraceNode& node, const std::string& index) {
  const int size = size_of(node.result);
  const auto table = static_cast<size_t>(std::ranges::find(tables_, node.detail) - tables_.begin());
  if (table == tables_.size()) {
    tables_.push_back(node.detail);
    const std::span bytes(ieee::bit_cast<const uint8_t*>(node.detail), 32 * static_cast<size_t>(size));
    tables_text_ += fmt::format(".global .align 128 .b8 table{}[{}] = {{{}}};\n", table, bytes.size(),
                                fmt::join(bytes, ","));
  }
  const std::string start = text_.compute(DType::UInt64, "mov.u64", fmt::format("table{}", table));
  const std::string address = text_.compute(DType::UInt64, "mad.wide.u32", index, size, start);
  return text_.compute(node.result, fmt::format("ld.global.nc.{}", ptx_bits(node.result)),
                       "[" + address + "]");
}

std::string PtxOperations::call(const TraceNode& node, const std::string& x, const std::string& y) {
  const Instruction& instruction = bytecode_.maker_of(static_cast<int>(node.detail));
  const auto widened = [&](const std::string& lane) {
    return size_of(node.type) == 8 ? lane : text_.compute(DType::UInt64, "cvt.u64.u32", lane);
  };
  const std::string first = widened(x);
  const std::string second = widened(y);
  const std::string word = text_.fresh(DType::UInt64);
  text_.line("{{\n.param .b64 x;\n.param .b64 y;\n.param .b32 signs;\n.param .b64 z;");
  text_.line("st.param.b64 [x], {};\nst.param.b64 [y], {};\nst.param.b32 [signs], {};", first, second,
             (instruction.params.x_is_signed ? 1 : 0) + (instruction.params.y_is_signed ? 2 : 0));
  text_.line("call (z), {}, (x, y, signs);\nld.param.b64 {}, [z];\n}}", whole_ops_.name_for(instruction),
             word);
  return size_of(node.result) == 8 ? word : text_.compute(node.result, "cvt.u32.u64", word);
}

}  // namespace dyad::detail::gpu
