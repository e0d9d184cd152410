// A thread first tries its whole pack on the ops' usual paths. If the pack is cut short or a guard fails, it
// has written nothing, and goes through the elements one by one, with calls for the ops that have other
// paths.
#include "cuda/generated/ptx.h"

#include <fmt/ranges.h>

#include "cuda/generated/ptx_operations.h"
#include "fusion/tracer.h"

namespace dyad::detail::gpu {
namespace {

using Register = std::string;
using Lanes = std::vector<Register>;  // A value that is the same across the pack has one.

constexpr DType kWord = DType::UInt32;
constexpr DType kAddress = DType::UInt64;

class KernelWriter {
 public:
  KernelWriter(const FusedTask& task, const KernelForm& form)
      : bytecode_(write_bytecode(task)),
        form_(form),
        operations_(text_, bytecode_),
        index_(form.is_far ? kAddress : kWord),
        index_name_(ptx_type(index_)) {}

  std::string write() && {
    const Register block = find_item();
    form_.is_tiled ? find_pack_in_tile(block) : find_pack(block);
    const Trace usual = trace_all(bytecode_, RarePaths::Guard);
    if (form_.starts_early) text_.line("griddepcontrol.wait;\ngriddepcontrol.launch_dependents;");
    if (!usual.is_never_right) {
      if (form_.pack > 1) text_.line("@{} bra one_by_one;", compare("lt", count_, form_.pack));
      write_trace(usual, position_, form_.pack);
      text_.line("ret;");
    }
    if (form_.pack > 1 || usual.guard >= 0 || usual.is_never_right) {
      text_.line("one_by_one:");
      write_trace(trace_all(bytecode_, RarePaths::Call), position_, 1);
      if (form_.pack > 1) {
        text_.line("add.{0} {1}, {1}, 1;\nsub.{0} {2}, {2}, 1;", index_name_, position_, count_);
        text_.line("@{} bra one_by_one;", compare("ne", count_, 0));
      }
      text_.line("ret;");
    }
    // CUDA 11.8 knows the first version, and 12.1 the second, which allows large parameters.
    constexpr int kMostSmallParameterBytes = 4096;
    return fmt::format(
        ".version {}\n.target {}\n.address_size 64\n{}.visible .entry {}(.param .align 8 .b8 "
        "items[{}])\n.maxntid {}\n{}",
        form_.parameter_bytes() > kMostSmallParameterBytes ? "8.1" : "7.8",
        form_.starts_early ? "sm_90" : "sm_75", operations_.definitions(), kGeneratedKernelName,
        form_.parameter_bytes(), form_.threads, text_.body());
  }

 private:
  // These three work on positions and offsets.
  Register arithmetic(const char* instruction, const auto&... operands) {
    return text_.compute(index_, fmt::format("{}.{}", instruction, index_name_), operands...);
  }
  Register compare(const char* relation, const Register& a, const auto& b) {
    return text_.compute(DType::Bool, fmt::format("setp.{}.{}", relation, index_name_), a, b);
  }
  Register parameter(int word) { return parameter(word, index_); }

  Register parameter(int word, DType type, int byte = 0) {
    return text_.compute(lane_type(type), "ld.param." + ptx_type(type),
                         fmt::format("[{}+{}]", item_, 8 * (1 + word) + byte));
  }

  // Sets item_, and gives this block's number within the item.
  Register find_item() {
    Register block = text_.compute(kWord, "mov.u32", "%ctaid.x");
    if (form_.batch_bytes == 0) return block;
    const Register start = text_.compute(kAddress, "mov.u64", "items");
    const Register low = text_.compute(kWord, "mov.u32", 0);
    const Register high = text_.compute(kWord, "ld.param.u32", "[items]");
    const auto go_to_item = [&](const Register& number) {
      item_ = text_.compute(kAddress, "mad.wide.u32", number, 8 * form_.item_words, start);
    };
    text_.line("search:");
    const Register middle = text_.compute(kWord, "shr.u32", text_.compute(kWord, "add.u32", low, high), 1);
    go_to_item(middle);
    const Register is_later = text_.compute(DType::Bool, "setp.ge.u32", block, parameter(kFirstBlock, kWord));
    text_.line("selp.b32 {0}, {2}, {0}, {3};\nselp.b32 {1}, {1}, {2}, {3};", low, high, middle, is_later);
    text_.line("@{} bra.uni search;",
               text_.compute(DType::Bool, "setp.gt.u32", text_.compute(kWord, "sub.u32", high, low), 1));
    go_to_item(low);
    return text_.compute(kWord, "sub.u32", block, parameter(kFirstBlock, kWord));
  }

