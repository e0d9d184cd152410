// Turns values into a formula of the engine, and runs it.
#pragma once

#include "value.h"

namespace dyad::python {

// One call of the engine. It writes values to their arrays, and each reads the old elements. They have one
// shape, unless there is a reduction.
class Pass {
 public:
  Pass();

  // Add every output with no call of Python in between, since that could start another walk.
  void add_output(Value& value, Ref<Stored> array);
  void run(std::optional<cudaStream_t> stream) const;
  // The pass is then of no use until give_arrays has got others, in the same order, from next().
  PooledVector<Ref<Stored>> take_arrays();
  template <class Next>
  void give_arrays(Next next) {
    read_.reserve(inputs_.size());
    written_.reserve(outputs_.size());
    for (ArrayOrNumber& input : inputs_) {
      if (input.array != nullptr) input.array = &read_.emplace_back(next())->view().array;
    }
    for (const AnyArray*& output : outputs_) output = &written_.emplace_back(next())->view().array;
  }
  // Gives each input that came from a Blank the float of that index. It fails if one is out of range.
  [[nodiscard]] bool fill_blanks(std::span<const double> floats);

  // This is the shape of the largest value that is reduced, or else of the outputs.
  [[nodiscard]] Extents shape() const;
  [[nodiscard]] size_t step_count() const { return structure_->steps.size(); }
  [[nodiscard]] size_t read_count() const { return read_.size(); }
  [[nodiscard]] std::span<const AnyArray* const> outputs() const { return outputs_; }

 private:
  friend class Batch;

  // Step i is value i here, and input i is value ~i. Numbers are inputs, so they are no part of it.
  struct Structure {
    struct Step {
      int function;
      DType type;
      uint8_t arity, extra_count;
      std::array<int, 3> operands;

      bool operator==(const Step&) const = default;
    };

    size_t input_count = 0;
    PooledVector<Step> steps;
    PooledVector<uint64_t> extras;  // These are bits, since -0 is not 0 to an op.
    PooledVector<int> results;

    bool operator==(const Structure&) const = default;
    [[nodiscard]] AnyFused to_formula() const;
  };

  struct BlankInput {
    size_t input;
    int blank;
    DType type;
  };

  int add(Value& value);
  int add_number(const Value& value);
  int add_step(const Value& value);
  int add_input(const ArrayOrNumber& input);
  void add_to(class Call& call) const;
  [[nodiscard]] std::vector<std::string> names() const;
  void add_to(class WriteNotes& notes) const;
  [[nodiscard]] bool has_structure_of(const Pass& other) const;
  [[nodiscard]] AnyFused formula() const;

  uint64_t walk_ = start_walk();
  Ref<Structure> structure_ = Ref<Structure>::make();  // Copies share it.
  PooledVector<ArrayOrNumber> inputs_;
  PooledVector<BlankInput> blanks_;
  PooledVector<const AnyArray*> outputs_;
  PooledVector<Ref<Stored>> read_, written_;
  PooledVector<const Value*> reductions_;  // These are good until the values are stored.
  int64_t reduced_elements_ = 0;
};

// The last passes of the items of Fused.batch, which wait here to share calls of the engine.
class Batch {
 public:
  explicit Batch(std::optional<cudaStream_t> stream) : stream_(stream) {}

  void add(Pass pass) { passes_.push_back(std::move(pass)); }
  void run();
  // Runs them only if they must come before another read or write of this memory, or before the pass.
  void run_before(Span span, bool is_write);
  void run_before(const Pass& pass);

 private:
  std::optional<cudaStream_t> stream_;
  std::vector<Pass> passes_;
};

// Runs the pass, or leaves it in the batch if there is one and the pass may wait.
void submit(Pass& pass, std::optional<cudaStream_t> stream, Batch* batch, bool may_wait);

}  // namespace dyad::python
