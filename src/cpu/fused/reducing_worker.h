// One thread's share of a pass with reductions.
#pragma once

#include <cstring>
#include <numeric>
#include <utility>

#include "cpu/fused/patch.h"
#include "cpu/fused/reducing_runner.h"
#include "engine/processor.h"

namespace dyad::detail::cpu {

class ReducingRunner::Worker {
  using Part = ReducingProgram::Part;
  using PhaseCode = ReducingProgram::PhaseCode;

 public:
  Worker(const ReducingRunner& runner, char* const* data, uint64_t* partials = nullptr)
      : runner_(runner),
        plan_(runner.plan_),
        program_(*runner.program_),
        bytecode_(program_.bytecode),
        data_(data),
        partials_(partials),
        scratch_(std::make_unique_for_overwrite<CacheLine[]>(runner.scratch_bytes_ / kCacheLine + 1)),
        places_(bytecode_.types.size()) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (runner_.streams_) finish_streaming();
  }

  void run_groups(int64_t first, int64_t count) {
    for_each_band(first, count, [&] {
      for (const PhaseCode& phase : program_.phases) {
        run_for_groups(phase.per_group);
        if (&phase == &program_.phases.back()) break;
        visit(phase, 0, plan_.group_size, [&](size_t i) { return buffer_of(phase.reductions[i].value); });
      }
    });
  }

  void run_segment(int64_t first_group, int64_t group_count, int64_t segment) {
    const PhaseCode& phase = program_.phases.front();
    const int64_t first = segment * runner_.segment_length_;
    for_each_band(first_group, group_count, [&] {
      run_for_groups(phase.per_group);
      visit(phase, first, std::min(first + runner_.segment_length_, plan_.group_size),
            [&](size_t i) { return partial_at(i, segment); });
    });
  }

  void combine_segments() {
    const PhaseCode& phase = program_.phases.front();
    for_each_band(0, plan_.group_count, [&] {
      run_for_groups(phase.per_group);
      for (size_t i = 0; i < phase.reductions.size(); ++i) {
        const Combiner& combiner = phase.reductions[i].combiner;
        Tally tally = tally_for(phase.reductions[i]);
        for (int64_t segment = 0; segment < runner_.segment_count_; segment += kLinesCombined) {
          const int64_t count = std::min(kLinesCombined, runner_.segment_count_ - segment);
          combiner.across({partial_at(i, segment), plan_.group_count * combiner.size, group_count_, count},
                          tally.next());
          tally.add(1);
        }
        tally.finish(buffer_of(phase.reductions[i].value));
      }
      run_for_groups(program_.phases.back().per_group);
    });
  }

 private:
  template <class Work>
  void for_each_band(int64_t first, int64_t count, Work work) {
    for (first_group_ = first; first_group_ < first + count; first_group_ += group_count_) {
      group_count_ = std::min({runner_.band_, first + count - first_group_,
                               runner_.group_run_ - first_group_ % runner_.group_run_});
      work();
    }
  }

  [[nodiscard]] char* scratch() const { return scratch_[0].bytes; }
  [[nodiscard]] char* buffer_of(int value) const { return scratch() + runner_.buffer_offsets_[value]; }
  [[nodiscard]] int64_t size_of_value(int value) const { return size_of(bytecode_.types[value]); }

  [[nodiscard]] char* partial_at(size_t reduction, int64_t segment) const {
    uint64_t* const lines = partials_ + reduction * runner_.segment_count_ * plan_.group_count;
    return reinterpret_cast<char*>(lines) + (segment * plan_.group_count + first_group_) *
                                                program_.phases.front().reductions[reduction].combiner.size;
  }

  [[nodiscard]] Tally tally_for(const ReducingProgram::ReductionCode& reduction) const {
    return {reduction.combiner, group_count_, runner_.tally_capacity_,
            scratch() + runner_.tally_offsets_[reduction.value]};
  }

  // Gives an input's elements, or the place for an output's.
  Elements find(int operand, const Patch& patch, bool is_constant) {
    const std::optional<Elements> in_place = patch.in_place();
    if (!in_place && operand < bytecode_.input_count) patch.gather(buffer_of(operand));
    Elements elements = in_place ? *in_place : patch.in_buffer(buffer_of(operand));
    elements.is_constant = is_constant;
    return elements;
  }

  template <class PatchOf>
  void run_part(const Part& part, int64_t columns, int64_t lines, PatchOf patch_of) {
    part.program->run(places_.data(), columns, lines, scratch());
    for (const int value : part.writes) {
      if (value < bytecode_.operand_count && places_[value].data == buffer_of(value))
        patch_of(value).scatter(buffer_of(value));
    }
  }

