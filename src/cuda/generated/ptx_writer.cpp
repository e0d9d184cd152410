#include "cuda/generated/ptx_writer.h"

#include <fmt/ranges.h>

#include "cuda/generated/ptx.h"

namespace dyad::detail::gpu {
namespace {

// Gives the suffix of the one instruction that moves a pack, and the number of registers that it takes.
std::pair<std::string, int> pack_transfer(int element_size, int pack) {
  const int word = std::clamp(element_size * pack, 2, std::max(4, element_size));
  const int words = element_size * pack / word;
  return {words == 1 ? fmt::format("u{}", 8 * word) : fmt::format("v{}.u{}", words, 8 * word), words};
}

}  // namespace

Register PtxWriter::parameter(int word, DType type, int byte) {
  return text_.compute(lane_type(type), "ld.param." + ptx_type(type),
                       fmt::format("[{}+{}]", item_, 8 * (1 + word) + byte));
}

// Operands often share a period, and the assembler then finds that they share these instructions.
Register PtxWriter::quotient(const Register& position, int period) {
  const int word = form_.first_period + period;
  if (form_.is_far) return arithmetic("div", position, parameter(word));
  const Register product = arithmetic("mul.hi", position, parameter(word));
  return arithmetic("shr", product, parameter(word, kWord, 4));
}

Register PtxWriter::stride_of(const OperandForm& form, DType type) {
  if (form.is_dense || form.access == Access::Repeated)
    return std::to_string(form.is_dense ? size_of(type) : 0);
  return parameter(form.word + 1);
}

Register PtxWriter::offset_at(const OperandForm& form, DType type, const Register& position) {
  Register offset = arithmetic("mul.lo", position, stride_of(form, type));
  for (int word = form.word + (form.is_dense || form.access == Access::Repeated ? 1 : 2);
       const int period : form.periods) {
    const Register times = quotient(position, period);
    offset = arithmetic("mad.lo", times, parameter(word++), offset);
  }
  return offset;
}

Register PtxWriter::moved(const Register& address, const Register& offset) {
  return text_.compute(kAddress, "add.u64", address,
                       form_.is_far ? offset : text_.compute(kAddress, "cvt.s64.s32", offset));
}

Register PtxWriter::address_at(const Place& place, DType type) {
  return moved(place.start, offset_at(place.form, type, place.position));
}

// Gives the addresses of the place's first `count` elements.
std::vector<std::string> PtxWriter::addresses(const Place& place, DType type, int count) {
  const OperandForm& form = place.form;
  const Register offset = offset_at(form, type, place.position);
  const Register first = moved(place.start, offset);
  std::vector<std::string> all{"[" + first + "]"};
  for (int i = 1; i < count; ++i) {
    if (form.access == Access::Scattered) {
      all.push_back("[" + address_at({form, place.start, arithmetic("add", place.position, i), 1}, type) +
                    "]");
    } else if (form.is_dense) {
      all.push_back(fmt::format("[{}+{}]", first, i * size_of(type)));
    } else {
      all.push_back("[" + moved(place.start, arithmetic("mad.lo", stride_of(form, type), i, offset)) + "]");
    }
  }
  return all;
}

Lanes PtxWriter::load(const Place& place, DType type) {
  const Access access = place.form.access;
  const DType lane = lane_type(type);
  if (access == Access::ByValue) return {parameter(place.form.word, type)};
  Lanes lanes;
  if (access != Access::Packed || place.count == 1) {
    for (const std::string& address : addresses(place, type, access == Access::Repeated ? 1 : place.count))
      lanes.push_back(text_.compute(lane, "ld.global." + ptx_type(type), address));
    return lanes;
  }
  const auto [suffix, count] = pack_transfer(size_of(type), place.count);
  const Register address = address_at(place, type);
  Lanes words(count);
  for (Register& word : words) word = text_.fresh(lane);
  text_.line("ld.global.{} {{{}}}, [{}];", suffix, fmt::join(words, ", "), address);
  if (size_of(type) >= 4) return words;
  for (int i = 0, width = 8 * size_of(type); i < place.count; ++i)
    lanes.push_back(text_.compute(lane, is_signed_integer(type) ? "bfe.s32" : "bfe.u32",
                                  words[i * width / 32], i * width % 32, width));
  return lanes;
}

void PtxWriter::store(const Place& place, DType type, Lanes lanes) {
  lanes.resize(place.count, Register(lanes.front()));
  if (place.form.access != Access::Packed || place.count == 1) {
    for (int i = 0; const std::string& address : addresses(place, type, place.count))
      text_.line("st.global.u{} {}, {};", 8 * size_of(type), address, lanes[i++]);
    return;
  }
  Lanes words;
  for (int i = 0, width = 8 * size_of(type); i < place.count; ++i) {
    if (i * width % 32 == 0) {
      words.push_back(lanes[i]);
    } else {
      words.back() = text_.compute(kWord, "bfi.b32", lanes[i], words.back(), i * width % 32, width);
    }
  }
  const Register address = address_at(place, type);
  text_.line("st.global.{} [{}], {{{}}};", pack_transfer(size_of(type), place.count).first, address,
             fmt::join(words, ", "));
}

std::vector<Lanes> PtxWriter::compute(const Trace& trace, const std::function<Lanes(int, DType)>& read) {
  std::vector<Lanes> values(trace.nodes.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const TraceNode& node = trace.nodes[i];
    if (node.code == Code::Load) values[i] = read(trace.places[node.detail], node.type);
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const TraceNode& node = trace.nodes[i];
    if (node.code == Code::Load || node.code == Code::Store) continue;
    size_t count = 1;
    for (const int operand : node.operand) count = std::max(count, operand < 0 ? 1 : values[operand].size());
    for (size_t lane = 0; lane < count; ++lane) {
      const auto of = [&](int operand) {
        return operand < 0 ? Register() : values[operand][lane % values[operand].size()];
      };
      values[i].push_back(
          operations_.write(node, of(node.operand[0]), of(node.operand[1]), of(node.operand[2])));
    }
  }
  return values;
}

Register PtxWriter::all_of(const Lanes& masks) {
  Register all = masks.front();
  for (const Register& mask : std::span(masks).subspan(1))
    all = text_.compute(DType::Bool, "and.pred", all, mask);
  return all;
}

void PtxWriter::wait_for_earlier_kernels() {
  if (form_.starts_early) text_.line("griddepcontrol.wait;\ngriddepcontrol.launch_dependents;");
}

std::string PtxWriter::finish() const {
  // CUDA 11.8 knows the first version, and 12.1 the second, which allows large parameters.
  constexpr int kMostSmallParameterBytes = 4096;
  return fmt::format(
      ".version {}\n.target {}\n.address_size 64\n{}.visible .entry {}(.param .align 8 .b8 "
      "items[{}])\n.maxntid {}\n{}",
      form_.parameter_bytes() > kMostSmallParameterBytes ? "8.1" : "7.8",
      form_.starts_early ? "sm_90" : "sm_75", operations_.definitions(), kGeneratedKernelName,
      form_.parameter_bytes(), form_.threads, text_.body());
}

}  // namespace dyad::detail::gpu
