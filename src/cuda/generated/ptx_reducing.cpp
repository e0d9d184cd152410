// The kernel has no loop, so a thread's elements stay in its registers from a phase to the next. All of a
// block's threads take part in its shuffles and barriers. So a thread that is past the end takes the last
// element again, but writes nothing, and gives each reduction the identity.
//
// Along a group, a warp takes neighbouring packs in a round, and the next ones in the next round. Across
// groups, a thread's rounds are neighbouring elements of each of its groups.
#include <bit>

#include "cuda/generated/ptx_writer.h"
#include "fusion/phases.h"
#include "fusion/tracer.h"

namespace dyad::detail::gpu {
namespace {

using Rounds = std::vector<Lanes>;  // A value that is the same throughout its group has one.

class ReducingWriter : PtxWriter {
 public:
  ReducingWriter(const FusedTask& task, const KernelForm& form)
      : PtxWriter(task, form),
        team_(form.team.value()),
        stride_in_team_(team_.is_along ? 1 : form.threads / team_.threads),
        team_in_warp_(std::clamp(int{kWarp} / stride_in_team_, 1, team_.threads)),
        values_(bytecode_.types.size()) {}

  std::string write() && {
    find_place();
    wait_for_earlier_kernels();
    // Loads come early where there is room. One that has an element for each group must, since it may also be
    // an output, which another thread of the team writes.
    for (int input = 0; input < bytecode_.input_count; ++input) {
      if (bytecode_.is_per_group[input] || (!team_.reads_partials && has_registers_for_all())) fetch(input);
    }
    const std::vector<Phase> phases = split_into_phases(bytecode_);
    for (const Phase& phase : std::span(phases).first(phases.size() - 1)) {
      run(phase.per_group, 1);
      if (!team_.reads_partials) visit_elements(phase);
      const bool is_last_visit = &phase == &phases[phases.size() - 2];
      reduce(phase.reductions, is_last_visit);
    }
    if (!team_.writes_partials) run(phases.back().per_group, 1);
    text_.line("ret;");
    return finish();
  }

 private:
  [[nodiscard]] bool has_registers_for_all() const {
    const auto arrays = std::count(bytecode_.is_per_group.begin(),
                                   bytecode_.is_per_group.begin() + bytecode_.input_count, false);
    return arrays * team_.rounds * form_.pack <= kMostElementsInThread;
  }

  Register word(const char* instruction, const auto&... operands) {
    return text_.compute(kWord, instruction, operands...);
  }
  Register widened(const Register& value) {
    return form_.is_far ? text_.compute(kAddress, "cvt.u64.u32", value) : value;
  }
  // These two divide by a power of two.
  Register over(const Register& value, int divisor) {
    return word("shr.u32", value, std::countr_zero(static_cast<unsigned>(divisor)));
  }
  Register modulo(const Register& value, int divisor) { return word("and.b32", value, divisor - 1); }

  void find_place() {
    thread_ = word("mov.u32", "%tid.x");
    Register band = word("mov.u32", "%ctaid.x");
    Register segment = word("mov.u32", 0);
    if (team_.writes_partials) {
      const Register in_line = parameter(kBlocksInLine, kWord);
      segment = word("div.u32", band, in_line);
      band = word("sub.u32", band, word("mul.lo.u32", segment, in_line));
      if (team_.is_along) std::swap(band, segment);
    }
    segment_ = widened(segment);
    member_ = modulo(over(thread_, stride_in_team_), team_.threads);
    const int teams = form_.threads / team_.threads;
    const int pack_along = team_.is_along ? form_.pack : 1;
    const Register team = team_.is_along ? over(thread_, team_.threads) : modulo(thread_, teams);
    group_ = arithmetic("mul.lo", arithmetic("mad.lo", widened(band), teams, widened(team)),
                        form_.pack / pack_along);

    const int side_by_side = team_.is_along ? team_in_warp_ : 1;
    const Register first_pack = word("mad.lo.u32", over(member_, side_by_side), side_by_side * team_.rounds,
                                     modulo(member_, side_by_side));
    element_ = arithmetic("mul.lo",
                          arithmetic("mad.lo", segment_, team_.threads * team_.rounds, widened(first_pack)),
                          pack_along);
    round_step_ = side_by_side * pack_along;
  }

