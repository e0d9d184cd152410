#include "special_values.h"

#include "plans.h"

namespace dyad::python {
namespace {

// Makes steps that have the shape and the source of `model`.
struct StepMaker {
  const Value& model;
  Recording& recording;

  ValuePtr operator()(const char* name, std::array<ValuePtr, 3> operands) const {
    const Function function = numpy_function(name);
    auto step = ValuePtr::make(function, function == numpy_function("equal") ? DType::Bool : model.type);
    step->operands = std::move(operands);
    step->source = model.source;
    step->shape.assign(model.shape);
    step->has_evident_shape = model.has_evident_shape;
    recording.note(*step);
    return step;
  }
};

ValuePtr value_of_float(double number) { return ValuePtr::make(Number::of(number)); }

// Gives the value of a number or of one of NumPy's scalars.
std::optional<double> constant_in(const Value& value) {
  if (value.is_number()) return value.number.real;
  if (!value.stored || value.source.library == nullptr || !value.source.library->is_scalar) return {};
  return nb::cast<double>(nb::float_(value.stored->array));
}

// NumPy takes a square root if all elements share the exponent 0.5. That differs from pow for -0 and -inf.
ValuePtr numpys_power(const Library& library, const ValuePtr& power, const StepMaker& make) {
  const auto& [base, exponent, none] = power->operands;
  const Value& given =
      exponent->is_step() && exponent->function == OpId::CopyPws ? *exponent->operands[1] : *exponent;
  if (!is_float(given.type) || exponent->shape.size() != 1) return power;
  const std::optional<double> constant = constant_in(given);
  if (constant && *constant != 0.5) return power;
  // For one element, for 16 bits and in older versions, NumPy's operator and its function differ.
  const ValuePtr half = value_of_float(0.5);
  const Plan usual = plan_for(&library, power->function, std::array{power, half}, {}, DType::None);
  if (power->shape.size() == 1 || usual.function != numpy_function("sqrt")) return nullptr;
  const ValuePtr root = make("sqrt", {base});
  return constant ? root : make("where", {make("equal", {exponent, half}), root, power});
}

bool has_c_order(const Source& tensor) {
  const AnyArray& like = tensor.like->view().array;
  return tensor.order.follows(Order::C) && AxisOrder(like.shape(), like.strides()).follows(Order::C);
}

// PyTorch takes rsqrt for the exponent -0.5, in most types.
ValuePtr pytorchs_power(const ValuePtr& power, const StepMaker& make) {
  const auto& [base, exponent, none] = power->operands;
  // A number's powers are contiguous in PyTorch, where Dyad's would have the exponent's order of axes.
  if (base->is_number() && !has_c_order(exponent->source)) return nullptr;
  if (!exponent->is_number() || exponent->number.real != -0.5) return power;
  return size_of(power->type) > 2 ? make("reciprocal", {make("sqrt", {base})}) : nullptr;
}

// A remainder of zero has the dividend's sign in PyTorch, and the divisor's in Dyad.
ValuePtr pytorchs_remainder(const ValuePtr& remainder, const StepMaker& make) {
  const ValuePtr is_zero = make("equal", {remainder, value_of_float(0)});
  return make("where", {is_zero, make("copysign", {remainder, remainder->operands[0]}), remainder});
}

}  // namespace

ValuePtr with_special_values_of(const Library& library, const ValuePtr& step, Recording& recording) {
  static const Function pow = numpy_function("pow");
  static const Function remainder = numpy_function("remainder");
  const StepMaker make{*step, recording};
  if (step->function == pow && library.is_ndarray) return numpys_power(library, step, make);
  if (step->function == pow && library.is_tensor) return pytorchs_power(step, make);
  if (step->function == remainder && library.is_tensor) return pytorchs_remainder(step, make);
  return step;
}

}  // namespace dyad::python
