// Single, fused and batched calls on AnyArrays. Each function throws dyad::Error.
//
// A call runs on a GPU if any of its arrays is there. Otherwise it runs on the CPU, and is done when it
// returns.
#pragma once

#include <dyad/any_array.h>
#include <dyad/function.h>

#include <deque>
#include <optional>
#include <variant>

namespace dyad::inline DYAD_ABI {

namespace detail {
class Graph;
}  // namespace detail

// Lets a caller supply the memory of a call's new results, once the call knows their types and shape.
class ResultAllocator {
 public:
  // Gives an array of this type and shape. The order is the one that suits the inputs, and is only advice.
  virtual AnyArray allocate(DType type, Extents shape, Order order) = 0;

 protected:
  ~ResultAllocator() = default;
};

struct CallOptions {
  std::span<const double> extras{};
  // A call on a GPU goes to this stream, or else to the arrays' own.
  std::optional<cudaStream_t> stream{};
  // A new result has this type, or else the one that the operands promote to.
  DType type = DType::None;
  // A new result is on this device, or else where the call runs.
  std::optional<Device> device{};
  // If there is one, a new result comes from it instead.
  ResultAllocator* allocator = nullptr;
  // If these are given, errors call the inputs and then the outputs by them.
  std::span<const std::string> names{};
  // The caller is sure that each array of several elements is in the memory of the call's GPU. CUDA is then
  // not asked, which takes about a tenth of a small call.
  bool trusts_devices = false;
};

// Returns op(x, y) as a new array, of the shape that x and y broadcast to.
DYAD_EXPORT AnyArray apply(OpId op, const ArrayOrNumber& x, const ArrayOrNumber& y,
                           const CallOptions& options = {});
// These write it to z. The second is the quickest for small arrays.
DYAD_EXPORT void apply(OpId op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z,
                       const CallOptions& options);
DYAD_EXPORT void apply(OpId op, const AnyArray& x, const AnyArray& y, const AnyArray& z);
// These do the same if the call takes only microseconds on this thread. Otherwise they do nothing, and return
// false.
DYAD_EXPORT bool try_small(Function function, const AnyArray& x, const AnyArray& y,
                           const AnyArray& z) noexcept;
DYAD_EXPORT bool try_small(Function function, const AnyArray& x, const Number& y, const AnyArray& z) noexcept;

// These two take a function of one, two or three operands.
DYAD_EXPORT AnyArray evaluate(Function function, std::span<const ArrayOrNumber> operands,
                              const CallOptions& options = {});
DYAD_EXPORT void evaluate(Function function, std::span<const ArrayOrNumber> operands, const AnyArray& z,
                          const CallOptions& options);

// Records a formula. The inputs are its values 0 and up, and each `add` returns the number of another value.
// Copies share the record. dyad.h has the limits on its size.
class DYAD_EXPORT Formula {
 public:
  explicit Formula(int input_count);

  // There is no move, which would leave a formula with no record.
  Formula(const Formula&) = default;
  Formula& operator=(const Formula&) = default;

  int add_number(const Number& number);
  // Without a type, the step has the one that its operands promote to. If those are all numbers, it is a
  // number too.
  int add_step(Function function, std::span<const int> operands, std::span<const double> extras = {},
               DType type = DType::None);
  int add_cast(int value, DType type);

  bool operator==(const Formula&) const = default;

 private:
  friend class AnyFused;

  std::shared_ptr<detail::Graph> graph_;
};

// Computes some values of a formula, in as few passes over memory as it can. Making one is cheap, since plans
// are remembered by the formula's structure, whatever its numbers are. Any number of threads may run it at
// once.
class DYAD_EXPORT AnyFused {
 public:
  using Arguments = std::span<const ArrayOrNumber>;
  using Outputs = std::span<const AnyArray* const>;

  struct Call {
    Arguments arguments;
    Outputs outputs;
  };

  // It runs on arguments of any types. If the usual ones are given here, they are checked now.
  AnyFused(const Formula& formula, std::span<const int> results, std::span<const DType> usual_types = {});

  AnyFused(const AnyFused&) = default;
  AnyFused& operator=(const AnyFused&) = default;

  // The extras of the options are not used, since they belong to the steps. Their type is that of every new
  // result.
  [[nodiscard]] std::vector<AnyArray> run(Arguments arguments, const CallOptions& options = {}) const;
  // The outputs have one shape, unless the formula has a reduction. Each may be an argument, but none may
  // overlap another.
  void run(Arguments arguments, Outputs outputs, const CallOptions& options) const;
  // Checks every call, then gives the results of running each in order.
  void run_batch(std::span<const Call> calls, const CallOptions& options = {}) const;

 private:
  friend class AnyBatch;

  explicit AnyFused(std::shared_ptr<const detail::Graph> graph) : graph_(std::move(graph)) {}

  std::shared_ptr<const detail::Graph> graph_;
};

// One op or formula over many arrays of any sizes. It holds the arrays' owners.
class DYAD_EXPORT AnyBatch {
 public:
  explicit AnyBatch(Function function, std::span<const double> extras = {});
  explicit AnyBatch(const AnyFused& fused) : fused_(fused) {}

  void add(AnyFused::Arguments arguments, AnyFused::Outputs outputs);
  void add(const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z) {
    add(std::array{x, y}, std::array{&z});
  }
  // Checks every item, then gives the results of one call for each, in order.
  void run(std::optional<cudaStream_t> stream = {}) const;

 private:
  AnyFused fused_;
  std::deque<std::variant<AnyArray, Number>>
      operands_;  // This has the arguments and outputs of each item in turn.
};

}  // namespace dyad::inline DYAD_ABI
