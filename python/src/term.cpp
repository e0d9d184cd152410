// The part of dyad.Term that is in C++: what a formula does at every step, and what _terms.py builds on.
#include "term.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "numpy_arrays.h"
#include "recording.h"
#include "steps.h"

namespace dyad::python {
namespace {

// This is the class of the latest term. Most terms share it, which spares Term::from a look-up. Classes of
// terms are never freed.
PyTypeObject* latest_type = nullptr;

// These are the memory of terms that have been freed. Every class of terms has the same layout.
std::array<PyObject*, 64> spare_terms;
size_t spare_count = 0;

void deallocate(PyObject* self) {
  auto* term = reinterpret_cast<Term*>(self);
  if (term->recording != nullptr) term->recording->remove(*term);
  PyObject_ClearWeakRefs(self);
  term->array.reset();
  PyTypeObject* type = Py_TYPE(self);
  if (spare_count < spare_terms.size()) {
    spare_terms[spare_count++] = self;
  } else {
    reinterpret_cast<freefunc>(PyType_GetSlot(type, Py_tp_free))(self);
  }
  Py_DECREF(type);
}

PyObject* get_item(PyObject* self, PyObject* key) {
  return guarded([&] {
    static const nb::handle method = interned("_get_item");
    return invoke(nb::handle(self).attr(method), nb::handle(key));
  });
}

// Gives the subclass whose objects are the terms. Python's own way to make and free an object would take
// longer than recording its step.
nb::object final_class(nb::handle cls) {
  PyType_Slot slots[] = {{Py_tp_dealloc, reinterpret_cast<void*>(deallocate)},
                         {Py_mp_subscript, reinterpret_cast<void*>(get_item)},
                         {}};
  return make_type("dyad.Term", 0, slots, cls);
}

// An operator, by the name of its function in NumPy and in Python's module `operator`.
struct Operator {
  const char *function, *name;
};

// Records the operator, or else leaves it to Term._operate.
template <class... Operands>
PyObject* operate(Function function, const char* name, bool is_in_place, Operands... operands) {
  return guarded([&] {
    const std::array<nb::handle, sizeof...(operands)> all{operands...};
    const bool writes = is_in_place && !Term::from(all.front())->is_scalar;
    if (nb::object result = record({function, all, writes ? all.front() : nb::handle()})) return result;
    const nb::handle self = Term::from(all.front()) != nullptr ? all.front() : all.back();
    static const nb::handle method = interned("_operate");
    return invoke(self.attr(method), (is_in_place ? "i" : "") + std::string(name), nb::handle(operands)...);
  });
}

template <const Operator& kOperator, bool kIsInPlace, class... Operands>
PyObject* slot(Operands... operands) {
  static const Function function = numpy_function(kOperator.function);
  return operate(function, kOperator.name, kIsInPlace, operands...);
}

constexpr Operator kAdd{"add", "add"}, kSubtract{"subtract", "sub"}, kMultiply{"multiply", "mul"},
    kDivide{"divide", "truediv"}, kFloorDivide{"floor_divide", "floordiv"}, kRemainder{"remainder", "mod"},
    kPow{"pow", "pow"}, kAnd{"bitwise_and", "and"}, kOr{"bitwise_or", "or"}, kXor{"bitwise_xor", "xor"},
    kLeftShift{"left_shift", "lshift"}, kRightShift{"right_shift", "rshift"}, kNegative{"negative", "neg"},
    kAbs{"abs", "abs"}, kInvert{"invert", "invert"};

template <bool kIsInPlace>
PyObject* power(PyObject* x, PyObject* y, PyObject* modulus) {
  return modulus == Py_None ? slot<kPow, kIsInPlace>(x, y) : Py_NewRef(Py_NotImplemented);
}

PyObject* compare(PyObject* x, PyObject* y, int comparison) {
  static_assert(Py_LT == 0 && Py_GE == 5);
  static const std::pair<Function, const char*> comparisons[] = {
      {numpy_function("less"), "lt"},    {numpy_function("less_equal"), "le"},
      {numpy_function("equal"), "eq"},   {numpy_function("not_equal"), "ne"},
      {numpy_function("greater"), "gt"}, {numpy_function("greater_equal"), "ge"}};
  return operate(comparisons[comparison].first, comparisons[comparison].second, false, x, y);
}

// This is __array_ufunc__. It records a plain call, and leaves any other to Term._call_ufunc.
PyObject* apply_ufunc(PyObject* self, PyObject* arguments, PyObject* keywords) {
  return guarded([&] {
    const Py_ssize_t count = PyTuple_Size(arguments) - 2;
    if (count >= 1 && count <= 3 && (keywords == nullptr || PyDict_Size(keywords) == 0) &&
        PyUnicode_CompareWithASCIIString(PyTuple_GetItem(arguments, 1), "__call__") == 0) {
      const nb::object id = invoke(package().function_of_ufunc, nb::handle(PyTuple_GetItem(arguments, 0)));
      std::array<nb::handle, 3> operands;
      for (Py_ssize_t i = 0; i < count; ++i) operands[i] = PyTuple_GetItem(arguments, 2 + i);
      if (!id.is_none()) {
        if (nb::object result =
                record({Function::from_id(nb::cast<int>(id)), std::span(operands).first(count)}))
          return result;
      }
    }
    static const nb::handle method = interned("_call_ufunc");
    return invoke_with(nb::handle(self).attr(method), arguments, keywords);
  });
}

nb::object array_of(const Term& term) {
  if (term.home) {
    term.home->is_unseen = false;
  } else if (!term.array.is_valid()) {
    fail(PyExc_RuntimeError, "the call that made this term failed to compute it");
  }
  return term.plain();
}

Term& as_term(nb::handle object) {
  Term* term = Term::from(object);
  if (term == nullptr) fail(PyExc_TypeError, "{!r} is not a term", object);
  return *term;
}

// Gives the terms' arrays, with their elements in place.
nb::list compute(const std::vector<nb::handle>& objects, bool may_change, std::string_view reason) {
  std::vector<const Recording*> done;
  for (const nb::handle object : objects) {
    const Term& term = as_term(object);
    const Recording::Turn turn(term);
    if (!turn || std::ranges::count(done, term.recording) > 0) continue;
    done.push_back(term.recording);
    std::vector<Term*> terms;
    for (const nb::handle each : objects) {
      if (as_term(each).recording == term.recording) terms.push_back(&as_term(each));
    }
    term.recording->note_use_of_array();
    term.recording->compute(terms, may_change, reason);
  }
  nb::list arrays;
  for (const nb::handle object : objects) arrays.append(array_of(as_term(object)));
  return arrays;
}

nb::object lend(nb::handle object, std::string_view reason) {
  Term& term = as_term(object);
  if (const Recording::Turn turn(term); turn) {
    term.recording->compute(std::array{&term}, true, reason);
    term.recording->lend_for_good(term.home->span, term.home->array);
  }
  return array_of(term);
}

// Owns a buffer that a term has exported. The term's memory is lent for as long as it lives.
struct Borrower {
  nb::object array, buffer;
  std::shared_ptr<bool> loan = std::make_shared<bool>();
};

// numpy.asarray comes here.
int get_buffer(PyObject* self, Py_buffer* buffer, int flags) {
  buffer->obj = guarded([&] {
    Term& term = as_term(self);
    const Recording::Turn turn(term);
    if (turn) {
      term.recording->note_use_of_array();
      term.recording->compute(std::array{&term}, true, "numpy.asarray, or another use of the memory");
    }
    const nb::object array = array_of(term);
    if (PyObject_GetBuffer(array.ptr(), buffer, flags) != 0) throw nb::python_error();
    // The buffer's shape and strides belong to the array, which a memoryview keeps exported.
    Borrower borrower{array, invoke(reinterpret_cast<PyObject*>(&PyMemoryView_Type), array)};
    Py_DECREF(buffer->obj);
    if (turn) term.recording->lend(term.home->span, borrower.loan);
    return nb::cast(std::move(borrower));
  });
  return buffer->obj != nullptr ? 0 : -1;
}

template <class Function>
PyType_Slot slot_of(int id, Function* function) {
  return {id, reinterpret_cast<void*>(function)};
}

template <const Operator& kOperator>
void add_binary(std::vector<PyType_Slot>& slots, int plain, int in_place) {
  slots.push_back(slot_of(plain, slot<kOperator, false, PyObject*, PyObject*>));
  slots.push_back(slot_of(in_place, slot<kOperator, true, PyObject*, PyObject*>));
}

void bind_types(nb::module_& module) {
  static PyMethodDef methods[] = {
      {"_apply_ufunc", reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(apply_ufunc)),
       METH_VARARGS | METH_KEYWORDS, nullptr},
      {}};
  std::vector<PyType_Slot> slots{slot_of(Py_tp_richcompare, compare),
                                 slot_of(Py_nb_power, power<false>),
                                 slot_of(Py_nb_inplace_power, power<true>),
                                 slot_of(Py_nb_negative, slot<kNegative, false, PyObject*>),
                                 slot_of(Py_nb_absolute, slot<kAbs, false, PyObject*>),
                                 slot_of(Py_nb_invert, slot<kInvert, false, PyObject*>),
                                 {Py_tp_methods, methods}};
  add_binary<kAdd>(slots, Py_nb_add, Py_nb_inplace_add);
  add_binary<kSubtract>(slots, Py_nb_subtract, Py_nb_inplace_subtract);
  add_binary<kMultiply>(slots, Py_nb_multiply, Py_nb_inplace_multiply);
  add_binary<kDivide>(slots, Py_nb_true_divide, Py_nb_inplace_true_divide);
  add_binary<kFloorDivide>(slots, Py_nb_floor_divide, Py_nb_inplace_floor_divide);
  add_binary<kRemainder>(slots, Py_nb_remainder, Py_nb_inplace_remainder);
  add_binary<kAnd>(slots, Py_nb_and, Py_nb_inplace_and);
  add_binary<kOr>(slots, Py_nb_or, Py_nb_inplace_or);
  add_binary<kXor>(slots, Py_nb_xor, Py_nb_inplace_xor);
  add_binary<kLeftShift>(slots, Py_nb_lshift, Py_nb_inplace_lshift);
  add_binary<kRightShift>(slots, Py_nb_rshift, Py_nb_inplace_rshift);
  slots.push_back({});
  const nb::object type = make_type("dyad._core.Term", sizeof(Term), slots.data());
  module.attr("Term") = type;
  PyType_Slot buffer_slots[] = {slot_of(Py_bf_getbuffer, get_buffer), {}};
  module.attr("TermWithBuffer") = make_type("dyad._core.TermWithBuffer", sizeof(Term), buffer_slots, type);
  nb::class_<Borrower>(module, "Borrower").def_ro("array", &Borrower::array);
}

}  // namespace