  // The band's groups are a single line.
  void run_for_groups(const Part& part) {
    if (!part.program) return;
    const auto is_constant = [&](int operand) { return cpu::is_constant(program_.uses_for_groups[operand]); };
    const auto patch_of = [&](int operand) {
      return Patch{data_[operand],
                   {plan_.in_group[operand], 0, 1},
                   {plan_.of_group[operand], first_group_, is_constant(operand) ? 1 : group_count_},
                   size_of_value(operand)};
    };
    for (const std::vector<int>* values : {&part.reads, &part.writes}) {
      for (const int value : *values) {
        places_[value] = value < bytecode_.operand_count ? find(value, patch_of(value), is_constant(value))
                                                         : Elements{.data = buffer_of(value)};
      }
    }
    run_part(part, group_count_, 1, patch_of);
  }

  // Takes the elements [first, end) of the band's groups through a phase. Reduction i goes to results_of(i).
  template <class ResultsOf>
  void visit(const PhaseCode& phase, int64_t first, int64_t end, ResultsOf results_of) {
    const bool is_one_step = end - first <= (plan_.is_along ? runner_.chunk_ : kLinesCombined);
    tallies_.clear();
    for (size_t i = 0; !is_one_step && i < phase.reductions.size(); ++i)
      tallies_.push_back(tally_for(phase.reductions[i]));
    for (first_ = first; first_ < end; first_ += length_) {
      length_ = std::min(runner_.chunk_, end - first_);
      const auto place_for = [&](size_t i) { return is_one_step ? results_of(i) : tallies_[i].next(); };
      take_chunk(phase, place_for);
      if (is_one_step) return;
      const bool is_decided =
          phase.undecided && plan_.is_along &&
          bits_at(place_for(0), bytecode_.types[phase.reductions.front().value]) != *phase.undecided;
      for (Tally& tally : tallies_) tally.add(plan_.is_along ? 1 : divide_up(length_, kLinesCombined));
      if (is_decided) break;
    }
    for (size_t i = 0; i < tallies_.size(); ++i) tallies_[i].finish(results_of(i));
  }

  template <class PlaceFor>
  void take_chunk(const PhaseCode& phase, PlaceFor place_for) {
    const bool can_sum = phase.summing.program && (length_ & (phase.summing.program->column_unit() - 1)) == 0;
    const Part& part = can_sum ? phase.summing : phase.per_element;
    const auto is_computed = [&](int value) { return std::ranges::count(part.writes, value) > 0; };
    for (const int value : part.reads) places_[value] = elements_of(value);
    // An input is reduced before the program runs, which may write over it.
    for (size_t i = 0; i < phase.reductions.size(); ++i) {
      const int operand = phase.reductions[i].operand;
      if (is_computed(operand)) continue;
      if (std::ranges::count(part.reads, operand) == 0) {
        if (try_sum_by_runs(phase.reductions[i], place_for(i))) continue;
        places_[operand] = elements_of(operand);
      }
      reduce(phase.reductions[i], columns(), place_for(i));
      places_[operand].lines_ahead = 0;
    }
    if (!part.program) return;
    for (const int value : part.writes) {
      places_[value] = elements_of(value);
      places_[value].pitch >>= part.program->log2_of_total(value);
    }
    run_part(part, columns(), lines(), [&](int operand) { return chunk_of(operand); });
    for (size_t i = 0; i < phase.reductions.size(); ++i) {
      const int operand = phase.reductions[i].operand;
      if (is_computed(operand))
        reduce(phase.reductions[i], columns() >> part.program->log2_of_total(operand), place_for(i));
    }
  }

  void reduce(const ReducingProgram::ReductionCode& reduction, int64_t length, char* results) {
    const Elements& elements = places_[reduction.operand];
    const Lines all{elements.data, elements.pitch, length, lines(),
                    elements.lines_ahead * int64_t{kCacheLine}};
    if (reduction.wanted < 0)
      return plan_.is_along ? reduction.combiner.along(all, results)
                            : reduction.combiner.across(all, results);
    const Elements wanted = elements_of(reduction.wanted);
    for (int64_t i = 0, size = reduction.combiner.size; i < all.count; ++i) {
      const int64_t found =
          reduction.search(all.data + i * all.pitch, length, wanted.data + i * wanted.pitch, all.bytes_ahead);
      const uint64_t position = found < length ? first_ + found : reduction.combiner.identity;
      size == 4 ? std::memcpy(results + i * size, &position, 4)
                : std::memcpy(results + i * size, &position, 8);
    }
  }