  // These two set the position of the thread's pack and the count of its elements. A thread with none
  // returns.
  void find_pack(const Register& block) {
    const Register in_block = text_.compute(index_, form_.is_far ? "mul.wide.u32" : "mul.lo.u32",
                                            text_.compute(kWord, "mov.u32", "%tid.x"), form_.pack);
    position_ = text_.compute(index_, form_.is_far ? "mad.wide.u32" : "mad.lo.u32", block,
                              form_.threads * form_.pack, in_block);
    count_up_to(position_, parameter(kLength));
  }

  void find_pack_in_tile(const Register& block) {
    // A warp takes 4 packs of 8 rows, and the block's warps lie 2 across and 4 down.
    static_assert(kTilePacks == 8 && kTileRows == 32);
    const Register thread = text_.compute(kWord, "mov.u32", "%tid.x");
    const auto bits = [&](int first, int count) { return arithmetic("bfe", thread, first, count); };
    const Register pack = arithmetic("mad.lo", bits(5, 1), 4, bits(0, 2));
    const Register row_in_tile = arithmetic("mad.lo", bits(6, 2), 8, bits(2, 3));
    const Register across = parameter(kTilesAcross);
    const Register down = parameter(kTilesDown);
    const Register band = arithmetic("div", block, across);
    const Register plane = arithmetic("div", band, down);
    const Register tile_column = arithmetic("sub", block, arithmetic("mul.lo", band, across));
    const Register tile_row = arithmetic("sub", band, arithmetic("mul.lo", plane, down));
    const Register column =
        arithmetic("mul.lo", arithmetic("mad.lo", tile_column, kTilePacks, pack), form_.pack);
    const Register row = arithmetic("mad.lo", tile_row, kTileRows, row_in_tile);
    const Register rows = parameter(kRows);
    const Register columns = parameter(kColumns);
    text_.line("@{} ret;", compare("ge", row, rows));
    position_ = arithmetic("mad.lo", arithmetic("mad.lo", plane, rows, row), columns, column);
    count_up_to(column, columns);
  }

  void count_up_to(const Register& first, const Register& end) {
    text_.line("@{} ret;", compare("ge", first, end));
    count_ = arithmetic("min", arithmetic("sub", end, first), form_.pack);
  }

  // Operands often share a period, and the assembler then finds that they share these instructions.
  Register quotient(const Register& position, int period) {
    const int word = form_.first_period + period;
    if (form_.is_far) return arithmetic("div", position, parameter(word));
    const Register product = arithmetic("mul.hi", position, parameter(word));
    return arithmetic("shr", product, parameter(word, kWord, 4));
  }

  Register stride_of(int operand) {
    const OperandForm& form = form_.operands[operand];
    if (form.is_dense || form.reach == Reach::Repeated)
      return std::to_string(form.is_dense ? size_of(bytecode_.types[operand]) : 0);
    return parameter(form.word + 1);
  }

  Register offset_at(int operand, const Register& position) {
    const OperandForm& form = form_.operands[operand];
    Register offset = arithmetic("mul.lo", position, stride_of(operand));
    for (int word = form.word + (form.is_dense || form.reach == Reach::Repeated ? 1 : 2);
         const int period : form.periods) {
      const Register times = quotient(position, period);
      offset = arithmetic("mad.lo", times, parameter(word++), offset);
    }
    return offset;
  }

  // Gives the addresses of the first `count` elements from this position.
  std::vector<std::string> addresses(int operand, const Register& position, int count) {
    const OperandForm& form = form_.operands[operand];
    const Register start = parameter(form.word, kAddress);
    const auto address = [&](const Register& offset) {
      return text_.compute(kAddress, "add.u64", start,
                           form_.is_far ? offset : text_.compute(kAddress, "cvt.s64.s32", offset));
    };
    const Register offset = offset_at(operand, position);
    const Register first = address(offset);
    std::vector<std::string> all{"[" + first + "]"};
    for (int i = 1; i < count; ++i) {
      if (form.reach == Reach::Scattered) {
        all.push_back("[" + address(offset_at(operand, arithmetic("add", position, i))) + "]");
      } else if (form.is_dense) {
        all.push_back(fmt::format("[{}+{}]", first, i * size_of(bytecode_.types[operand])));
      } else {
        all.push_back("[" + address(arithmetic("mad.lo", stride_of(operand), i, offset)) + "]");
      }
    }
    return all;
  }

