#include "repeats.h"

#include <nanobind/stl/string_view.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <unordered_map>

namespace dyad::python {
namespace {

constexpr size_t kMostKinds = 256, kMostScriptsOfKind = 8, kMostOperands = 256, kMostWords = 4096;
constexpr size_t kMostRoots = 16;
constexpr int kMostRehearsals = 4;
constexpr int64_t kMostCallsBetweenSurveys = 256, kCallsBetweenLateAttempts = 16;

// Gives the argument if it is a module, or its class if it can be a term. Those must be in the survey.
nb::handle root_of(nb::handle operand) {
  PyObject* const object = operand.ptr();
  if (PyModule_CheckExact(object)) return operand;
  if (PyFloat_CheckExact(object) || PyTuple_CheckExact(object) || object == Py_None)
    return {};  // This only saves time.
  const Library& library = library_of(operand);
  const bool is_array = library.is_scalar || (!library.term.is_none() && library.is_array.is_none());
  return is_array ? operand.type() : nb::handle();
}

}  // namespace

using Key = PooledVector<int64_t>;

struct KeyHash {
  size_t operator()(const Key& key) const {
    size_t hash = 0;
    for (const int64_t word : key) hash = 33 * hash + word;
    return hash;
  }
};

// A row of Survey.places in _purity.py.
struct Place {
  nb::handle holder, name, value;

  [[nodiscard]] bool is_container() const { return name.is_none(); }

  [[nodiscard]] bool is_unchanged() const {
    if (is_container()) return has_same_contents();
    if (PyDict_CheckExact(holder.ptr())) {
      PyObject* const now = PyDict_GetItem(holder.ptr(), name.ptr());
      return value.is(now != nullptr ? nb::handle(now) : holder);
    }
    return gives(value, [&] { return PyObject_GetAttr(holder.ptr(), name.ptr()); });
  }

  [[nodiscard]] bool has_same_contents() const {
    const Py_ssize_t size = PyTuple_Size(value.ptr());
    Py_ssize_t next = 0;
    const auto is_next = [&](PyObject* each) {
      return next < size && each == PyTuple_GetItem(value.ptr(), next++);
    };
    if (PyList_CheckExact(holder.ptr()))
      return std::ranges::all_of(nb::tuple(holder), is_next, &nb::handle::ptr) && next == size;
    PyObject* key = nullptr;
    PyObject* item = nullptr;
    for (Py_ssize_t position = 0; PyDict_Next(holder.ptr(), &position, &key, &item) != 0;) {
      if (!is_next(key) || !is_next(item)) return false;
    }
    return next == size;
  }
};

// A row of Survey.modes.
struct Mode {
  nb::handle function, arguments, usual;

  [[nodiscard]] bool is_usual() const {
    return gives(usual, [&] { return PyObject_Call(function.ptr(), arguments.ptr(), nullptr); });
  }
};

// A script, and the float arguments that it is right for.
struct Model {
  Script script;
  PooledVector<double> floats;
  uint64_t blanks;  // This has a bit for each float that may have any value.

  // Gives a bit for each float that keeps this script from being right for the others.
  [[nodiscard]] uint64_t differences(std::span<const double> others) const {
    uint64_t bits = 0;
    for (size_t i = 0; i < floats.size(); ++i)
      bits |= uint64_t{std::bit_cast<uint64_t>(floats[i]) != std::bit_cast<uint64_t>(others[i])} << i;
    return bits & ~blanks;
  }
};

// The calls that differ only in their float arguments.
struct Kind {
  std::vector<Ref<Model>> models;  // The latest is first.
  int rehearsals = 0;
};

// What has been learnt since a survey. The garbage collector must see the survey, so Setup holds it.
struct Repeats::Memory {
  nb::handle survey;
  std::vector<Place> places;
  std::vector<Mode> modes;
  std::vector<PyObject*> roots;
  std::unordered_map<Key, Kind, KeyHash> kinds;

  [[nodiscard]] bool is_current() const { return std::ranges::all_of(places, &Place::is_unchanged); }

  [[nodiscard]] bool knows(nb::handle operand) const {
    const nb::handle root = root_of(operand);
    return !root.is_valid() || std::ranges::count(roots, root.ptr()) > 0;
  }

  void add(const Key& key, Ref<Model> model) {
    if (kinds.size() == kMostKinds && !kinds.contains(key)) kinds.clear();
    std::vector<Ref<Model>>& models = kinds[key].models;
    if (models.size() == kMostScriptsOfKind) models.pop_back();
    models.insert(models.begin(), std::move(model));
  }
};

// All that a pure body could find out about its arguments, without looking at their elements.
class Repeats::Likeness {
 public:
  explicit Likeness(const Request& request) : request_(request) {
    operands.reserve(15);
    add_items(request.arguments);
    if (request.keywords.is_valid()) {
      for (const auto [name, each] : nb::borrow<nb::dict>(request.keywords)) operands.push_back(each);
    }
    out_position_ = operands.size();
    operands.emplace_back(request.options.out);
    if (PyTuple_CheckExact(request.options.out.ptr())) add_items(request.options.out);
  }

