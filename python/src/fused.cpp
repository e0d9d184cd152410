// The part of dyad.Fused that is in C++: it runs the function's body on terms, and gives back arrays.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "call.h"
#include "recording.h"
#include "repeats.h"
#include "tensors.h"

namespace dyad::python {
namespace {

// Tells quickly of most constants, such as a tuple of coefficients, that they lead to no array.
bool has_only_atoms(nb::handle object) {
  constexpr size_t kMostItems = 64;
  if (PyTuple_CheckExact(object.ptr()) || PyList_CheckExact(object.ptr()))
    return nb::len(object) <= kMostItems && std::ranges::all_of(nb::tuple(object), is_atom);
  if (!PyDict_CheckExact(object.ptr())) return is_atom(object);
  if (nb::len(object) > kMostItems) return false;
  // NOLINTNEXTLINE(readability-use-anyofallof): nanobind's dict is no range
  for (const auto [key, value] : nb::borrow<nb::dict>(object)) {
    if (!is_atom(key) || !is_atom(value)) return false;
  }
  return true;
}

// The fields of Setup in _fused.py.
class Setup {
 public:
  explicit Setup(nb::handle fused) {
    static const nb::handle name = PyUnicode_InternFromString("_setup");
    enter_python([&] { fields_ = nb::steal(PyObject_GetAttr(fused.ptr(), name.ptr())); });
    if (!fields_.is_valid()) throw nb::python_error();
  }

  [[nodiscard]] nb::handle function() const { return field(0); }
  [[nodiscard]] nb::tuple keywords() const { return nb::borrow<nb::tuple>(field(1)); }
  [[nodiscard]] nb::tuple variables() const { return nb::borrow<nb::tuple>(field(2)); }
  [[nodiscard]] nb::handle reach() const { return field(3); }
  [[nodiscard]] Repeats& repeats() const { return *nb::inst_ptr<Repeats>(field(4)); }
  [[nodiscard]] nb::handle survey() const { return field(5); }
  [[nodiscard]] nb::handle holder() const { return field(6); }
  [[nodiscard]] nb::tuple bindings() const { return nb::borrow<nb::tuple>(field(7)); }

 private:
  [[nodiscard]] nb::handle field(int index) const { return PyTuple_GetItem(fields_.ptr(), index); }

  nb::object fields_;
};

// A variable is a namespace and a name, or a cell and None. Gives null for any other kind of place.
nb::object value_of_variable(nb::handle variable) {
  PyObject* const holder = PyTuple_GetItem(variable.ptr(), 0);
  PyObject* const name = PyTuple_GetItem(variable.ptr(), 1);
  if (name != Py_None) {
    if (!PyDict_Check(holder)) return {};
    PyObject* const value = PyDict_GetItem(holder, name);
    return nb::borrow(value != nullptr ? value : Py_None);
  }
  static const nb::handle contents = PyUnicode_InternFromString("cell_contents");
  return nb::getattr(holder, contents, nb::none());
}

bool holds_only_atoms(nb::handle variable) {
  const nb::object value = value_of_variable(variable);
  return value.is_valid() && has_only_atoms(value);
}

// A binding is a variable, and the code that it had at first.
bool is_unchanged(nb::handle binding) {
  return value_of_variable(PyTuple_GetItem(binding.ptr(), 0)).is(PyTuple_GetItem(binding.ptr(), 1));
}

class FusedCall {
 public:
  FusedCall(const Setup& setup, const Options& options, Batch* batch, nb::handle log, Script* script)
      : setup_(setup),
        options_(options),
        batch_(batch),
        log_(log),
        script_(script),
        recording_(options.stream, batch, log, script) {}

  nb::object run(const nb::tuple& arguments, nb::handle keywords) {
    add_arguments(arguments, keywords);
    keep_shared_arrays_plain();
    if (is_pure() && std::ranges::all_of(plain_, has_only_atoms)) recording_.let_terms_be_scalars();
    // The body uses an array that is no term at once, so earlier items must be done with it.
    for (size_t i = 0; batch_ != nullptr && i < plain_.size(); ++i) {
      if (const auto array = try_to_read(plain_[i], options_.stream)) batch_->run_before(array->span, true);
    }
    nb::object result;
    PooledVector<nb::object> terms;
    try {
      result = call_body(arguments, keywords);
      if (!options_.out.is_none() || options_.type != DType::None) result = take_results(std::move(result));
    } catch (...) {
      // The plain function would have made the writes that came before its error.
      arguments_.clear();
      result.reset();
      terms = recording_.finish();
      replace_escaped(nb::none(), terms);
      throw;
    }
    arguments_.clear();
    terms = recording_.finish(results_, outputs_);
    if (script_ != nullptr) script_->end_with(result);
    result = without_terms(result);
    return replace_escaped(result, terms);
  }

