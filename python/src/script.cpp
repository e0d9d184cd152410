#include "script.h"

#include "numpy_arrays.h"
#include "term.h"

namespace dyad::python {
namespace {

// Playing a script keeps all its temporary arrays until the call ends, so a long one could hold much memory.
constexpr size_t kMostPasses = 4;

}  // namespace

Script::Script(std::span<const nb::handle> operands, bool is_rehearsal, std::function<bool()> is_current)
    : is_current_(std::move(is_current)), is_rehearsal_(is_rehearsal) {
  objects_.reserve(2 * operands.size());
  for (const nb::handle each : operands) objects_.push_back(nb::borrow(each));
}

void Script::abandon() {
  is_abandoned_ = true;
  objects_.clear();
  if (is_rehearsal_) fail(PyExc_TypeError, "the body needs more than a rehearsal has");
}

int Script::find(nb::handle object) const {
  const auto found = std::ranges::find(objects_, object.ptr(), &nb::handle::ptr);
  return found != objects_.end() ? static_cast<int>(found - objects_.begin()) : kNone;
}

int Script::slot_of(const Ref<Stored>& array) {
  const Library* library = array->view().library;
  if (find(array->array) == kNone && library != nullptr && library->is_scalar) {
    objects_.push_back(array->array);
    extras_.push_back({.scalar = array});
  }
  const int slot = find(array->array);
  if (slot == kNone) is_abandoned_ = true;
  return slot;
}

void Script::add_allocation(const Value& value, const Stored& array) {
  if (is_abandoned_) return;
  const Extents shape = value.shape;
  Extra extra{.source = value.source,
              .like = value.source.like ? slot_of(value.source.like) : kNone,
              .type = array.view().array.type(),
              .shape = {shape.begin(), shape.end()}};
  extra.source.like = nullptr;
  objects_.push_back(array.array);
  extras_.push_back(std::move(extra));
}

void Script::add_pass(const Pass& pass, bool may_wait, bool takes_stream) {
  is_abandoned_ = is_abandoned_ || scenes_.size() == kMostPasses || !is_current_();
  if (is_abandoned_) return objects_.clear();
  Scene& scene = scenes_.emplace_back(Scene{pass, {}, may_wait, takes_stream});
  for (const Ref<Stored>& array : scene.pass.take_arrays())
    scene.uses.push_back({slot_of(array), array->name});
}

void Script::add_result(nb::handle result) {
  const Term* term = Term::from(result);
  const int slot = result.is_none() ? kNone : find(term != nullptr ? nb::handle(term->array) : result);
  // A number may be a constant of the body's that only happens to be an argument too.
  if (!result.is_none() && (slot == kNone || is_atom(result))) is_abandoned_ = true;
  results_.push_back({slot, term != nullptr && term->is_scalar});
}

void Script::end_with(nb::handle result) {
  gives_tuple_ = PyTuple_CheckExact(result.ptr());
  for (const nb::handle each : gives_tuple_ ? nb::borrow<nb::tuple>(result) : nb::make_tuple(result))
    add_result(each);
  objects_ = {};
  is_current_ = nullptr;
}

nb::object Script::play(std::span<const nb::handle> operands, PooledVector<Ref<Stored>>& arrays,
                        std::span<const double> floats, std::optional<cudaStream_t> stream,
                        Batch* batch) const {
  PooledVector<Pass> passes;
  for (const Scene& scene : scenes_) {
    if (!passes.emplace_back(scene.pass).fill_blanks(floats)) return {};
  }
  for (const Extra& extra : extras_) {
    Source source = extra.source;
    if (extra.like != kNone) source.like = arrays[extra.like];
    arrays.push_back(extra.scalar ? extra.scalar : source.allocate(extra.type, extra.shape));
  }
  for (size_t i = 0; i < passes.size(); ++i) {
    const Scene& scene = scenes_[i];
    auto use = scene.uses.begin();
    passes[i].give_arrays([&] {
      arrays[use->slot]->rename(use->name);
      return arrays[use++->slot];
    });
    submit(passes[i], scene.takes_stream ? stream : std::nullopt, batch, scene.may_wait);
  }

  const auto object_for = [&](const Result& result) {
    if (result.slot == kNone) return nb::object(nb::none());
    const nb::handle object = arrays[result.slot] ? arrays[result.slot]->array : operands[result.slot];
    return result.is_scalar ? numpy_scalar_in(object) : nb::borrow(object);
  };
  if (!gives_tuple_) return object_for(results_.front());
  nb::object all = nb::steal(PyTuple_New(std::ssize(results_)));
  if (!all.is_valid()) throw nb::python_error();
  for (Py_ssize_t i = 0; i < std::ssize(results_); ++i)
    PyTuple_SetItem(all.ptr(), i, object_for(results_[i]).release().ptr());
  return all;
}

void bind_blank(nb::module_& module) {
  nb::class_<Blank> blank(module, "Blank");
  // Without these, a Blank would have the defaults of any object, and a use of its value would not raise.
  for (const char* name : {"__bool__", "__eq__", "__ne__", "__hash__", "__repr__", "__array__"}) {
    blank.def(name, [](const Blank& /*self*/, const nb::args& /*all*/, const nb::kwargs& /*named*/) {
      fail(PyExc_RuntimeError, "the body looks at a number");
    });
  }
}

}  // namespace dyad::python