  // A position on one side of the domain.
  struct Spot {
    Register first;
    int step, limit_word;
  };

  [[nodiscard]] Spot group_spot(int lane) const { return {group_, lane, kGroupCount}; }
  [[nodiscard]] Spot element_spot(int round, int lane) const {
    return {element_, round * round_step_ + lane, kGroupSize};
  }

  Register exists(const Spot& spot) {
    return compare("lt", arithmetic("add", spot.first, spot.step), parameter(spot.limit_word));
  }
  // Gives the nearest position from which so many exist.
  Register clamped(const Spot& spot, int count) {
    return arithmetic("min", arithmetic("add", spot.first, spot.step),
                      arithmetic("sub", parameter(spot.limit_word), count));
  }

  // Calls use(place, first lane, whether it exists) for the parts of this thread's pack of an operand.
  // Without a round, the operand has an element for each group, or for each segment.
  template <class Use>
  void for_each_part(int operand, DType type, std::optional<int> round, Use use) {
    const int lanes = team_.is_along && !round ? 1 : form_.pack;
    const int count = team_.has_whole_packs ? lanes : 1;
    const OperandForm& form = form_.operands[operand];
    for (int lane = 0; lane < lanes; lane += count) {
      const Spot group = group_spot(team_.is_along ? 0 : lane);
      const Spot element = element_spot(round.value_or(0), team_.is_along ? lane : 0);
      const Register of_group = clamped(group, team_.is_along ? 1 : count);
      const Register in_group = round ? clamped(element, team_.is_along ? count : 1) : segment_;
      const Place other{form_.other_side[operand], parameter(form.word, kAddress),
                        team_.is_along ? of_group : in_group, 1};
      const Register start = address_at(other, type);
      use(Place{form, start, team_.is_along ? in_group : of_group, count}, lane,
          round ? all_of({exists(group), exists(element)}) : exists(group));
    }
  }

  Lanes load_pack(int operand, DType type, std::optional<int> round) {
    Lanes lanes;
    for_each_part(operand, type, round, [&](const Place& place, int /*lane*/, const Register& /*exists*/) {
      std::ranges::copy(load(place, type), std::back_inserter(lanes));
    });
    return lanes;
  }

  void store_pack(int operand, DType type, std::optional<int> round, const Lanes& lanes) {
    for_each_part(operand, type, round, [&](const Place& place, int lane, const Register& exists) {
      const std::string past = text_.fresh_name("past");
      text_.line("@!{} bra {};", exists, past);
      store(place, type, place.count == 1 ? Lanes{lanes[lane % lanes.size()]} : lanes);
      text_.line("{}:", past);
    });
  }

  Rounds load_rounds(int operand, DType type) {
    Rounds rounds;
    for (int round = 0; round < team_.rounds; ++round) rounds.push_back(load_pack(operand, type, round));
    return rounds;
  }

  // Gives a value's registers. Only an input or a position may not have them yet.
  const Rounds& fetch(int value) {
    Rounds& rounds = values_[value];
    const DType type = bytecode_.types[value];
    if (!rounds.empty()) return rounds;
    if (value < bytecode_.input_count)
      return rounds = bytecode_.is_per_group[value] ? Rounds{load_pack(value, type, {})}
                                                    : load_rounds(value, type);
    DYAD_ASSERT(bytecode_.is_made_by(value, Action::Position));
    rounds.resize(team_.rounds);
    for (int round = 0; round < team_.rounds; ++round) {
      for (int lane = 0; lane < (team_.is_along ? form_.pack : 1); ++lane) {
        const Register position = arithmetic("add", element_, element_spot(round, lane).step);
        rounds[round].push_back(
            text_.compute(type, fmt::format("cvt.u{}.{}", 8 * size_of(type), index_name_), position));
      }
    }
    return rounds;
  }

