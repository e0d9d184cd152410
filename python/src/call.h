// What every call from Python does around the engine's work.
#pragma once

#include <dyad/any_calls.h>

#include "operand.h"
#include "pool.h"
#include "stream_order.h"

namespace dyad::python {

// What errors call a function's inputs and outputs.
struct Names {
  Names(const std::vector<std::string>& input_names, const std::vector<std::string>& output_names);

  std::vector<nb::str> inputs, outputs;
  std::vector<std::string> for_engine;
};

// Checks the operands, orders their streams, allocates new results from the caller's library, and releases
// the GIL while the engine works. A caller adds its operands, and then runs once. The operands must outlive
// it.
class Call final : private ResultAllocator {
 public:
  // A call that makes new results needs names.
  explicit Call(std::optional<cudaStream_t> stream, const Names* names = nullptr)
      : names_(names), has_stream_(stream), streams_(stream) {}

  // A call that makes new results has no outputs. Take the inputs' values
  // afterwards, since this may move one.
  void add(std::span<Operand> inputs, std::span<const Operand> outputs);
  // These add one array of a formula, or of each item of a batch. They move no input.
  void add_input(const Operand& input) { add_array(input, false); }
  void add_output(const Operand& output, bool is_first);

  // A reduction takes as long as its operand is large, however small its output.
  void add_reduced_elements(int64_t count) { reduced_elements_ += std::min(count, kElementsOfLongCall); }

  // These pass CallOptions to `engine`. The second returns the new results, as many as there are output
  // names.
  template <class Engine>
  void write(Engine engine) {
    run(engine, false);
  }
  template <class Engine>
  std::vector<nb::object> create(Engine engine) {
    run(engine, true);
    return finished_results();
  }

 private:
  template <class Engine>
  void run(Engine engine, bool creates) {
    check_devices();
    CallOptions options{.allocator = this, .trusts_devices = has_only_tensors_on_gpu_};
    if (names_ != nullptr) options.names = names_->for_engine;
    if (streams_.is_gpu()) options.stream = streams_.stream();
    try {
      // Otherwise allocate() starts, after the last result.
      if (!creates) start();
      engine(options);
    } catch (...) {
      finish();
      throw;
    }
    finish();
  }

  AnyArray allocate(DType type, Extents shape, Order order) override;
  void add_array(const Operand& operand, bool is_output);
  void check_devices() const;
  void start();
  void finish();
  std::vector<nb::object> finished_results();

  const Names* names_;
  bool has_stream_;
  StreamOrder streams_;
  const Operand* leader_ = nullptr;  // New results come from this operand's library.
  const Operand* on_gpu_ = nullptr;
  const Operand* kept_on_host_ = nullptr;  // A call on a GPU cannot take this one.
  bool gives_arrays_ = false;              // New results are dyad.Arrays.
  // PyTorch knows where its memory is. Other producers only pass on what they were told.
  bool has_only_tensors_on_gpu_ = true;
  int64_t elements_ = 0, reduced_elements_ = 0;
  std::vector<nb::object> results_;
  std::optional<ReleasedGil> released_;  // It is last, so that the others are destroyed with the GIL.
};

// Of the operands that rank highest, the first decides the kind of a new result. So a NumPy scalar or a
// buffer beside a tensor gives a tensor.
int rank_as_leader(const Library* library, bool is_gpu, size_t axes);
// PyTorch's allocator does not ask for huge pages, and small ones cost more in faults than the op takes.
void advise_huge_pages(const AnyArray& result);

// Throws unless the output has the shape that the inputs broadcast to. The engine would also fill a larger
// one.
void check_shape(std::span<const Operand> inputs, const Operand& output);
// Throws unless `dtype` is absent or is the output's.
void check_type(DType dtype, const Operand& output);

// Tells the outputs' libraries that their elements have changed.
class WriteNotes {
 public:
  void add(const Operand& output);
  void send();

 private:
  const Library* library_ = nullptr;
  PooledVector<nb::object> arrays_;
};

}  // namespace dyad::python
