#include "cpu/fused/reducing_runner.h"

#include <bit>
#include <utility>

#include "cpu/fused/reducing_worker.h"
#include "cpu/threads.h"
#include "fusion/code_cache.h"

namespace dyad::detail::cpu {
namespace {

int64_t power_of_two_within(int64_t count) {
  return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(count, 1))));
}

bool never_moves(const OperandAxes& axes) { return axes.rank == 1 && axes.axis[0].stride == 0; }

}  // namespace

ReducingRunner::ReducingRunner(const FusedTask& task) : plan_(*task.domain, task.operands()) {
  const Searches searches =
      plan_.is_along && plan_.group_size >= kShortestSearchedLine ? Searches::Keep : Searches::Expand;
  const Bytecode bytecode = write_bytecode(task, searches);
  const std::vector<Phase> phases = split_into_phases(bytecode);
  const auto elements = static_cast<double>(plan_.group_count) * static_cast<double>(plan_.group_size);
  bool has_element_steps = false;
  for (int value = bytecode.operand_count; value < bytecode.value_count(); ++value) {
    const Instruction& instruction = bytecode.maker_of(value);
    const bool visits_elements = !bytecode.is_per_group[value] || instruction.action == Action::Reduce;
    has_element_steps = has_element_steps || !bytecode.is_per_group[value];
    const int cost = instruction.action == Action::Apply ? op_of(instruction.op).kernel.cost : 1;
    nanoseconds_ += cost * size_of(instruction.type) * kNanosecondsPerAddedByte *
                    (visits_elements ? elements : static_cast<double>(plan_.group_count));
  }
  double bytes = 0;
  for (const ShapeRef& operand : task.operands()) bytes += bytes_of(operand);
  nanoseconds_ += bytes * kNanosecondsPerByte;
  prefetches_ = is_worth_prefetching(bytes);
  streams_ = is_worth_streaming(bytes);

  // A loop would leave most of its lanes idle in such a short line.
  if (has_element_steps && plan_.group_size < kShortestLoopRow && plan_.group_count > plan_.group_size)
    plan_.is_along = false;
  // The formula was cut for memory that runs along such groups, and a band of them would not fit the cache.
  if (plan_.group_size > kLargestHeldGroupAcross && phases.size() > 2) plan_.is_along = true;
  std::vector<PlaceUse> uses;
  // An operand that is much smaller than the others stays in cache.
  for (const ShapeRef& operand : task.operands())
    uses.push_back(bytes_of(operand) * 2 * task.count() < bytes ? PlaceUse::Near : PlaceUse::Far);
  for (int i = 0; i < task.inputs; ++i) {
    // A reduction's kernels take only whole lines.
    const auto reduces_it = [&](const Instruction& each) {
      return each.action == Action::Reduce && each.operand[kX] == i;
    };
    if (never_moves(plan_.is_along ? plan_.in_group[i] : plan_.of_group[i]) &&
        std::ranges::none_of(bytecode.instructions, reduces_it))
      uses[i] = task.operand[i].length == 1 ? PlaceUse::Single : PlaceUse::PerRow;
  }
  std::string key = key_of_steps(task);
  append_bytes(key, std::array{plan_.is_along, searches == Searches::Keep});
  for (const PlaceUse use : uses) append_bytes(key, use);
  program_ = CodeCache<ReducingProgram, kMostKeptPrograms>::find_or_make(key, bytecode, phases, uses,
                                                                         plan_.is_along);
  choose_band_and_chunk();
  choose_segments();
  lay_out_scratch();
}

void ReducingRunner::choose_band_and_chunk() {
  const Bytecode& bytecode = program_->bytecode;
  int widest = 1;
  for (int value = 0; value < bytecode.value_count(); ++value) {
    if (!bytecode.is_per_group[value]) widest = std::max(widest, size_of(bytecode.types[value]));
  }
  const int64_t elements = kReducedChunkBytes / widest;
  const int64_t size = plan_.group_size;
  if (plan_.is_along) {
    chunk_ = std::min({size, elements, kLongestReducedLine});
    // A single visit that stores no element has no buffer to keep in L1.
    const ReducingProgram::PhaseCode& first = program_->phases.front();
    const std::optional<Program>& summing = first.summing.program;
    const auto is_totalled = [&](int value) { return summing->log2_of_total(value) > 0; };
    const bool only_reads = is_one_visit() && (!first.per_element.program ||
                                               (summing && size % summing->column_unit() == 0 &&
                                                std::ranges::all_of(first.summing.writes, is_totalled)));
    band_ = std::min(chunk_ < size ? 1 : (only_reads ? kReadOnlyBandBytes / widest : elements) / chunk_,
                     kMostGroupsInBand);
  } else {
    band_ = std::min(plan_.group_count, kLongestLineAcrossBytes / widest);
    // A band that is visited again must stay in L2.
    if (!is_one_visit())
      band_ =
          std::min(band_, power_of_two_within(std::max<int64_t>(kHeldBandBytes / size, kCacheLine) / widest));
    chunk_ = std::min(size, std::max(kLinesCombined, power_of_two_within(elements / band_)));
    tally_capacity_ =
        std::max(kLinesCombined, power_of_two_within(2 * divide_up(chunk_, kLinesCombined) - 1));
  }
  band_ = std::min(band_, plan_.group_count);

  group_run_ = plan_.group_count;
  for (int i = 0; i < bytecode.operand_count; ++i) {
    const int64_t run = plan_.of_group[i].axis[0].extent;
    if (run * (plan_.is_along ? chunk_ : kLinesCombined) >= kLeastElementsInRun)
      group_run_ = std::min(group_run_, run);
  }
}