  // An input that is only reduced is loaded before the steps run, since they may write over it.
  void visit_elements(const Phase& phase) {
    for (const int reduction : phase.reductions) {
      if (const int operand = bytecode_.maker_of(reduction).operand[kX]; operand < bytecode_.input_count)
        fetch(operand);
    }
    run(phase.per_element, team_.rounds);
  }

  // Runs the instructions that make these values.
  void run(const std::vector<int>& values, int round_count) {
    if (values.empty()) return;
    const Trace usual = trace_values(bytecode_, values, RarePaths::Guard);
    const Trace whole = trace_values(bytecode_, values, RarePaths::Call);
    for (const TraceNode& node : whole.nodes) {
      if (node.code == Code::Load) fetch(whole.places[node.detail]);
    }
    for (int round = 0; round < round_count; ++round) {
      for (const auto& [value, lanes] : results_of(usual, whole, round)) {
        if (value >= bytecode_.operand_count) {
          values_[value].push_back(lanes);
        } else {
          store_pack(value, bytecode_.types[value],
                     bytecode_.is_per_group[value] ? std::nullopt : std::optional(round), lanes);
        }
      }
    }
  }

  // Gives the lanes of each value that the traces store. A pack takes the whole ops only if a guard fails.
  std::map<int, Lanes> results_of(const Trace& usual, const Trace& whole, int round) {
    Register is_usual;
    const auto stored_by = [&](const Trace& trace) {
      const std::vector<Lanes> nodes =
          compute(trace, [&](int value, DType type) { return read(value, type, round); });
      if (trace.guard >= 0) is_usual = all_of(nodes[trace.guard]);
      std::map<int, Lanes> stored;
      for (const TraceNode& node : trace.nodes) {
        if (node.code == Code::Store) stored[trace.places[node.detail]] = nodes[node.operand[0]];
      }
      return stored;
    };
    if (usual.is_never_right || usual.guard < 0) return stored_by(whole);
    std::map<int, Lanes> results = stored_by(usual);
    for (auto& [value, lanes] : results) {
      const DType lane = lane_type(bytecode_.types[value]);
      lanes.resize(team_.is_along && bytecode_.is_per_group[value] ? 1 : form_.pack, Register(lanes.front()));
      for (Register& each : lanes) each = text_.compute(lane, fmt::format("mov.{}", ptx_bits(lane)), each);
    }
    const std::string done = text_.fresh_name("done");
    text_.line("@{} bra {};", is_usual, done);
    for (const auto& [value, lanes] : stored_by(whole)) {
      for (size_t i = 0; i < results[value].size(); ++i)
        text_.line("mov.{} {}, {};", ptx_bits(lane_type(bytecode_.types[value])), results[value][i],
                   lanes[i % lanes.size()]);
    }
    text_.line("{}:", done);
    return results;
  }

  // A step may read a narrow value as another type of its size.
  Lanes read(int value, DType type, int round) {
    Lanes lanes = fetch(value)[round % values_[value].size()];
    if (size_of(type) >= 4 || type == bytecode_.types[value]) return lanes;
    for (Register& lane : lanes)
      lane = word(is_signed_integer(type) ? "bfe.s32" : "bfe.u32", lane, 0, 8 * size_of(type));
    return lanes;
  }