  // Gives false for a call that is like no other.
  bool describe() {
    if (operands.size() > kMostOperands) return false;
    key.reserve(127);
    arrays.reserve(2 * operands.size());
    arrays.resize(operands.size());
    add(PyTuple_Size(request_.arguments.ptr()), out_position_, request_.options.type,
        request_.options.stream.has_value());
    if (request_.keywords.is_valid()) {
      for (const auto [name, each] : nb::borrow<nb::dict>(request_.keywords)) {
        if (!add_constant(name)) return false;
      }
    }
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!add_operand(i)) return false;
    }
    return floats.size() <= 64;
  }

  // Runs the body with a Blank for each of these floats. Gives null if it needs to know one.
  [[nodiscard]] Ref<Model> rehearse(uint64_t blanks, const Body& body, const Memory& memory) const try {
    int index = -1;
    const auto replaced = [&](nb::handle each) {
      const bool is_blank = PyFloat_CheckExact(each.ptr()) && (blanks >> ++index & 1) != 0;
      return is_blank ? nb::cast(Blank{index, floats[index]}) : nb::borrow(each);
    };
    nb::list arguments;
    nb::dict keywords;
    for (const nb::handle each : request_.arguments) arguments.append(replaced(each));
    if (request_.keywords.is_valid()) {
      for (const auto [name, each] : nb::borrow<nb::dict>(request_.keywords)) keywords[name] = replaced(each);
    }
    Script script(operands, true, [&] { return memory.is_current(); });
    body(nb::tuple(arguments), keywords, &script);
    return script.is_abandoned() ? nullptr : Ref<Model>::make(Model{std::move(script), floats, blanks});
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    return nullptr;
  }

  PooledVector<nb::handle> operands;  // These are the arguments, `out`, and its items if it is a tuple.
  PooledVector<Ref<Stored>> arrays;   // An array is at the position where it first appears.
  PooledVector<double> floats;
  Key key;

 private:
  // An operand's words start with one of these, so no two kinds of call have one key.
  enum class Tag { Float, Outputs, Again, Array, Overlap, Object, Real, Integer, Text, Tuple };

  template <class... Words>
  void add(Words... words) {
    key.insert(key.end(), {(int64_t)words...});  // NOLINT: they are integers, enums and addresses
  }

  void add_bytes(const void* bytes, size_t count) {
    add(count);
    key.resize(key.size() + count / 8 + 1);
    std::memcpy(&key.back() - count / 8, bytes, count);
  }

  void add_items(nb::handle tuple) {
    for (Py_ssize_t i = 0, size = PyTuple_Size(tuple.ptr()); i < size; ++i)
      operands.emplace_back(PyTuple_GetItem(tuple.ptr(), i));
  }

  bool add_operand(size_t position) {
    PyObject* const operand = operands[position].ptr();
    if (PyFloat_CheckExact(operand)) {
      add(Tag::Float);
      // `in` goes by identity first, so a body can tell two NaNs of the same bits apart.
      return !std::isnan(floats.emplace_back(PyFloat_AsDouble(operand)));
    }
    if (position == out_position_ && PyTuple_CheckExact(operand)) {
      add(Tag::Outputs);
    } else if (PyModule_CheckExact(operand)) {
      add(Tag::Object, operand);
    } else {
      return root_of(operand).is_valid() ? add_array(position) : add_constant(operand);
    }
    return true;
  }

  bool add_constant(nb::handle constant) {
    PyObject* const object = constant.ptr();
    if (key.size() > kMostWords) return false;
    if (object == Py_None || PyBool_Check(object)) {
      add(Tag::Object, object);
      return true;
    }
    if (PyFloat_CheckExact(object)) {
      add(Tag::Real, std::bit_cast<int64_t>(PyFloat_AsDouble(object)));
      return !std::isnan(PyFloat_AsDouble(object));
    }
    if (int overflow = 0; PyLong_CheckExact(object)) {
      add(Tag::Integer, PyLong_AsLongLongAndOverflow(object, &overflow));
      return overflow == 0;
    }
    if (std::string_view text; PyUnicode_CheckExact(object)) {
      if (!nb::try_cast(constant, text) || text.size() > kMostWords) return false;
      add(Tag::Text);
      add_bytes(text.data(), text.size());
      return true;
    }
    if (!PyTuple_CheckExact(object)) return false;
    add(Tag::Tuple, PyTuple_Size(object));
    return std::ranges::all_of(nb::borrow<nb::tuple>(object),
                               [&](nb::handle each) { return add_constant(each); });
  }

  bool add_array(size_t position) {
    const nb::handle operand = operands[position];
    const size_t first = std::ranges::find(operands, operand.ptr(), &nb::handle::ptr) - operands.begin();
    if (first < position) {
      add(Tag::Again, first);
      return true;
    }
    const Ref<Stored>& stored = arrays[position] = try_to_read(operand, request_.options.stream);
    if (!stored || stored->view().is_copy) return false;
    const View& view = stored->view();
    const AnyArray& array = view.array;
    add(Tag::Array, operand.type().ptr(), view.library, array.device().is_gpu(), array.device().ordinal(),
        array.type(), view.is_read_only);
    key.insert(key.end(), array.shape_info(), std::to_address(array.strides().end()));
    if (view.library != nullptr && view.library->is_scalar) add_bytes(array.data(), size_of(array.type()));
    // The order of reads and writes depends on how the arrays overlap.
    for (size_t i = 0; i < position; ++i) {
      if (arrays[i] && arrays[i]->span.overlaps(stored->span))
        add(Tag::Overlap, i, stored->span.begin - arrays[i]->span.begin);
    }
    return key.size() <= kMostWords;
  }

  const Request& request_;
  size_t out_position_;
};

