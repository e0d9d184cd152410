// Makes the Python function of an op. It is native, since a Python frame would add a fifth to a small call.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "call.h"

namespace dyad::python {
namespace {

using namespace nb::literals;

struct Keywords {
  nb::handle out, dtype, stream;
  nb::handle extras = nb::none();
};

struct Function {
  OpId op;
  Names names;  // The inputs are in the op's order.
  bool refuses_floats;

  template <size_t kArity>
  nb::object operator()(const std::array<nb::handle, kArity>& objects, const Keywords& keywords) const;
};

void refuse_floats(const Operand& input) {
  const ArrayOrNumber value = input.value();
  const DType type = value.array != nullptr ? value.array->type() : value.number.type;
  if (is_float(type))
    fail(PyExc_TypeError, "{} is {}, but a bitwise op takes integers and bools", input.name(), name_of(type));
}

// The engine's shortcut makes its own checks, which are stricter than those of a Call.
bool try_shortcut(OpId op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z) {
  if (x.array == nullptr) return false;
  return y.array != nullptr ? try_small(op, *x.array, *y.array, z) : try_small(op, *x.array, y.number, z);
}

template <size_t kArity>
nb::object Function::operator()(const std::array<nb::handle, kArity>& objects,
                                const Keywords& keywords) const {
  const std::optional<cudaStream_t> stream = read_stream(keywords.stream);
  const DType type = read_type(keywords.dtype);
  const std::vector<double> extras = read_extras(keywords.extras);
  std::array<Operand, kArity> inputs;
  for (size_t i = 0; i < kArity; ++i) {
    inputs[i].read(objects[i], names.inputs[i], stream);
    if (inputs[i].role() == Library::Role::Term) {
      const auto operands = std::apply([](auto... each) { return nb::make_tuple(each...); }, objects);
      return invoke(package().record, static_cast<int>(op), operands, extras, keywords.dtype, keywords.out,
                    keywords.stream);
    }
    if (refuses_floats) refuse_floats(inputs[i]);
  }
  const auto values = [&] {
    return std::apply([](const auto&... each) { return std::array{each.value()...}; }, inputs);
  };

  Call call(names, stream);
  if (keywords.out.is_none()) {
    call.add(inputs, {});
    return call
        .create([&](CallOptions options) {
          options.extras = extras;
          options.type = type;
          evaluate(op, values(), options);
        })
        .front();
  }
  Operand output;
  output.read_output(keywords.out, names.outputs.front(), stream, inputs);
  check_type(type, output);
  const AnyArray& z = output.view()->array;
  if (kArity != 2 || stream || !extras.empty() ||
      !try_shortcut(op, inputs.front().value(), inputs.back().value(), z)) {
    check_shape(inputs, output);
    call.add(inputs, {&output, 1});
    call.write([&](CallOptions options) {
      options.extras = extras;
      evaluate(op, values(), z, options);
    });
  }
  note_write(output);
  return nb::borrow(keywords.out);
}

nb::object make_function(nb::handle scope, const std::string& name, const std::string& signature,
                         const std::string& doc, int op, nb::handle names, bool takes_extras,
                         bool is_reversed, bool refuses_floats) {
  const OpInfo& info = all_ops()[op];
  const Function function{info.id, Names(names), refuses_floats};
  const auto make = [&](auto body, auto... parameters) {
    return nb::cpp_function(std::move(body), nb::scope(scope), nb::name(name.c_str()),
                            nb::sig(signature.c_str()), doc.c_str(), parameters..., nb::kw_only(),
                            "out"_a = nb::none(), "dtype"_a = nb::none(), "stream"_a = nb::none());
  };
  using Any = nb::handle;
  const auto operand = nb::arg().none();
  if (info.arity == 1) {
    return make(
        [=](Any x, Any out, Any dtype, Any stream) { return function(std::array{x}, {out, dtype, stream}); },
        operand);
  }
  if (info.arity == 3) {
    return make([=](Any condition, Any x, Any y, Any out, Any dtype,
                    Any stream) { return function(std::array{condition, x, y}, {out, dtype, stream}); },
                operand, operand, operand);
  }
  if (takes_extras) {
    return make([=](Any x, Any y, Any extras, Any out, Any dtype,
                    Any stream) { return function(std::array{x, y}, {out, dtype, stream, extras}); },
                operand, operand, "extras"_a = nb::none());
  }
  return make(
      [=](Any x, Any y, Any out, Any dtype, Any stream) {
        return function(is_reversed ? std::array{y, x} : std::array{x, y}, {out, dtype, stream});
      },
      operand, operand);
}

}  // namespace

std::vector<double> read_extras(nb::handle extras) {
  std::vector<double> values;
  if (!extras.is_none() && !nb::try_cast(extras, values))
    fail(PyExc_TypeError, "extras is {!r}, but must be a sequence of numbers", extras);
  return values;
}

void bind_functions(nb::module_& module) {
  module.def("make_function", make_function, "scope"_a, "name"_a, "signature"_a, "doc"_a, "op"_a, "names"_a,
             "takes_extras"_a, "is_reversed"_a, "refuses_floats"_a);
  nb::list ops;
  for (const OpInfo& op : all_ops()) ops.append(nb::make_tuple(op.name, op.arity, op.extra_count));
  module.attr("OPS") = nb::tuple(ops);
}

}  // namespace dyad::python