  Register combine(const Instruction& reduction, const Register& a, const Register& b) {
    const DType type = reduction.type;
    const auto apply = [&](const char* name) { return text_.compute(type, name + ptx_type(type), a, b); };
    if (reduction.op == OpId::Add) return apply(is_float(type) ? "add.rn." : "add.");
    if (reduction.op == OpId::Multiply) return apply(is_float(type) ? "mul.rn." : "mul.lo.");
    const bool is_max = reduction.op == OpId::MaxPairwise;
    if (type == DType::Float32 && form_.starts_early)
      return apply(is_max ? "max.NaN." : "min.NaN.");  // since sm_80
    // These put -0 below +0, as the ops do, but pass over a NaN.
    Register extreme = apply(is_max ? "max." : "min.");
    if (!is_float(type)) return extreme;
    return text_.compute(type, fmt::format("selp.{}", ptx_bits(type)),
                         type == DType::Float32 ? "0x7fc00000" : "0x7ff8000000000000", extreme,
                         text_.compute(DType::Bool, "setp.nan." + ptx_type(type), a, b));
  }

  Register zero_of(DType type) { return text_.compute(type, fmt::format("mov.{}", ptx_bits(type)), 0); }

  Register tree(const Instruction& reduction, std::span<const Register> leaves) {
    if (leaves.size() == 1) return leaves.front();
    const Register first = tree(reduction, leaves.first(leaves.size() / 2));
    return combine(reduction, first, tree(reduction, leaves.subspan(leaves.size() / 2)));
  }

  Register shuffled(const Register& value, DType type, int distance) {
    const auto shuffle = [&](const Register& half) {
      return word("shfl.sync.bfly.b32", half, distance, 31, "0xffffffff");
    };
    if (size_of(type) == 4) return shuffle(value);
    const Register low = text_.fresh(kWord);
    const Register high = text_.fresh(kWord);
    text_.line("mov.b64 {{{}, {}}}, {};", low, high, value);
    const Register other_low = shuffle(low);
    return text_.compute(type, "mov.b64", fmt::format("{{{}, {}}}", other_low, shuffle(high)));
  }

  Register over_warp(const Instruction& reduction, Register value) {
    for (int distance = 1; distance < team_in_warp_; distance *= 2)
      value = combine(reduction, value, shuffled(value, reduction.type, distance * stride_in_team_));
    return value;
  }

  // Gives the results for the elements of this thread's warp: one for each group of its pack.
  Lanes reduce_in_warp(const Instruction& reduction, const Rounds& rounds) {
    const DType type = reduction.type;
    const auto or_identity = [&](const Register& value, int round, int lane) {
      return text_.compute(type, fmt::format("selp.{}", ptx_bits(type)), value,
                           fmt::format("{:#x}", identity_of(reduction.op, type)),
                           exists(element_spot(round, lane)));
    };
    const auto at = [&](int round, int lane) { return rounds[round][lane % rounds[round].size()]; };
    Lanes results;
    Lanes of_rounds(team_.rounds);
    for (int lane = 0; !team_.is_along && lane < form_.pack; ++lane) {
      for (int round = 0; round < team_.rounds; ++round)
        of_rounds[round] = or_identity(at(round, lane), round, 0);
      results.push_back(over_warp(reduction, tree(reduction, of_rounds)));
    }
    if (!team_.is_along) return results;

    // Only rounding makes the order matter. Otherwise the rounds can share their shuffles.
    const bool keeps_order = is_float(type) && (reduction.op == OpId::Add || reduction.op == OpId::Multiply);
    for (int round = 0; round < team_.rounds; ++round) {
      Lanes pack;
      for (int lane = 0; lane < form_.pack; ++lane)
        pack.push_back(team_.has_whole_packs ? at(round, lane) : or_identity(at(round, lane), round, lane));
      const Register total =
          team_.has_whole_packs ? or_identity(tree(reduction, pack), round, 0) : tree(reduction, pack);
      of_rounds[round] = keeps_order ? over_warp(reduction, total) : total;
    }
    return {keeps_order ? tree(reduction, of_rounds) : over_warp(reduction, tree(reduction, of_rounds))};
  }