void Repeats::expect_many_calls() {
  calls_since_survey_ = kMostCallsBetweenSurveys;
  misses_in_a_row_ = 0;
}

void Repeats::survey(const Request& request, const Likeness& likeness) {
  calls_since_survey_ = 0;
  calls_between_surveys_ = std::min(2 * calls_between_surveys_ + 1, kMostCallsBetweenSurveys);
  nb::set roots;
  for (const nb::handle each : likeness.operands) {
    if (const nb::handle root = root_of(each); root.is_valid()) roots.add(root);
  }
  if (memory_ && memory_->roots.size() < kMostRoots) {
    for (PyObject* root : memory_->roots) roots.add(nb::handle(root));
  }
  const nb::object found = invoke(request.survey, nb::tuple(roots));
  if (found.is_none()) return;
  const auto memory = std::make_shared<Memory>();
  memory->survey = found;
  for (const nb::handle row : found[0]) memory->places.push_back({row[0], row[1], row[2]});
  for (const nb::handle row : found[1]) memory->modes.push_back({row[0], row[1], row[2]});
  for (const nb::handle root : found[2]) memory->roots.push_back(root.ptr());
  memory_ = memory;
  request.holder[0] = found;
}

void Repeats::forget_if_changed(const Request& request) {
  const std::shared_ptr<Memory> memory = memory_;
  const nb::object held = memory ? nb::borrow(memory->survey) : nb::none();
  if (!memory || memory->is_current()) return;
  memory_ = nullptr;
  request.holder[0] = nb::none();
}

nb::object Repeats::call(Request& request, const Body& body) {
  const auto run_body = [&](Script* script) {
    request.steady.reset();
    return body(request.arguments, request.keywords, script);
  };
  if (!request.steady) forget_if_changed(request);
  const bool may_survey = ++calls_since_survey_ > calls_between_surveys_;
  if (++misses_in_a_row_ > int64_t{kMostKinds} && misses_in_a_row_ % kCallsBetweenLateAttempts != 0)
    return run_body(nullptr);
  if (!memory_ && !may_survey) return run_body(nullptr);

  Likeness likeness(request);
  if (!memory_) survey(request, likeness);
  const std::shared_ptr<Memory> memory = memory_;
  if (!memory) return run_body(nullptr);
  const nb::object held = nb::borrow(memory->survey);
  if (!request.steady) {
    if (!std::ranges::all_of(memory->modes, &Mode::is_usual)) return run_body(nullptr);
    request.steady.emplace();
  }
  if (!likeness.describe()) return run_body(nullptr);

  Ref<Model> model;
  if (const auto found = memory->kinds.find(likeness.key); found != memory->kinds.end()) {
    Kind& kind = found->second;
    const auto fits = [&](const Ref<Model>& each) { return each->differences(likeness.floats) == 0; };
    if (const auto fitting = std::ranges::find_if(kind.models, fits); fitting != kind.models.end()) {
      model = *fitting;
    } else if (kind.rehearsals < kMostRehearsals &&
               std::ranges::none_of(memory->places, &Place::is_container)) {
      // Without a container, the body can change nothing, so it may run twice.
      ++kind.rehearsals;
      const Model& latest = *kind.models.front();
      model = likeness.rehearse(latest.blanks | latest.differences(likeness.floats), body, *memory);
      if (model && memory->is_current()) memory->add(likeness.key, model);
    }
  }
  if (model) {
    nb::object result = model->script.play(likeness.operands, likeness.arrays, likeness.floats,
                                           request.options.stream, request.batch);
    if (!result.is_valid()) return run_body(nullptr);
    misses_in_a_row_ = 0;
    return result;
  }

  likeness.arrays.clear();
  if (!std::ranges::all_of(likeness.operands, [&](nb::handle each) { return memory->knows(each); })) {
    if (may_survey) survey(request, likeness);
    return run_body(nullptr);
  }
  Script script(likeness.operands, false, [&] { return memory->is_current(); });
  nb::object result = run_body(&script);
  forget_if_changed(request);
  if (memory == memory_ && !script.is_abandoned())
    memory->add(likeness.key, Ref<Model>::make(Model{std::move(script), likeness.floats, 0}));
  return result;
}

}  // namespace dyad::python
