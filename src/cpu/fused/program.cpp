#include "cpu/fused/program.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "fusion/code_cache.h"
#include "fusion/known_exponent.h"
#include "fusion/tracer.h"

namespace dyad::detail::cpu {
namespace {

// A loop has at most this many places, which are listed on the stack.
constexpr size_t kMostPlaces = 96;

RowKernel kernel_for(const Instruction& instruction) {
  const DType type = instruction.type;
  if (instruction.action == Action::Apply)
    return target().find_kernel(instruction.op, type, {type, type, instruction.result}).run;
  if (!share_bits(type, instruction.result)) return target().find_converter(instruction.result, type);
  const DType bits = integer_type(log2_size_of(type), false);
  return target().find_kernel(OpId::CopyPws, bits, {bits, bits, bits}).run;
}

}  // namespace

class Program::Builder {
 public:
  Builder(Program& program, const Bytecode& bytecode, std::span<const int> values,
          std::span<const PlaceUse> uses)
      : program_(program),
        bytecode_(bytecode),
        values_(values),
        readers_(bytecode.count_readers_outside({})),
        other_readers_(bytecode.count_readers_outside(values)) {
    for (int value = 0; value < bytecode.value_count(); ++value)
      homes_.push_back({value, 0, value < std::ssize(uses) ? uses[value] : PlaceUse::Near,
                        size_of(bytecode.types[value])});
    for (const int value : values) {
      const Instruction& instruction = bytecode.maker_of(value);
      widest_ = std::max({widest_, size_of(instruction.type), size_of(instruction.result)});
      write_count_ += instruction.action == Action::Write ? 1 : 0;
    }
  }

  void build() {
    const std::vector<std::vector<int>> rounds = arrange_in_rounds();
    for (size_t round = 0; round < rounds.size(); ++round) {
      if (round % 2 == 1 || rounds[round].empty() || (is_only_a_write(rounds[round]) && round > 0) ||
          !add_loop(rounds[round]))
        for (const int value : rounds[round]) add_kernel(value);
    }
    for (const Home& home : homes_) program_.log2_of_totals_.push_back(home.log2_of_total);
    const size_t block_bytes = buffer_count_ <= kFewFusedBuffers ? kFusedBlockBytes : kFusedBlockBytes / 2;
    program_.block_ = static_cast<int64_t>(block_bytes) / widest_;
    program_.buffer_pitch_ =
        block_bytes + kCacheLine;  // The odd line spreads the buffers over the cache's sets.
    program_.buffer_bytes_ = buffer_count_ * program_.buffer_pitch_;
  }

 private:
  // A loop has four bytes at least for a lane, so the kernels of narrower types do more at a time.
  [[nodiscard]] bool suits_a_loop(int value) const {
    const Instruction& instruction = bytecode_.maker_of(value);
    const bool is_cheap = instruction.action != Action::Apply ||
                          op_of(instruction.op).kernel.cost <= kMostCostInLoop ||
                          (instruction.op == OpId::Pow && known_exponent(instruction.params));
    return generates_loops() && widest_ >= 4 && is_cheap &&
           can_generate(trace_values(bytecode_, {&value, 1}));
  }

  // The even rounds are loops, and the odd ones calls of kernels. Each instruction comes as early as it can,
  // which makes the loops few. The writes come last.
  [[nodiscard]] std::vector<std::vector<int>> arrange_in_rounds() const {
    std::vector<std::vector<int>> rounds;
    std::vector<size_t> round_of(homes_.size());
    for (const int value : values_) {
      const Instruction& instruction = bytecode_.maker_of(value);
      size_t round = instruction.action == Action::Write && !rounds.empty() ? rounds.size() - 1 : 0;
      for (const int operand : instruction.operands()) round = std::max(round, round_of[operand]);
      if ((round % 2 == 0) != suits_a_loop(value)) ++round;
      rounds.resize(std::max(rounds.size(), round + 1));
      rounds[round_of[value] = round].push_back(value);
    }
    return rounds;
  }

  // The kernel before such a round can write the output itself.
  [[nodiscard]] bool is_only_a_write(const std::vector<int>& values) const {
    return values.size() == 1 && bytecode_.maker_of(values.front()).action == Action::Write;
  }

  bool add_loop(const std::vector<int>& values) {
    const Trace trace = trace_values(bytecode_, values);
    int widest = 0;
    for (const TraceNode& node : trace.nodes)
      widest = std::max({widest, size_of(node.type), size_of(node.result)});
    std::vector<PlaceUse> uses;
    for (const int value : trace.places) {
      const Home& home = homes_[value];
      uses.push_back(home.use == PlaceUse::TakesTotals && home.size < widest ? PlaceUse::Near : home.use);
    }
    Sweep sweep{.loop = trace.places.size() <= kMostPlaces ? generate_loop(trace, uses) : std::nullopt};
    if (!sweep.loop) return false;
    program_.loop_bytes_ = std::max(program_.loop_bytes_, sweep.loop->scratch_bytes);
    for (const int value : trace.places) {
      if (std::ranges::count(values, value) > 0) find_home(value, false);
      if (uses[sweep.places.size()] == PlaceUse::TakesTotals) {
        homes_[value].log2_of_total = std::countr_zero(static_cast<unsigned>(sweep.loop->lanes));
        program_.column_unit_ =
            std::max<int64_t>(program_.column_unit_, kMostVectorsInLoop * int64_t{sweep.loop->lanes});
      }
      sweep.places.push_back(homes_[value]);
    }
    program_.sweeps_.push_back(std::move(sweep));
    for (const int value : values) {
      for (const int operand : bytecode_.maker_of(value).operands())
        note_read(operand, std::ranges::count(trace.places, operand) > 0);
    }
    return true;
  }

