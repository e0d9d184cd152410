// A thread first tries its whole pack on the ops' usual paths. If the pack is cut short or a guard fails, it
// has written nothing, and goes through the elements one by one, with calls for the ops that have other
// paths.
#include "cuda/generated/ptx.h"

#include "cuda/generated/ptx_writer.h"
#include "fusion/tracer.h"

namespace dyad::detail::gpu {
namespace {

class KernelWriter : PtxWriter {
 public:
  using PtxWriter::PtxWriter;

  std::string write() && {
    const Register block = find_item();
    form_.is_tiled ? find_pack_in_tile(block) : find_pack(block);
    const Trace usual = trace_all(bytecode_, RarePaths::Guard);
    wait_for_earlier_kernels();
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
    return finish();
  }

 private:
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

  // The loads come first, so that they overlap, and the stores come after the guard.
  void write_trace(const Trace& trace, const Register& position, int pack) {
    const auto place_of = [&](int operand) {
      const OperandForm& form = form_.operands[operand];
      return Place{form, form.access == Access::ByValue ? "" : parameter(form.word, kAddress), position,
                   pack};
    };
    const std::vector<Lanes> values =
        compute(trace, [&](int operand, DType type) { return load(place_of(operand), type); });
    if (trace.guard >= 0) text_.line("@!{} bra one_by_one;", all_of(values[trace.guard]));
    for (const TraceNode& node : trace.nodes) {
      if (node.code == Code::Store)
        store(place_of(trace.places[node.detail]), node.type, values[node.operand[0]]);
    }
  }

  Register position_, count_;
};

}  // namespace

std::string write_ptx(const FusedTask& task, const KernelForm& form) {
  return form.team ? write_reducing_ptx(task, form) : KernelWriter(task, form).write();
}

}  // namespace dyad::detail::gpu
