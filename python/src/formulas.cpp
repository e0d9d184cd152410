// The part of dyad.fuse that is in C++: the record of a formula, and its calls.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "bindings.h"
#include "call.h"

namespace dyad::python {
namespace {

// The operands of one or more calls of a formula, as Python gave them and as the engine takes them.
class Items {
 public:
  Items(const Names& names, size_t count, bool has_outputs, std::optional<cudaStream_t> stream)
      : names_(names),
        stream_(stream),
        output_count_(has_outputs ? names.outputs.size() : 0),
        operands_(new Operand[count * (names.inputs.size() + output_count_)]),
        next_(operands_.get()) {
    arguments_.reserve(count * names.inputs.size());
    outputs_.reserve(count * output_count_);
  }

  // Reads the next item, and adds it to the call. It gives nothing if an argument is a term.
  std::optional<AnyFused::Call> read(const nb::tuple& arguments, const nb::tuple& out, DType type,
                                     Call& call) {
    const std::span inputs(next_, names_.inputs.size());
    const std::span outputs(next_ + inputs.size(), output_count_);
    if (arguments.size() != inputs.size() || out.size() != outputs.size()) {
      fail(PyExc_TypeError, "the formula has {} arguments and {} results, but got {} and {} in out",
           inputs.size(), names_.outputs.size(), arguments.size(), out.size());
    }
    next_ += inputs.size() + outputs.size();
    for (size_t i = 0; i < inputs.size(); ++i) {
      inputs[i].read(arguments[i], names_.inputs[i], stream_);
      if (inputs[i].role() == Library::Role::Term) return std::nullopt;
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      outputs[i].read_output(out[i], names_.outputs[i], stream_, inputs);
      check_type(type, outputs[i]);
      check_shape(inputs, outputs[i]);
      outputs_.push_back(&outputs[i].view()->array);
    }
    call.add(inputs, outputs);
    for (const Operand& input : inputs) arguments_.push_back(input.value());
    return AnyFused::Call{std::span(arguments_).last(inputs.size()),
                          std::span(outputs_).last(outputs.size())};
  }

  void note_writes() const {
    for (const Operand* item = operands_.get(); item != next_; item += names_.inputs.size() + output_count_)
      std::ranges::for_each(std::span(item + names_.inputs.size(), output_count_), note_write);
  }

 private:
  const Names& names_;
  std::optional<cudaStream_t> stream_;
  size_t output_count_;
  std::unique_ptr<Operand[]> operands_;
  Operand* next_;
  // These never grow past what is reserved, so the calls can point into them.
  std::vector<ArrayOrNumber> arguments_;
  std::vector<const AnyArray*> outputs_;
};

class Program {
 public:
  Program(const Formula& formula, const std::vector<int>& results, const std::vector<std::string>& inputs,
          const std::vector<std::string>& outputs)
      : fused_(formula, results), names_(inputs, outputs) {}

  // Gives the tuple of results, or None if an argument is a term.
  nb::object run(const nb::tuple& arguments, nb::handle out, nb::handle dtype,
                 nb::handle given_stream) const {
    const std::optional<cudaStream_t> stream = read_stream(given_stream);
    const DType type = read_type(dtype);
    Items items(names_, 1, !out.is_none(), stream);
    Call call(names_, stream);
    const auto item =
        items.read(arguments, out.is_none() ? nb::tuple() : nb::cast<nb::tuple>(out), type, call);
    if (!item) return nb::none();
    if (out.is_none()) {
      return nb::tuple(nb::cast(call.create([&](CallOptions options) {
        options.type = type;
        static_cast<void>(fused_.run(item->arguments, options));
      })));
    }
    call.write([&](const CallOptions& options) { fused_.run(item->arguments, item->outputs, options); });
    items.note_writes();
    return nb::borrow(out);
  }

  // Each item is a tuple of arguments in the first, and a tuple of outputs in the second.
  void run_batch(const nb::tuple& arguments, const nb::tuple& outs, nb::handle given_stream) const {
    const std::optional<cudaStream_t> stream = read_stream(given_stream);
    Items items(names_, outs.size(), true, stream);
    Call call(names_, stream);
    std::vector<AnyFused::Call> calls;
    calls.reserve(outs.size());
    for (size_t i = 0; i < outs.size(); ++i) {
      try {
        const auto item =
            items.read(nb::cast<nb::tuple>(arguments[i]), nb::cast<nb::tuple>(outs[i]), DType::None, call);
        if (!item) fail(PyExc_TypeError, "a batch cannot be part of a formula");
        calls.push_back(*item);
      } catch (const nb::python_error& error) {
        if (!error.type().is(PyExc_TypeError) && !error.type().is(PyExc_ValueError)) throw;
        fail(error.type().ptr(), "item {}: {}", i, error.value());
      }
    }
    if (calls.empty()) return;
    call.write([&](const CallOptions& options) { fused_.run_batch(calls, options); });
    items.note_writes();
  }

 private:
  AnyFused fused_;
  Names names_;
};

}  // namespace

void bind_formulas(nb::module_& module) {
  const auto any = nb::arg().none();
  nb::class_<Formula>(module, "Formula")
      .def(nb::init<int>())
      .def("add_number",
           [](Formula& formula, nb::handle number) {
             return formula.add_number(read_number(number, nb::str("a number")));
           })
      .def(
          "add_step",
          [](Formula& formula, int function, const std::vector<int>& operands, nb::handle extras,
             nb::handle dtype) {
            return formula.add_step(Function::from_id(function), operands, read_extras(extras),
                                    read_type(dtype));
          },
          any, any, any, any);
  nb::class_<Program>(module, "Program")
      .def(nb::init<const Formula&, const std::vector<int>&, const std::vector<std::string>&,
                    const std::vector<std::string>&>())
      .def("run", &Program::run, any, any, any, any)
      .def("run_batch", &Program::run_batch, any, any, any);
}

}  // namespace dyad::python
