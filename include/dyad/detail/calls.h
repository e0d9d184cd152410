// The untyped core of the C++ interface's calls. Each function throws dyad::Error.
#pragma once

#include <dyad/detail/any_view.h>
#include <dyad/detail/formula.h>

#include <optional>

namespace dyad::detail {

// An array, or else a number.
struct Argument {
  const AnyView* view = nullptr;
  Number number{};

  [[nodiscard]] Side side() const {
    return view != nullptr ? Side{view->type(), view->input()} : Side{.number = number};
  }
};

// What may follow the operands.
struct Options {
  const AnyView* z = nullptr;
  std::span<const double> extras{};
  std::optional<cudaStream_t> stream{};
};

// A call runs on the GPU if any of its arrays is there, on their stream or the one given.
class Placement {
 public:
  // Null stands for a number.
  void add(const AnyView* view);
  [[nodiscard]] Device device(std::optional<cudaStream_t> stream) const;

 private:
  Device device_ = Device::cpu();
  bool streams_differ_ = false;
};

DYAD_EXPORT AnyArray allocate_result(DType type, std::span<const AnyView* const> inputs,
                                     const Options& options);

// Both need options.z.
DYAD_EXPORT void run_op(OpId op, const Argument& x, const Argument& y, const Options& options);
DYAD_EXPORT void run_formula(const BoundFormula& formula, std::span<const AnyView* const> inputs,
                             const Options& options);

struct AnyTerm {
  std::shared_ptr<Formula> formula;  // null for a number
  int value = 0;
  Number number{};
};

DYAD_EXPORT AnyTerm record_op(OpId op, const AnyTerm& x, const AnyTerm& y, std::span<const double> extras);
DYAD_EXPORT AnyTerm record_cast(const AnyTerm& term, DType type);
// The term's number in the formula, to which it must belong.
DYAD_EXPORT int value_in(Formula& formula, const AnyTerm& term);

class DYAD_EXPORT AnyBatch {
 public:
  AnyBatch(OpId op, std::vector<double> extras);

  void add(const Argument& x, const Argument& y, const AnyView& z);
  void run(std::optional<cudaStream_t> stream) const;

 private:
  OpId op_;
  std::vector<double> extras_;
  Placement placement_;
  std::vector<dyad_operands> items_;
  std::vector<std::shared_ptr<int64_t[]>> blocks_;
};

}  // namespace dyad::detail