  // An input's groups may come in runs, as the channels of a batch of images do. If each run is whole
  // branches of the tree, a sum takes those where they lie. A maximum is quicker on the gathered elements.
  bool try_sum_by_runs(const ReducingProgram::ReductionCode& reduction, char* results) {
    const int input = reduction.operand;
    if (!plan_.is_along || bytecode_.maker_of(reduction.value).op != OpId::Add ||
        input >= bytecode_.input_count)
      return false;
    const OperandAxes& axes = plan_.in_group[input];
    const Axis run = axes.axis[0];
    const int64_t size = reduction.combiner.size;
    const int64_t branch = run.extent & -run.extent;
    if (axes.rank == 1 || run.stride != size || branch < kShortestBranchInPlace || branch >= runner_.chunk_ ||
        (branch < run.extent && run.extent < kShortestRunInPlace))
      return false;

    const int64_t ahead = runner_.prefetches_ ? axes.axis[1].stride : 0;
    char* next = buffer_of(input);
    const auto combine = [&](const char* start, int64_t pitch, int64_t count) {
      reduction.combiner.along({start, pitch, branch, count, ahead}, next);
      next += count * size;
    };
    Cursor group(plan_.of_group[input], data_[input], first_group_);
    for (int64_t i = 0; i < group_count_; ++i, group.advance(1)) {
      Cursor(axes, group.address(), first_)
          .advance_by_blocks(length_, [&](Block runs, int64_t length, int64_t count, int64_t /*done*/) {
            if (length == branch) return combine(runs.data, runs.row_stride, count);
            for (int64_t each = 0; each < count; ++each)
              combine(runs.data + each * runs.row_stride, branch * size, length / branch);
          });
    }
    reduction.combiner.along({buffer_of(input), length_ / branch * size, length_ / branch, group_count_},
                             results);
    return true;
  }

  // These are the sides of the current chunk.
  [[nodiscard]] int64_t columns() const { return plan_.is_along ? length_ : group_count_; }
  [[nodiscard]] int64_t lines() const { return plan_.is_along ? group_count_ : length_; }

  [[nodiscard]] Patch chunk_of(int operand) const {
    const bool is_constant = cpu::is_constant(program_.uses_for_elements[operand]);
    const Stretch groups{plan_.of_group[operand], first_group_,
                         is_constant && !plan_.is_along ? 1 : group_count_};
    // An operand that has one element for each group has the same line throughout.
    const bool is_one = plan_.is_along ? is_constant : bool{bytecode_.is_per_group[operand]};
    const Stretch elements{plan_.in_group[operand], first_, is_one ? 1 : length_};
    return plan_.is_along ? Patch{data_[operand], groups, elements, size_of_value(operand)}
                          : Patch{data_[operand], elements, groups, size_of_value(operand)};
  }

  Elements elements_of(int value) {
    const int64_t size = size_of_value(value);
    const bool is_constant = cpu::is_constant(program_.uses_for_elements[value]);
    if (value < bytecode_.operand_count) {
      Elements elements = find(value, chunk_of(value), is_constant);
      if (bytecode_.is_per_group[value] && !plan_.is_along) elements.pitch = 0;
      if (elements.data != buffer_of(value) && program_.uses_for_elements[value] == PlaceUse::Far)
        advise(value, elements);
      return elements;
    }
    if (bytecode_.is_per_group[value]) return {buffer_of(value), plan_.is_along ? size : 0, is_constant};
    if (bytecode_.is_made_by(value, Action::Position)) {
      write_positions(value);
      return {buffer_of(value), plan_.is_along ? 0 : size, is_constant};
    }
    return {buffer_of(value) + (program_.is_held[value] ? first_ * group_count_ * size : 0),
            columns() * size};
  }

  // Says how to treat the caches for an operand that is used in place.
  void advise(int operand, Elements& elements) const {
    if (operand >= bytecode_.input_count) {
      elements.streams =
          runner_.streams_ && std::count(data_, data_ + bytecode_.input_count, data_[operand]) == 0;
    } else if (runner_.prefetches_) {
      const int64_t next_lines = plan_.is_along ? 0 : kLinesCombined * elements.pitch;
      const int64_t lines = std::max(next_lines, kPrefetchDistance) / int64_t{kCacheLine};
      elements.lines_ahead = static_cast<int16_t>(lines <= INT16_MAX ? lines : 0);
    }
  }

  void write_positions(int value) {
    if (std::exchange(latest_positions_, {value, first_}) == std::pair(value, first_)) return;
    const auto write = [&]<class T>(T first) {
      static constexpr auto kFromZero = [] {
        std::array<T, kReducedChunkBytes / sizeof(T)> positions{};
        std::iota(positions.begin(), positions.end(), 0);
        return positions;
      }();
      const RowKernel add = target().find_kernel(OpId::Add, kDType<T>, {kDType<T>, kDType<T>, kDType<T>}).run;
      add(kFromZero.data(), &first, buffer_of(value), static_cast<size_t>(runner_.chunk_),
          {.constant_y = true}, kNoParams);
    };
    size_of_value(value) == 4 ? write(static_cast<uint32_t>(first_)) : write(static_cast<uint64_t>(first_));
  }

  const ReducingRunner& runner_;
  const DomainPlan& plan_;
  const ReducingProgram& program_;
  const Bytecode& bytecode_;
  char* const* data_;
  uint64_t* partials_;
  std::unique_ptr<CacheLine[]> scratch_;
  std::vector<Tally> tallies_;
  std::vector<Elements> places_;               // This has each value's elements for the current program.
  int64_t first_group_ = 0, group_count_ = 0;  // This is the current band.
  int64_t first_ = 0, length_ = 0;             // This is the current chunk of each of its groups.
  std::pair<int, int64_t> latest_positions_{-1, 0};  // This value has the positions from here.
};

}  // namespace dyad::detail::cpu