// Any cut into powers of two gives the same bits.
void ReducingRunner::choose_segments() {
  segment_length_ = plan_.group_size;
  const int64_t bands = divide_up(plan_.group_count, band_);
  const auto parts =
      static_cast<int64_t>(std::min(nanoseconds_ / kLeastSliceNanoseconds, double{kEnoughParts}));
  if (!is_one_visit() || 2 * bands > parts) return;
  const int64_t length =
      std::max(power_of_two_within(plan_.group_size / (parts / bands)), std::max(chunk_, kShortestSegment));
  segment_length_ = std::min(length, plan_.group_size);
  segment_count_ = divide_up(plan_.group_size, segment_length_);
}

void ReducingRunner::lay_out_scratch() {
  const Bytecode& bytecode = program_->bytecode;
  scratch_bytes_ = program_->scratch_bytes;
  // The odd line spreads the buffers over the cache's sets.
  const auto take = [&](int64_t bytes) {
    return std::exchange(scratch_bytes_, scratch_bytes_ + (divide_up(bytes, kCacheLine) | 1) * kCacheLine);
  };
  std::vector<bool> has_buffer(bytecode.types.size());
  for (const ReducingProgram::PhaseCode& phase : program_->phases) {
    for (const ReducingProgram::Part* part : {&phase.per_group, &phase.per_element}) {
      for (const int value : part->reads) has_buffer[value] = true;
      for (const int value : part->writes) has_buffer[value] = true;
    }
    for (const ReducingProgram::ReductionCode& reduction : phase.reductions) {
      has_buffer[reduction.value] = true;
      for (const int operand : bytecode.maker_of(reduction.value).operands()) has_buffer[operand] = true;
    }
  }
  const int64_t partial_lines =
      std::max(divide_up(segment_length_, plan_.is_along ? chunk_ : kLinesCombined), segment_count_);
  for (int value = 0; value < bytecode.value_count(); ++value) {
    const int64_t line_bytes = band_ * size_of(bytecode.types[value]);
    const int64_t lines = bytecode.is_per_group[value] ? 1
                          : program_->is_held[value]   ? plan_.group_size
                                                       : chunk_;
    buffer_offsets_.push_back(has_buffer[value] ? take(lines * line_bytes) : 0);
    const bool reduces = bytecode.is_made_by(value, Action::Reduce);
    tally_offsets_.push_back(reduces ? take(Tally::lines_for(partial_lines, tally_capacity_) * line_bytes)
                                     : 0);
  }
}

void ReducingRunner::run(char* const* data, Threads threads) const {
  const auto share = [&](int64_t total, int64_t unit, RunStretch run) {
    threads == Threads::Caller ? run(0, total) : share_work(total, unit, nanoseconds_, run);
  };
  if (segment_count_ == 1) {
    return share(plan_.group_count, plan_.is_along ? band_ : std::min(band_, kLeastGroupsInPart),
                 [&](int64_t first, int64_t count) { Worker(*this, data).run_groups(first, count); });
  }
  // Each reduction has a line of all the groups for each segment, with room for elements of any size.
  const int64_t lines = segment_count_ * std::ssize(program_->phases.front().reductions);
  const auto partials = std::make_unique_for_overwrite<uint64_t[]>(lines * plan_.group_count);
  const int64_t bands = divide_up(plan_.group_count, band_);
  share(bands * segment_count_, 1, [&](int64_t first, int64_t count) {
    Worker worker(*this, data, partials.get());
    for (int64_t part = first; part < first + count; ++part) {
      // Neighbouring parts are neighbours in memory.
      const int64_t band = plan_.is_along ? part / segment_count_ : part % bands;
      worker.run_segment(band * band_, std::min(band_, plan_.group_count - band * band_),
                         plan_.is_along ? part % segment_count_ : part / bands);
    }
  });
  Worker(*this, data, partials.get()).combine_segments();
}

}  // namespace dyad::detail::cpu
