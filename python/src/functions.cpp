// Makes the Python function of an op, a NumPy name or a reduction. It is native, since a Python frame would
// add a fifth to a small call.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cmath>

#include "bindings.h"
#include "call.h"
#include "numpy_arrays.h"
#include "steps.h"
#include "tensors.h"

namespace dyad::python {
namespace {

using namespace nb::literals;

struct Keywords {
  nb::handle out, dtype, stream;
  nb::handle extras = nb::none();
  nb::handle axis{}, keepdims{}, ddof{};  // These are null where the function has no such parameter.

  [[nodiscard]] nb::dict as_dict() const {
    nb::dict all;
    for (const auto& [name, value] : {std::pair{"out", out},
                                      {"dtype", dtype},
                                      {"stream", stream},
                                      {"extras", extras},
                                      {"axis", axis},
                                      {"keepdims", keepdims},
                                      {"ddof", ddof}}) {
      if (value.is_valid() && !value.is_none()) all[name] = value;
    }
    return all;
  }
};

struct Callable {
  Function function;
  Names names;

  template <size_t kArity>
  nb::object operator()(const std::array<nb::handle, kArity>& objects, const Keywords& keywords) const;
};

// The engine's shortcut makes its own checks, which are stricter than those of a Call.
bool try_shortcut(Function function, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z) {
  if (x.array == nullptr) return false;
  return y.array != nullptr ? try_small(function, *x.array, *y.array, z)
                            : try_small(function, *x.array, y.number, z);
}

template <size_t kArity>
nb::object Callable::operator()(const std::array<nb::handle, kArity>& objects,
                                const Keywords& keywords) const {
  const std::optional<cudaStream_t> stream = read_stream(keywords.stream);
  const DType type = read_type(keywords.dtype);
  const bool reduces = function.reduction().has_value();
  const std::vector<double> extras =
      reduces ? read_reduction_extras(keywords.axis, keywords.keepdims, keywords.ddof)
              : read_extras(keywords.extras);
  const auto is_term = [](nb::handle object) { return library_of(object).role == Library::Role::Term; };
  if (std::ranges::any_of(objects, is_term) || (!keywords.out.is_none() && is_term(keywords.out))) {
    const nb::handle out = keywords.out.is_none() ? nb::handle() : keywords.out;
    if (nb::object term = stream ? nb::object() : record({function, objects, out, true, type, extras}))
      return term;
    const auto operands = std::apply([](auto... each) { return nb::make_tuple(each...); }, objects);
    return invoke(package().call_on_arrays, function.id(), operands, keywords.as_dict());
  }
  const SteadyModes steady;
  std::array<Operand, kArity> inputs;
  for (size_t i = 0; i < kArity; ++i) inputs[i].read(objects[i], names.inputs[i], stream);
  const auto values = [&] {
    return std::apply([](const auto&... each) { return std::array{each.value()...}; }, inputs);
  };

  Call call(stream, &names);
  if (const View* x = inputs.front().view(); reduces && x != nullptr)
    call.add_reduced_elements(x->array.size());
  if (keywords.out.is_none()) {
    call.add(inputs, {});
    bool has_axes = true;
    nb::object result = call.create([&](CallOptions options) {
                              options.extras = extras;
                              options.type = type;
                              has_axes = !evaluate(function, values(), options).shape().empty();
                            })
                            .front();
    return reduces && !has_axes && library_of(result).is_ndarray ? numpy_scalar_in(result) : result;
  }
  Operand output;
  output.read_output(keywords.out, names.outputs.front(), stream, inputs);
  check_type(type, output);
  const AnyArray& z = output.view()->array;
  if (kArity != 2 || stream || !extras.empty() ||
      !try_shortcut(function, inputs.front().value(), inputs.back().value(), z)) {
    if (!reduces) check_shape(inputs, output);
    call.add(inputs, {&output, 1});
    call.write([&](CallOptions options) {
      options.extras = extras;
      evaluate(function, values(), z, options);
    });
  }
  WriteNotes notes;
  notes.add(output);
  notes.send();
  return nb::borrow(keywords.out);
}

template <size_t kOperand>
using Argument = nb::handle;

// `make` takes a body, and nanobind's descriptions of the parameters that come before the keywords.
template <class Make, size_t... kOperand>
nb::object with_operands(Make make, const Callable& callable, bool takes_extras,
                         std::index_sequence<kOperand...>) {
  const auto operand = [](size_t /*index*/) { return nb::arg().none(); };
  using Any = nb::handle;
  if (takes_extras) {
    return make([=](Argument<kOperand>... operands, Any extras, Any out, Any dtype,
                    Any stream) { return callable(std::array{operands...}, {out, dtype, stream, extras}); },
                operand(kOperand)..., "extras"_a = nb::none());
  }
  return make([=](Argument<kOperand>... operands, Any out, Any dtype,
                  Any stream) { return callable(std::array{operands...}, {out, dtype, stream}); },
              operand(kOperand)...);
}

nb::object make_function(nb::handle scope, const std::string& name, const std::string& signature,
                         const std::string& doc, int id, const std::vector<std::string>& inputs,
                         bool takes_extras) {
  const Callable callable{Function::from_id(id), Names(inputs, {"out"})};
  const auto make = [&](auto body, auto... parameters) {
    return nb::cpp_function(std::move(body), nb::scope(scope), nb::name(name.c_str()),
                            nb::sig(signature.c_str()), doc.c_str(), parameters..., nb::kw_only(),
                            "out"_a = nb::none(), "dtype"_a = nb::none(), "stream"_a = nb::none());
  };
  switch (inputs.size()) {
    case 1: return with_operands(make, callable, takes_extras, std::make_index_sequence<1>());
    case 2: return with_operands(make, callable, takes_extras, std::make_index_sequence<2>());
    default: return with_operands(make, callable, takes_extras, std::make_index_sequence<3>());
  }
}

nb::object make_reduction(nb::handle scope, const std::string& name, const std::string& signature,
                          const std::string& doc, int id, bool takes_ddof) {
  using Any = nb::handle;
  const Callable callable{Function::from_id(id), Names({"x"}, {"out"})};
  const auto make = [&](auto body, auto... own_keywords) {
    return nb::cpp_function(std::move(body), nb::scope(scope), nb::name(name.c_str()),
                            nb::sig(signature.c_str()), doc.c_str(), nb::arg().none(), "axis"_a = nb::none(),
                            nb::kw_only(), "keepdims"_a = false, own_keywords..., "out"_a = nb::none(),
                            "dtype"_a = nb::none(), "stream"_a = nb::none());
  };
  const auto with_ddof = [=](Any x, Any axis, Any keepdims, Any ddof, Any out, Any dtype, Any stream) {
    return callable(std::array{x}, {out, dtype, stream, nb::none(), axis, keepdims, ddof});
  };
  if (takes_ddof) return make(with_ddof, "ddof"_a = 0);
  return make([=](Any x, Any axis, Any keepdims, Any out, Any dtype, Any stream) {
    return with_ddof(x, axis, keepdims, {}, out, dtype, stream);
  });
}

int read_axis(nb::handle axis) {
  const nb::object index = nb::steal(PyBool_Check(axis.ptr()) ? nullptr : PyNumber_Index(axis.ptr()));
  if (!index.is_valid()) {
    PyErr_Clear();
    fail(PyExc_TypeError, "axis has {!r}, but must be an integer, a tuple of integers or None", axis);
  }
  int value = 0;
  if (!nb::try_cast(index, value)) fail(PyExc_ValueError, "axis {} is out of range for any array", index);
  return value;
}

}  // namespace

std::vector<double> read_reduction_extras(nb::handle axis, nb::handle keepdims, nb::handle ddof) {
  const bool keeps_axes = nb::cast<bool>(nb::bool_(keepdims));
  double lost_degrees = 0;
  if (ddof.is_valid() && !nb::try_cast(ddof, lost_degrees))
    fail(PyExc_TypeError, "ddof is {!r}, but must be a number", ddof);
  if (axis.is_none() && !keeps_axes && lost_degrees == 0) return {};
  PooledVector<int> listed;
  if (PyTuple_Check(axis.ptr()) || PyList_Check(axis.ptr())) {
    const nb::tuple all(axis);
    for (const nb::handle each : all) listed.push_back(read_axis(each));
  } else if (!axis.is_none()) {
    listed.push_back(read_axis(axis));
  }
  const Axes axes = axis.is_none() ? Axes::all() : Axes(listed);
  return keeps_axes ? axes.kept().as_extras(lost_degrees) : axes.as_extras(lost_degrees);
}

std::vector<double> read_extras(nb::handle extras) {
  std::vector<double> values;
  if (!extras.is_none() && !nb::try_cast(extras, values))
    fail(PyExc_TypeError, "extras is {!r}, but must be a sequence of numbers", extras);
  for (size_t i = 0; i < values.size(); ++i) {
    // A double holds any smaller integer.
    if (std::abs(values[i]) < 0x1p53) continue;
    if (const nb::object integer = nb::steal(PyNumber_Index(nb::object(extras[i]).ptr())))
      values[i] = read_number(integer, nb::str("an extra")).as_extra();
    PyErr_Clear();
  }
  return values;
}

void bind_functions(nb::module_& module) {
  module.def("make_function", make_function);
  nb::dict ops;
  for (const OpInfo& op : all_ops())
    ops[op.name] = nb::make_tuple(Function(op.id).id(), op.arity, op.extra_count);
  module.attr("OPS") = ops;
  nb::dict functions;
  for (const NumPyFunction& row : numpy_functions())
    functions[row.name] = nb::make_tuple(row.function.id(), row.arity, row.extra_count);
  module.attr("NUMPY_FUNCTIONS") = functions;

  module.def("make_reduction", make_reduction);
  nb::dict reductions;
  for (int i = 0; i < kReductionCount; ++i)
    reductions[name_of(static_cast<Reduction>(i))] = Function(static_cast<Reduction>(i)).id();
  module.attr("REDUCTIONS") = reductions;
}

}  // namespace dyad::python
