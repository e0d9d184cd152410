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
  // Makes the pass use replace(array) for each of its arrays.
  template <class Replace>
  void replace_arrays(Replace replace) {
    auto read = read_.begin();
    for (ArrayOrNumber& input : inputs_) {
      if (input.array == nullptr) continue;
      *read = replace(*read);
      input.array = &(*read++)->view().array;
    }
    for (size_t i = 0; i < written_.size(); ++i) {
      written_[i] = replace(written_[i]);
      outputs_[i] = &written_[i]->view().array;
    }
  }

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

  int add(Value& value);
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
  [[nodiscard]] const Pass& latest() const { return passes_.back(); }
  void run();
  // Runs them only if they must come before another read or write of this memory, or before the pass.
  void run_before(Span span, bool is_write);
  void run_before(const Pass& pass);

 private:
  std::optional<cudaStream_t> stream_;
  std::vector<Pass> passes_;
};

}  // namespace dyad::python