Term* Term::from(nb::handle object) {
  PyTypeObject* const type = Py_TYPE(object.ptr());
  const bool is_term = type == latest_type || (type != &PyFloat_Type && type != &PyTuple_Type &&
                                               library_of(object).role == Library::Role::Term);
  return is_term ? reinterpret_cast<Term*>(object.ptr()) : nullptr;
}

nb::object Term::make(nb::handle type) {
  latest_type = reinterpret_cast<PyTypeObject*>(type.ptr());
  if (spare_count > 0) return nb::steal(PyObject_Init(spare_terms[--spare_count], latest_type));
  // This fills the term with zeros, which is how its members start.
  nb::object term = nb::steal(PyType_GenericAlloc(latest_type, 0));
  if (!term.is_valid()) throw nb::python_error();
  PyObject_GC_UnTrack(term.ptr());
  return term;
}

nb::object Term::plain() const {
  const nb::object& own = home ? home->array : array;
  return is_scalar ? numpy_scalar_in(own) : own;
}

void Term::set_value(ValuePtr next_value) {
  if (value) value->term = nullptr;
  if (next_value && next_value->is_step()) next_value->term = this;
  value = std::move(next_value);
}

void bind_terms(nb::module_& module) {
  bind_types(module);
  const auto any = nb::arg().none();
  module.def(
      "record",
      [](int function, const nb::tuple& operands, nb::handle out, nb::handle dtype, nb::handle extras) {
        std::array<nb::handle, 3> all;
        for (size_t i = 0; i < operands.size(); ++i) all.at(i) = operands[i];
        const nb::object result =
            record({Function::from_id(function), std::span(all).first(operands.size()),
                    out.is_none() ? nb::handle() : out, false, read_type(dtype), read_extras(extras)});
        return result.is_valid() ? result : nb::none();
      },
      any, any, any, any, any);
  module.def(
      "record_reduction",
      [](int function, nb::handle x, nb::handle axis, nb::handle keepdims, nb::handle ddof) -> nb::object {
        // Each library has its own warnings and rules for an array with no axes or no elements.
        const Term* term = Term::from(x);
        if (term == nullptr || !term->value || term->value->shape.rank() == 0 ||
            term->value->shape.size() == 0)
          return nb::none();
        const std::vector<double> extras = read_reduction_extras(axis, keepdims, ddof);
        const nb::object result =
            record({.function = Function::from_id(function), .operands = {&x, 1}, .extras = extras});
        return result.is_valid() ? result : nb::none();
      },
      any, any, any, any, any);
  module.def("final_class", final_class);
  module.def("compute", compute);
  module.def("lend", lend);
  module.def("home_of", [](nb::handle object) {
    const Term& term = as_term(object);
    return term.is_pending() && !term.home ? nb::none() : array_of(term);
  });
  module.def("ended_array", [](nb::handle object) {
    const Term& term = as_term(object);
    return term.array.is_valid() ? term.plain() : nb::none();
  });
  module.def("type_of", [](nb::handle object) {
    const Term* term = Term::from(object);
    if (term != nullptr && term->value) return static_cast<int>(term->value->type);
    const nb::str name("x");
    Operand operand;
    operand.read(term != nullptr ? nb::handle(term->array) : object, name, std::nullopt);
    return static_cast<int>(operand.view() != nullptr ? operand.view()->array.type()
                                                      : operand.value().number.type);
  });
  module.def("describe", [](nb::handle object) {
    const Value& value = *as_term(object).value;
    return nb::make_tuple(to_tuple(value.shape), static_cast<int>(value.type), value.source.like->array);
  });
  module.def("adopt", [](nb::handle beside, nb::handle array) {
    const Term& term = as_term(beside);
    const Recording::Turn turn(term);
    if (turn) term.recording->note_use_of_array();
    nb::object adopted = turn ? term.recording->adopt(array) : nb::object();
    if (!adopted.is_valid()) return nb::borrow(array);
    // A view holds no memory of its own.
    Stored& home = *as_term(adopted).home;
    home.is_held = !term.home || !term.home->span.overlaps(home.span);
    return adopted;
  });
  module.def("terms_beside", [](nb::handle object) {
    const Term& term = as_term(object);
    const Recording::Turn turn(term);
    return turn ? term.recording->terms() : std::vector<nb::object>();
  });
  module.def("refresh", [](nb::handle object) {
    Term& term = as_term(object);
    if (const Recording::Turn turn(term); turn) term.recording->refresh(term);
  });
}

}  // namespace dyad::python