  // Each warp of a team leaves its results in shared memory, and then each thread combines them all.
  void reduce(const std::vector<int>& values, bool is_last) {
    const int warps = team_.threads / team_in_warp_;
    const int count = static_cast<int>(values.size());
    const int span = team_in_warp_ * stride_in_team_;  // So many threads have `stride_in_team_` results.
    const auto cell_of = [&](const Register& thread) {
      return word("mad.lo.u32", over(thread, span), stride_in_team_, modulo(thread, stride_in_team_));
    };
    std::vector<Register> arrays;
    for (int i = 0; i < count; ++i) {
      const Instruction& reduction = bytecode_.maker_of(values[i]);
      const Rounds rounds = team_.reads_partials ? load_rounds(bytecode_.operand_count + i, reduction.type)
                                                 : fetch(reduction.operand[kX]);
      Lanes& lanes = values_[values[i]].emplace_back(reduce_in_warp(reduction, rounds));
      for (Register& lane : lanes)
        lane = reduction.op == OpId::Add ? combine(reduction, lane, zero_of(reduction.type)) : lane;
      if (warps == 1) continue;
      const int size = size_of(reduction.type);
      const std::string name = text_.fresh_name("results");
      text_.line(".shared .align 16 .b8 {}[{}];", name,
                 form_.threads / team_in_warp_ * std::ssize(lanes) * size);
      arrays.push_back(word("mov.u32", name));
      const Register cell = word("mad.lo.u32", cell_of(thread_), std::ssize(lanes) * size, arrays.back());
      const Register writes = text_.compute(DType::Bool, "setp.eq.u32", modulo(member_, team_in_warp_), 0);
      for (int lane = 0; lane < std::ssize(lanes); ++lane)
        text_.line("@{} st.shared.{} [{}+{}], {};", writes, ptx_bits(reduction.type), cell, lane * size,
                   lanes[lane]);
    }
    if (!arrays.empty()) text_.line("bar.sync 0;");
    if (is_last) keep_only_leaders();

    const Register leader = word("sub.u32", thread_, word("mul.lo.u32", member_, stride_in_team_));
    for (int i = 0; i < count; ++i) {
      const Instruction& reduction = bytecode_.maker_of(values[i]);
      Lanes& lanes = values_[values[i]].front();
      const int size = size_of(reduction.type);
      const int cell_bytes = static_cast<int>(lanes.size()) * size;
      for (int lane = 0; warps > 1 && lane < std::ssize(lanes); ++lane) {
        const Register first = word("mad.lo.u32", cell_of(leader), cell_bytes, arrays[i]);
        Lanes of_warps;
        for (int warp = 0; warp < warps; ++warp) {
          of_warps.push_back(text_.compute(
              reduction.type, fmt::format("ld.shared.{}", ptx_bits(reduction.type)),
              fmt::format("[{}+{}]", first, warp * stride_in_team_ * cell_bytes + lane * size)));
        }
        lanes[lane] = tree(reduction, of_warps);
      }
      if (team_.writes_partials)
        store_pack(static_cast<int>(form_.operands.size()) - count + i, reduction.type, {}, lanes);
    }
  }

  // What follows is done once for each group.
  void keep_only_leaders() { text_.line("@{} ret;", text_.compute(DType::Bool, "setp.ne.u32", member_, 0)); }

  const TeamForm& team_;
  int stride_in_team_;  // The threads of a team are this far apart in their block.
  int team_in_warp_;    // So many of them share a warp.
  int round_step_ = 0;
  std::vector<Rounds> values_;
  Register thread_, member_;            // These number the thread in its block and in its team.
  Register group_, segment_, element_;  // These are the first positions that it takes.
};

}  // namespace

std::string write_reducing_ptx(const FusedTask& task, const KernelForm& form) {
  return ReducingWriter(task, form).write();
}

}  // namespace dyad::detail::gpu
