// One function on arrays and numbers, restated for the engine.
#include <dyad/any_calls.h>
#include <ops/promotion.h>

#include "array/formula_calls.h"
#include "array/placement.h"
#include "array/rules.h"
#include "array/shapes.h"
#include "cpu/execute.h"
#include "cpu/short_reduction.h"
#include "cuda/execute.h"
#include "formula/functions.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

namespace {

[[gnu::always_inline]] inline bool is_flat_on_host(const AnyArray& array) {
  return array.is_contiguous() && !array.device().is_gpu();
}

[[gnu::always_inline]] inline bool is_flat_like(const AnyArray& input, const AnyArray& z) {
  if (!is_flat_on_host(input) || input.shape().size() != z.shape().size()) return false;
  for (size_t axis = 0; axis < z.shape().size(); ++axis) {
    if (input.shape()[axis] != z.shape()[axis]) return false;
  }
  return true;
}

// The arrays already know that they are contiguous, so the engine's shortcut need not read their shape infos.
// It takes only calls that convert nothing, and of those the rules refuse only a bitwise op on floats.
[[gnu::always_inline]] inline bool may_take_shortcut(OpId op, int arity, const AnyArray& x,
                                                     const AnyArray& z) {
  return static_cast<int>(op) < kOpCount && kCatalogue[static_cast<int>(op)].arity == arity &&
         !(is_bitwise(op) && is_float(z.type())) && z.size() > 0 && is_flat_on_host(z) && is_flat_like(x, z);
}

[[gnu::always_inline]] inline bool try_flat(OpId op, const AnyArray& x, const AnyArray& y, const AnyArray& z,
                                            int arity = 2) {
  return may_take_shortcut(op, arity, x, z) && is_flat_like(y, z) &&
         cpu::try_row(op, {x.type(), y.type(), z.type()}, {x.data(), y.data(), z.data()}, false, false, 0,
                      static_cast<uint64_t>(z.size()));
}

[[gnu::always_inline]] inline bool try_flat(OpId op, const AnyArray& x, const Number& y, const AnyArray& z) {
  // A negative exponent has a rule of its own.
  if (!may_take_shortcut(op, 2, x, z) || x.type() != z.type() || !has_default_float_environment() ||
      (op == OpId::Pow && y.integer < 0))
    return false;
  const Constant constant = constant_beside(y, z.type());
  return cpu::try_row(op, {z.type(), constant.type, z.type()}, {x.data(), &constant.bits, z.data()}, false,
                      true, 0, static_cast<uint64_t>(z.size()));
}

template <class Y>
[[gnu::always_inline]] inline bool try_brief(Function function, const AnyArray& x, const Y& y,
                                             const AnyArray& z) {
  const OpId op = function.id() >= 0 && function.id() < kOpCount ? static_cast<OpId>(function.id())
                                                                 : op_in_same_order(function);
  return op != kCustomOpId && cpu::shortcut_for(op, x.type(), x.type()).is_brief(x.size()) &&
         try_flat(op, x, y, z);
}

// Whether the call reduces all of a flat array on the host, and so may take the shortcut. An empty array has
// checks to pass.
bool is_whole_flat_reduction(Function function, const ArrayOrNumber& x, const CallOptions& options) {
  const bool takes_all =
      options.extras.empty() || (options.extras.size() == 2 && options.extras.front() == 0);
  return function.reduction() && takes_all && x.array != nullptr && x.array->size() > 0 &&
         is_flat_on_host(*x.array) && !options.stream;
}

void reduce_whole(Reduction reduction, const AnyArray& x, const AnyArray& z, const CallOptions& options) {
  if (z.shape().empty() && is_flat_on_host(z) && z.type() == x.type() &&
      cpu::try_short_reduction(reduction, x.type(), x.data(), x.size(), z.data()))
    return;
  run_graph(Graph::of_one(reduction, options.extras), {std::array<ArrayOrNumber, 1>{x}, std::array{&z}},
            options);
}

// A call that is one op of one or two operands. An op of one takes it as both x and y.
class OpCall {
 public:
  OpCall(const FunctionDefinition& function, std::span<const ArrayOrNumber> operands, DType z,
         const CallOptions& options)
      : op_(op_of(function.op)),
        inputs_{function.is_reversed ? operands.back() : operands.front(),
                function.is_reversed ? operands.front() : operands.back()},
        call_(choose_types(op_, type_or_number(inputs_[kX]), type_or_number(inputs_[kY]), z,
                           !options.extras.empty())),
        options_(options) {
    require_sensible_types(op_, call_, options.extras);
    for (const int i : {kX, kY}) {
      if (inputs_[i].array == nullptr)
        constants_[i] = constant_for(inputs_[i].number, {op_.id, call_, i, function.is_numpys});
    }
  }

  [[nodiscard]] AnyArray run() const {
    const ResultShape shape =
        result_shape(inputs_, [](size_t i) { return pairwise_name(static_cast<int>(i)); });
    AnyArray z = allocate_result(call_.types.z, shape.extents(), shape.order(), inputs_, options_);
    write_to(z);
    return z;
  }

  void run(const AnyArray& z) const {
    require_nested_axes(z, pairwise_name(kZ));
    for (const int i : {kX, kY}) {
      if (inputs_[i].array != nullptr)
        require_pairing(*inputs_[i].array, z, pairwise_name(i), pairwise_name(kZ));
    }
    write_to(z);
  }