  // Gives the suffix of the one instruction that moves a pack, and the number of registers that it takes.
  static std::pair<std::string, int> pack_transfer(int element_size, int pack) {
    const int word = std::clamp(element_size * pack, 2, std::max(4, element_size));
    const int words = element_size * pack / word;
    return {words == 1 ? fmt::format("u{}", 8 * word) : fmt::format("v{}.u{}", words, 8 * word), words};
  }

  Lanes load(int operand, DType type, const Register& position, int pack) {
    const OperandForm& form = form_.operands[operand];
    const DType lane = lane_type(type);
    if (form.reach == Reach::ByValue) return {parameter(form.word, type)};
    Lanes lanes;
    if (form.reach != Reach::Packed || pack == 1) {
      for (const std::string& address :
           addresses(operand, position, form.reach == Reach::Repeated ? 1 : pack))
        lanes.push_back(text_.compute(lane, "ld.global." + ptx_type(type), address));
      return lanes;
    }
    const auto [suffix, count] = pack_transfer(size_of(type), pack);
    const std::string address = addresses(operand, position, 1).front();
    Lanes words(count);
    for (Register& word : words) word = text_.fresh(lane);
    text_.line("ld.global.{} {{{}}}, {};", suffix, fmt::join(words, ", "), address);
    if (size_of(type) >= 4) return words;
    for (int i = 0, width = 8 * size_of(type); i < pack; ++i)
      lanes.push_back(text_.compute(lane, is_signed_integer(type) ? "bfe.s32" : "bfe.u32",
                                    words[i * width / 32], i * width % 32, width));
    return lanes;
  }

  void store(int operand, DType type, Lanes lanes, const Register& position, int pack) {
    lanes.resize(pack, Register(lanes.front()));
    if (form_.operands[operand].reach != Reach::Packed || pack == 1) {
      for (int i = 0; const std::string& address : addresses(operand, position, pack))
        text_.line("st.global.u{} {}, {};", 8 * size_of(type), address, lanes[i++]);
      return;
    }
    Lanes words;
    for (int i = 0, width = 8 * size_of(type); i < pack; ++i) {
      if (i * width % 32 == 0) {
        words.push_back(lanes[i]);
      } else {
        words.back() = text_.compute(kWord, "bfi.b32", lanes[i], words.back(), i * width % 32, width);
      }
    }
    const std::string address = addresses(operand, position, 1).front();
    text_.line("st.global.{} {}, {{{}}};", pack_transfer(size_of(type), pack).first, address,
               fmt::join(words, ", "));
  }

  // The loads come first, so that they overlap, and the stores come after the guard.
  void write_trace(const Trace& trace, const Register& position, int pack) {
    std::vector<Lanes> values(trace.nodes.size());
    const auto for_each_node = [&](auto is_wanted, auto write) {
      for (size_t i = 0; i < trace.nodes.size(); ++i) {
        if (is_wanted(trace.nodes[i].code)) write(trace.nodes[i], values[i]);
      }
    };
    for_each_node([](Code code) { return code == Code::Load; },
                  [&](const TraceNode& node, Lanes& lanes) {
                    lanes = load(trace.places[node.detail], node.type, position, pack);
                  });
    for_each_node([](Code code) { return code != Code::Load && code != Code::Store; },
                  [&](const TraceNode& node, Lanes& lanes) {
                    size_t count = 1;
                    for (const int operand : node.operand)
                      count = std::max(count, operand < 0 ? 1 : values[operand].size());
                    for (size_t lane = 0; lane < count; ++lane) {
                      const auto of = [&](int i) {
                        return node.operand[i] < 0
                                   ? Register()
                                   : values[node.operand[i]][lane % values[node.operand[i]].size()];
                      };
                      lanes.push_back(operations_.write(node, of(0), of(1), of(2)));
                    }
                  });
    if (trace.guard >= 0) {
      Register is_usual = values[trace.guard].front();
      for (const Register& lane : std::span(values[trace.guard]).subspan(1))
        is_usual = text_.compute(DType::Bool, "and.pred", is_usual, lane);
      text_.line("@!{} bra one_by_one;", is_usual);
    }
    for_each_node([](Code code) { return code == Code::Store; },
                  [&](const TraceNode& node, Lanes& /*none*/) {
                    store(trace.places[node.detail], node.type, values[node.operand[0]], position, pack);
                  });
  }

  Bytecode bytecode_;
  const KernelForm& form_;
  PtxText text_;
  PtxOperations operations_;
  DType index_;
  std::string index_name_;
  Register item_ = "items", position_, count_;
};

}  // namespace

std::string write_ptx(const FusedTask& task, const KernelForm& form) {
  return KernelWriter(task, form).write();
}

}  // namespace dyad::detail::gpu