  void add_kernel(int value) {
    const Instruction& instruction = bytecode_.maker_of(value);
    const std::span<const int> operands = instruction.operands();
    const bool writes = instruction.action == Action::Write;
    if (writes && operands.front() == latest_kernel_result_ && readers_[operands.front()] == 1 &&
        !homes_[operands.front()].is_constant() && write_count_ == 1 && !program_.sweeps_.back().loop) {
      program_.sweeps_.back().places.back() = homes_[instruction.output];
      return;
    }
    Sweep sweep{.params = instruction.params};
    if (instruction.action == Action::Select) {
      sweep.select = target().find_select(size_of(instruction.type));
    } else {
      sweep.row = kernel_for(instruction);
    }
    for (size_t i = 0; i < kMaxArity; ++i)
      sweep.places.push_back(homes_[operands[std::min(i, operands.size() - 1)]]);
    // A kernel whose operands are all constant computes one element.
    if (writes) {
      homes_[value] = homes_[instruction.output];
    } else {
      find_home(value, std::ranges::all_of(sweep.places, &Home::is_constant));
    }
    sweep.places.push_back(homes_[value]);
    program_.sweeps_.push_back(std::move(sweep));
    latest_kernel_result_ = value;
    for (const int operand : operands) note_read(operand, true);
  }

  // A value that is read outside is an operand too.
  void find_home(int value, bool may_be_constant) {
    if (other_readers_[value] == 0)
      homes_[value] = {-1, take_buffer(), may_be_constant ? PlaceUse::PerRow : PlaceUse::Near,
                       homes_[value].size};
  }

  size_t take_buffer() {
    if (free_buffers_.empty()) return buffer_count_++;
    const size_t buffer = free_buffers_.back();
    free_buffers_.pop_back();
    return buffer;
  }

  void note_read(int value, bool has_home) {
    if (--readers_[value] == 0 && has_home && homes_[value].operand < 0)
      free_buffers_.push_back(homes_[value].buffer);
  }

  Program& program_;
  const Bytecode& bytecode_;
  std::span<const int> values_;
  std::vector<Home> homes_;
  std::vector<int> readers_;  // This counts the reads of each value that no sweep has made yet.
  std::vector<int> other_readers_;
  std::vector<size_t> free_buffers_;
  size_t buffer_count_ = 0;
  int widest_ = 1, write_count_ = 0, latest_kernel_result_ = -1;
};

Program::Program(const Bytecode& bytecode, std::span<const int> values, std::span<const PlaceUse> uses) {
  Builder(*this, bytecode, values, uses).build();
}

std::shared_ptr<const Program> Program::shared(const FusedTask& task, std::span<const PlaceUse> uses) {
  std::string key = key_of_steps(task);
  for (const PlaceUse use : uses) append_bytes(key, use);
  return CodeCache<Program, kMostKeptPrograms>::find_or_make(key, task, uses);
}

[[gnu::always_inline]] inline void Program::run_sweep(const Sweep& sweep, const Elements* operands,
                                                      Piece piece, char* scratch) const {
  // A union leaves the elements unset.
  union Places {
    Places() {}  // NOLINT(modernize-use-equals-default)
    Elements at[kMostPlaces];
  } places;
  Loop::Caching caching = Loop::Caching::Plain;
  bool is_one_row = true;  // Rows that continue each other everywhere are taken as one.
  for (size_t i = 0; const Home& home : sweep.places) {
    Elements& place = places.at[i++];
    const int64_t row_bytes = home.bytes_for(piece.columns);
    if (home.operand < 0) {
      place = {scratch + home.buffer * buffer_pitch_, home.is_constant() ? home.size : row_bytes,
               home.is_constant()};
    } else {
      place = operands[home.operand];
      DYAD_ASSERT(place.is_constant == home.is_constant());
      place.data += piece.first_row * place.pitch + home.bytes_for(piece.first_column);
      if (place.lines_ahead != 0) caching = std::max(caching, Loop::Caching::Prefetches);
      if (place.streams) caching = Loop::Caching::Streams;
    }
    is_one_row = is_one_row && place.pitch == row_bytes;
  }
  if (is_one_row) piece.columns *= std::exchange(piece.rows, 1);
  if (sweep.loop)
    return sweep.loop->run(places.at, piece.columns, piece.rows, scratch + buffer_bytes_, caching);

  const auto& [x, y, condition, z] = std::tie(places.at[0], places.at[1], places.at[2], places.at[3]);
  const auto length = static_cast<size_t>(z.is_constant ? 1 : piece.columns);
  for (int64_t row = 0; row < piece.rows; ++row) {
    if (sweep.select != nullptr) {
      sweep.select(condition, x, y, z.data, length);
    } else {
      sweep.row(x.data, y.data, z.data, length,
                {x.is_constant, y.is_constant, z.streams && bytes_to_line(z.data) == 0, x.lines_ahead,
                 y.lines_ahead},
                sweep.params);
    }
    for (Elements& place : std::span(places.at, kMaxArity + 1)) place.data += place.pitch;
  }
}

void Program::run(const Elements* operands, int64_t columns, int64_t rows, char* scratch) const {
  if (is_one_loop()) return run_sweep(sweeps_.front(), operands, {0, columns, 0, rows}, scratch);
  const int64_t rows_at_once = rows == 1 ? 1 : std::max<int64_t>(block_ / columns, 1);
  for (int64_t row = 0; row < rows; row += rows_at_once) {
    for (int64_t column = 0; column < columns; column += block_) {
      const Piece piece{column, std::min(block_, columns - column), row, std::min(rows_at_once, rows - row)};
      for (const Sweep& sweep : sweeps_) run_sweep(sweep, operands, piece, scratch);
    }
  }
}

}  // namespace dyad::detail::cpu