 private:
  void write_to(const AnyArray& z) const {
    const auto data = [&](int i) {
      return inputs_[i].array != nullptr ? inputs_[i].array->data()
                                         : static_cast<const void*>(&constants_[i].bits);
    };
    const auto info = [&](int i) {
      return inputs_[i].array != nullptr ? inputs_[i].array->shape_info()
                                         : scalar_shape_info(constants_[i].type);
    };
    const Request request = request_of({data(kX), info(kX), data(kY), info(kY), z.data(), z.shape_info()},
                                       {options_.extras.data(), static_cast<int>(options_.extras.size())});
    Placement placement;
    for (const AnyArray* array : {&z, inputs_[kX].array, inputs_[kY].array}) placement.add(array);
    const auto bit_if_number = [&](int i) { return inputs_[i].array == nullptr ? 1U << i : 0; };
    const gpu::KnownMemory known{bit_if_number(kX) | bit_if_number(kY), options_.trusts_devices};
    placement.run(
        options_.stream, [&] { cpu::execute(op_, request); },
        [&](cudaStream_t stream) { gpu::execute(op_, request, stream, known); });
  }

  const Op& op_;
  std::array<ArrayOrNumber, 2> inputs_;
  CallTypes call_;
  const CallOptions& options_;
  std::array<Constant, 2> constants_{};
};

// Other calls are formulas of one step: the kernels of single calls take at most two operands, and a formula
// is where Python's arithmetic on numbers is done.
bool is_op_call(const FunctionDefinition& function, std::span<const ArrayOrNumber> operands) {
  return function.formula == nullptr && !function.is_reduction && function.arity < 3 &&
         (!function.is_numpys || operands.front().array != nullptr || operands.back().array != nullptr);
}

[[noreturn]] void rethrow_for_caller(const Error& error, const FunctionDefinition& function,
                                     const CallOptions& options) {
  rethrow_reworded(error, "", [&](int operand, std::string_view /*name*/) {
    const int own = operand_of_caller(function, operand);
    return mention(
        own, own < std::ssize(options.names) ? options.names[own] : operand_name(operand == kZ ? kZ : own));
  });
}

[[gnu::noinline]] void apply_to_any_layout(OpId op, const AnyArray& x, const AnyArray& y, const AnyArray& z) {
  apply(op, x, y, z, {});
}

Function checked(OpId op) {
  if (static_cast<int>(op) >= kOpCount) refuse("the op is in none of the tables");
  return op;
}

}  // namespace

AnyArray evaluate(Function function, std::span<const ArrayOrNumber> operands, const CallOptions& options) {
  const FunctionDefinition& definition = definition_of(function);
  require_counts(definition, operands.size(), options.extras.size());
  if (options.type == DType::None && is_whole_flat_reduction(function, operands.front(), options)) {
    const AnyArray& x = *operands.front().array;
    AnyArray z =
        allocate_result(reduced_type(*function.reduction(), x.type()), {}, Order::C, operands, options);
    reduce_whole(*function.reduction(), x, z, options);
    return z;
  }
  if (!is_op_call(definition, operands))
    return run_graph(Graph::of_one(function, options.extras), operands, options).front();
  try {
    return OpCall(definition, operands, options.type, options).run();
  } catch (const Error& error) {
    rethrow_for_caller(error, definition, options);
  }
}

void evaluate(Function function, std::span<const ArrayOrNumber> operands, const AnyArray& z,
              const CallOptions& options) {
  const FunctionDefinition& definition = definition_of(function);
  require_counts(definition, operands.size(), options.extras.size());
  if (is_whole_flat_reduction(function, operands.front(), options))
    return reduce_whole(*function.reduction(), *operands.front().array, z, options);
  if (!is_op_call(definition, operands))
    return run_graph(Graph::of_one(function, options.extras), {operands, std::array{&z}}, options);
  if (const AnyArray* x = operands.front().array; x != nullptr && try_flat(definition.op, *x, *x, z, 1))
    return;
  try {
    OpCall(definition, operands, z.type(), options).run(z);
  } catch (const Error& error) {
    rethrow_for_caller(error, definition, options);
  }
}

AnyArray apply(OpId op, const ArrayOrNumber& x, const ArrayOrNumber& y, const CallOptions& options) {
  return evaluate(checked(op), std::array{x, y}, options);
}

void apply(OpId op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z,
           const CallOptions& options) {
  if (x.array != nullptr && y.array == nullptr && options.extras.empty() &&
      try_flat(op, *x.array, y.number, z))
    return;
  evaluate(checked(op), std::array{x, y}, z, options);
}

void apply(OpId op, const AnyArray& x, const AnyArray& y, const AnyArray& z) {
  if (!try_flat(op, x, y, z)) apply_to_any_layout(op, x, y, z);
}

bool try_small(Function function, const AnyArray& x, const AnyArray& y, const AnyArray& z) noexcept {
  return try_brief(function, x, y, z);
}

bool try_small(Function function, const AnyArray& x, const Number& y, const AnyArray& z) noexcept {
  return try_brief(function, x, y, z);
}

}  // namespace dyad::inline DYAD_ABI