 private:
  struct Argument {
    nb::handle given;
    nb::object passed;
  };

  // Repeats has just checked its survey, unless the call is from Fused.explain.
  [[nodiscard]] bool is_pure() const {
    return log_.is_valid() ? !invoke(setup_.survey(), nb::tuple()).is_none() : setup_.repeats().has_survey();
  }

  void add_arguments(const nb::tuple& arguments, nb::handle keywords) {
    const SteadyModes steady;
    for (const nb::handle each : arguments) add_argument(each);
    if (!keywords.is_valid()) return;
    for (const auto [name, each] : nb::borrow<nb::dict>(keywords)) add_argument(each);
  }

  void add_argument(nb::handle given) {
    if (is_atom(given) || (recording_.is_rehearsal() && nb::isinstance<Blank>(given))) return;
    if (std::ranges::any_of(arguments_, [&](const Argument& each) { return each.given.is(given); })) return;
    const nb::object array = without_term(given);
    nb::object passed = recording_.adopt(array);
    if (!passed.is_valid()) {
      if (library_of(array).has_scalars) recording_.note_use_of_array();  // It is an array with no axes.
      plain_.push_back(passed = array);
    }
    arguments_.reserve(8);
    arguments_.push_back({given, std::move(passed)});
  }

  // _reach.py tells which memory the body could use in a way that no term would notice. An argument there
  // arrives as it is, and the earlier items of a batch must be done with it.
  void keep_shared_arrays_plain() {
    if (std::ranges::all_of(plain_, has_only_atoms) &&
        std::ranges::all_of(setup_.variables(), holds_only_atoms) &&
        std::ranges::all_of(setup_.bindings(), is_unchanged))
      return;
    std::vector<Argument*> with_terms;
    nb::list arrays;
    for (Argument& argument : arguments_) {
      const Term* term = Term::from(argument.passed);
      if (term == nullptr || term->recording != &recording_) continue;
      with_terms.push_back(&argument);
      arrays.append(term->home->array);
    }
    static const nb::handle find_spans = interned("spans");
    static const nb::handle find_reasons = interned("reasons_to_stay_plain");
    const nb::object spans = invoke(setup_.reach().attr(find_spans), plain_);
    if (batch_ != nullptr) {
      for (const nb::handle span : spans)
        batch_->run_before({nb::cast<uintptr_t>(span[0]), nb::cast<uintptr_t>(span[1])}, true);
    }
    const nb::object reasons = invoke(setup_.reach().attr(find_reasons), arrays, spans);
    for (size_t i = 0; i < with_terms.size(); ++i) {
      if (reasons[i].is_none()) continue;
      if (log_.is_valid()) invoke(log_.attr("plain_arrays").attr("append"), nb::object(reasons[i]));
      const Ref<Stored> home = Term::from(with_terms[i]->passed)->home;
      recording_.lend_for_good(home->span, home->array);
      with_terms[i]->passed = home->array;
    }
  }

  [[nodiscard]] nb::handle passed_for(nb::handle given) const {
    const auto found =
        std::ranges::find_if(arguments_, [&](const Argument& each) { return each.given.is(given); });
    return found != arguments_.end() ? nb::handle(found->passed) : given;
  }

  nb::object call_body(const nb::tuple& arguments, nb::handle keywords) const {
    PooledVector<PyObject*> passed(arguments.size());
    for (size_t i = 0; i < passed.size(); ++i) passed[i] = passed_for(arguments[i]).ptr();
    if (!keywords.is_valid()) return invoke_with(setup_.function(), passed);
    nb::list names;
    for (const auto [name, each] : nb::borrow<nb::dict>(keywords)) {
      names.append(name);
      passed.push_back(passed_for(each).ptr());
    }
    return invoke_with(setup_.function(), passed, nb::tuple(names));
  }

  template <class Map>
  static nb::object map_tuple(nb::handle tuple, Map map) {
    const Py_ssize_t size = PyTuple_Size(tuple.ptr());
    nb::object mapped = nb::steal(PyTuple_New(size));
    if (!mapped.is_valid()) throw nb::python_error();
    for (Py_ssize_t i = 0; i < size; ++i)
      PyTuple_SetItem(mapped.ptr(), i, map(PyTuple_GetItem(tuple.ptr(), i)).release().ptr());
    return mapped;
  }

  // A term of a call that has ended stands for its array.
  static nb::object without_term(nb::handle object) {
    const Term* term = Term::from(object);
    return term != nullptr && term->array.is_valid() ? term->plain() : nb::borrow(object);
  }

  static nb::object without_terms(nb::handle result) {
    return PyTuple_CheckExact(result.ptr()) ? map_tuple(result, without_term) : without_term(result);
  }

  nb::object replace_escaped(nb::object result, PooledVector<nb::object>& terms) const {
    std::erase_if(terms, [](nb::handle term) { return Py_REFCNT(term.ptr()) == 1; });
    if (terms.empty() && !recording_.has_lent()) return result;
    nb::list watched;
    for (const nb::object& term : terms) watched.append(nb::weakref(term));
    terms.clear();
    return invoke(package().replace_terms, setup_.reach(), result, plain_, watched);
  }

  // Finds the values and the arrays that `out` and `dtype` ask for, and gives the arrays.
  nb::object take_results(nb::object returned) {
    const bool is_tuple = PyTuple_Check(returned.ptr());
    const auto results = is_tuple ? nb::borrow<nb::tuple>(returned) : nb::make_tuple(returned);
    const nb::handle out = options_.out;
    auto outs = PyTuple_Check(out.ptr()) ? nb::borrow<nb::tuple>(out) : nb::make_tuple(out);
    if (results.size() > 1 && !out.is_none() && !PyTuple_Check(out.ptr()))
      fail(PyExc_TypeError, "the function has {} results, so out must be a tuple of arrays", results.size());
    if (!out.is_none() && outs.size() != results.size())
      fail(PyExc_TypeError, "the function has {} results, but out has {}", results.size(), outs.size());
    const Recording::Turn turn(recording_);
    for (const nb::handle result : results) results_.push_back(value_of(result));
    for (size_t i = 0; i < results.size(); ++i) {
      outputs_.push_back(out.is_none() ? recording_.allocate(*results_[i], options_.type)
                                       : read_output(outs[i], name_of_output(i, is_tuple)));
      check_output(*results_[i], *outputs_.back());
    }
    if (!is_tuple) return outputs_.front()->array;
    if (!out.is_none()) return outs;
    size_t next = 0;
    return map_tuple(results, [&](nb::handle /*result*/) { return outputs_[next++]->array; });
  }

  static nb::handle name_of_output(size_t index, bool is_tuple) {
    static auto& names = *new std::vector<nb::object>{nb::str("out")};
    while (is_tuple && names.size() <= index + 1)
      names.push_back(nb::str("out[{}]").format(names.size() - 1));
    return names[is_tuple ? index + 1 : 0];
  }

  ValuePtr value_of(nb::handle result) {
    static const nb::handle name = nb::str("the result").release();
    if (Term* term = Term::from(result); term != nullptr && term->recording == &recording_) {
      if (term->home) recording_.make_writes_to(*term->home, term);
      return recording_.value_of(*term);
    }
    if (library_of(result).role == Library::Role::Number) return Ref<Value>::make(read_number(result, name));
    const nb::object array =
        Term::from(result) != nullptr ? invoke(package().lend, result) : nb::borrow(result);
    return Ref<Value>::make(Ref<Stored>::make(array, name, options_.stream, Operand::Wanted::ArrayOrNumber));
  }

  [[nodiscard]] Ref<Stored> read_output(nb::handle object, nb::handle name) const {
    const Term* term = Term::from(passed_for(object));
    Ref<Stored> output;
    if (term != nullptr && term->home && !term->is_scalar) {
      output = term->home;
      output->rename(name);
    } else {
      output = Ref<Stored>::make(term != nullptr ? invoke(package().lend, object) : nb::borrow(object), name,
                                 options_.stream);
    }
    output->operand.require_writable();
    check_type(options_.type, output->operand);
    return output;
  }

  // An output has its result's shape, or the shape that all the arguments broadcast to.
  void check_output(const Value& result, const Stored& output) const {
    const AnyArray& array = output.view().array;
    if (is_float(result.type) && !is_float(array.type())) {
      fail(PyExc_TypeError,
           "the result is a float, which would lose its fraction in {}, the type of {}; convert it with "
           "astype",
           name_of(array.type()), output.name);
    }
    Shape shape = result.shape;
    if (shape.equals(array.shape())) return;
    bool broadcasts = true;
    for (const Argument& each : arguments_) {
      if (const Term* term = Term::from(each.passed); term != nullptr && term->value)
        broadcasts = broadcasts && shape.broadcast_with(term->value->shape);
    }
    if (!broadcasts || !shape.equals(array.shape())) {
      fail(PyExc_ValueError, "{} has shape {}, but its result has shape {}", output.name,
           to_tuple(array.shape()), to_tuple(result.shape));
    }
  }

  const Setup& setup_;
  const Options& options_;
  Batch* batch_;
  nb::handle log_;
  Script* script_;
  Recording recording_;
  PooledVector<Argument> arguments_;
  std::vector<nb::object> plain_;  // These arguments are neither terms nor atoms.
  PooledVector<ValuePtr> results_;
  PooledVector<Ref<Stored>> outputs_;
};

bool is_in_a_recording(nb::handle object) {
  const Term* term = Term::from(object);
  return term != nullptr && term->recording != nullptr;
}

nb::object run_or_repeat(const Setup& setup, Repeats::Request& request) {
  return setup.repeats().call(request, [&](nb::handle arguments, nb::handle keywords, Script* script) {
    return FusedCall(setup, request.options, request.batch, {}, script)
        .run(nb::borrow<nb::tuple>(arguments), keywords);
  });
}

nb::object call_fused(nb::handle fused, const nb::tuple& arguments, nb::handle given_keywords,
                      nb::handle log) {
  const Setup setup(fused);
  Options options;
  nb::object keywords;
  bool is_nested = std::ranges::any_of(arguments, is_in_a_recording);
  if (given_keywords.is_valid()) {
    const nb::tuple own = setup.keywords();
    PyObject* name = nullptr;
    PyObject* value = nullptr;
    for (Py_ssize_t position = 0; PyDict_Next(given_keywords.ptr(), &position, &name, &value) != 0;) {
      const auto is = [&](size_t index) {
        return nb::handle(name).is(own[index]) || nb::handle(name).equal(own[index]);
      };
      if (is(0)) {
        options.out = nb::borrow(value);
      } else if (is(1)) {
        options.type = read_type(value);
      } else if (is(2)) {
        options.stream = read_stream(value);
      } else {
        if (!keywords.is_valid()) keywords = nb::dict();
        keywords[name] = nb::handle(value);
        is_nested = is_nested || is_in_a_recording(value);
      }
    }
  }
  // The steps of a function that another calls become the caller's.
  if (is_nested && options.out.is_none() && options.type == DType::None && !options.stream)
    return invoke_with(setup.function(), arguments, keywords);
  if (log.is_valid()) return FusedCall(setup, options, nullptr, log, nullptr).run(arguments, keywords);
  Repeats::Request request{arguments, keywords, options, nullptr, setup.survey(), setup.holder()};
  return run_or_repeat(setup, request);
}

// An item is a tuple of its arguments, its keywords or None, and its `out`.
void run_batch(nb::handle fused, const nb::list& items, nb::handle stream) {
  const Setup setup(fused);
  Options options{.stream = read_stream(stream)};
  Batch batch(options.stream);
  Repeats::Request request{{}, {}, options, &batch, setup.survey(), setup.holder()};
  setup.repeats().expect_many_calls();
  for (Py_ssize_t i = 0, count = PyList_Size(items.ptr()); i < count; ++i) {
    try {
      PyObject* const item = PyList_GetItem(items.ptr(), i);
      request.arguments = PyTuple_GetItem(item, 0);
      request.keywords = PyTuple_GetItem(item, 1);
      if (request.keywords.is_none()) request.keywords = {};
      options.out = nb::borrow(PyTuple_GetItem(item, 2));
      run_or_repeat(setup, request);
    } catch (const nb::python_error& error) {
      for (PyObject* type : {PyExc_TypeError, PyExc_ValueError}) {
        if (error.type().is(type)) fail(type, "item {}: {}", i, error.value());
      }
      throw;
    }
  }
  batch.run();
}

PyObject* call_slot(PyObject* self, PyObject* arguments, PyObject* keywords) {
  return guarded([&] { return call_fused(self, nb::borrow<nb::tuple>(arguments), keywords, {}); });
}

}  // namespace

void bind_fused(nb::module_& module) {
  PyType_Slot slots[] = {{Py_tp_call, reinterpret_cast<void*>(call_slot)}, {}};
  module.attr("Fused") = make_type("dyad._core.Fused", sizeof(PyObject), slots);
  module.def("call_with_log", call_fused);
  module.def("run_batch", run_batch, nb::arg(), nb::arg(), nb::arg().none());
  nb::class_<Repeats>(module, "Repeats").def(nb::init<>());
  bind_blank(module);
  module.def("is_in_usual_mode", [](nb::handle array) { return library_of(array).is_in_usual_mode(); });
  module.def("share_memory", [](nb::handle a, nb::handle b) {
    const auto first = try_to_read(a, std::nullopt);
    const Ref<Stored> second = first ? try_to_read(b, std::nullopt) : nullptr;
    return second && first->span.overlaps(second->span);
  });
  module.def("span_of", [](nb::handle array) {
    const Ref<Stored> stored = try_to_read(array, std::nullopt);
    return stored ? nb::object(nb::make_tuple(stored->span.begin, stored->span.end)) : nb::none();
  });
}

}  // namespace dyad::python
