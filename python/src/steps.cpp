#include "steps.h"

#include "call.h"
#include "plans.h"
#include "recording.h"
#include "special_values.h"

namespace dyad::python {
namespace {

// An array or a value is small beside a step that has this many times its elements.
constexpr int64_t kSmallRatio = 4;
// Below this many elements, another pass costs more than it could save.
constexpr int64_t kFewElements = 4096;

// This is NumPy's rule "same_kind".
bool may_write(DType from, DType to) {
  const auto kind = [](DType type) {
    return type == DType::Bool ? 0 : is_float(type) ? 3 : is_signed_integer(type) ? 2 : 1;
  };
  // The libraries round twice on the way to 16 bits, each in its own way.
  return from == to || (kind(from) <= kind(to) && !(is_float(to) && size_of(to) == 2));
}

// The engine refuses an output whose elements may coincide.
bool is_writable(const View& view) {
  if (view.is_read_only || view.is_copy) return false;
  if (view.array.is_contiguous()) return true;
  std::vector<std::pair<int64_t, int64_t>> axes;  // Each has a stride and an extent.
  for (size_t axis = 0; axis < view.array.shape().size(); ++axis) {
    if (view.array.shape()[axis] > 1)
      axes.emplace_back(std::abs(view.array.strides()[axis]), view.array.shape()[axis]);
  }
  std::ranges::sort(axes);
  int64_t reach = 0;
  return std::ranges::all_of(axes, [&](const auto& axis) {
    return axis.first > std::exchange(reach, reach + axis.first * (axis.second - 1));
  });
}

bool is_numpy_scalar(const Value& value) {
  return value.source.library != nullptr && value.source.library->is_scalar;
}

bool has_scalars(const Value& value) {
  return value.source.library != nullptr && value.source.library->has_scalars && !value.source.is_dyad_array;
}

// See Value::has_evident_shape.
bool has_evident_shape(const Value& step) {
  bool are_all_evident = step.function != OpId::CopyPws;
  for (const ValuePtr& operand : step.operands) {
    if (!operand) break;
    if (operand->has_evident_shape && operand->shape == step.shape) return true;
    are_all_evident = are_all_evident && operand->has_evident_shape;
  }
  return are_all_evident;
}

class StepRecorder {
 public:
  StepRecorder(const StepRequest& request, Term& first)
      : request_(request), recording_(*first.recording), count_(request.operands.size()) {
    const Source& source = first.value->source;
    if (!request.is_dyads && !source.is_dyad_array && source.library != nullptr &&
        !source.library->plan.is_none())
      library_ = source.library;
  }

  nb::object run() {
    for (size_t i = 0; i < count_; ++i) {
      if (!read(request_.operands[i], terms_[i], values_[i])) return {};
    }
    if (request_.out.is_valid() && (!read(request_.out, target_term_, target_) || !can_take_result()))
      return {};
    if (is_mix_on_gpu()) library_ = nullptr;
    if (library_ != nullptr && (has_other_library_ || has_unfit_scalar_ || !is_in_usual_mode())) return {};
    if (is_copy_onto_itself()) return nb::borrow(request_.out);

    const DType type = library_ == nullptr && target_ ? target_->type : request_.type;
    const std::span operands = std::span(values_).first(count_);
    // A reduction has NumPy's types, whatever its axes. Python converts for a library that has others.
    const bool reduces = request_.function.reduction().has_value();
    const Plan plan = reduces ? plan_for(nullptr, request_.function, operands, {}, type)
                              : plan_for(library_, request_.function, operands, request_.extras, type);
    if (plan.arity == 0) return {};
    ValuePtr step = Ref<Value>::make(plan.function, plan.type);
    step->stated_type = plan.function == OpId::CopyPws ? plan.type : plan.stated_type;
    step->extras.assign(request_.extras.begin(), request_.extras.end());
    if (!place(*step) || (reduces && !reduce_shape(*step)) || !convert_numbers(plan)) return {};
    if (target_ ? !fits_target(*step) : !find_whether_scalar(*step)) return {};

    // A copy takes only its shape from its first operand.
    const size_t first = plan.function == OpId::CopyPws ? 1 : 0;
    for (size_t i = first; recording_.has_writes() && i < plan.arity; ++i) {
      if (const Stored* array = memory_of(terms_[i], values_[i]))
        recording_.make_writes_to(*array, terms_[i]);
    }
    if (target_) {
      if (const Stored* array = memory_of(target_term_, target_))
        recording_.make_writes_to(*array, target_term_);
    }
    for (size_t i = first; i < plan.arity; ++i) prepare(i, *step);
    for (size_t i = first; i < plan.arity; ++i)
      step->operands[i] = with_type(values_[i], plan.operand_types[i]);
    if (first == 1) step->operands[0] = step->operands[1];
    step->has_evident_shape = reduces || has_evident_shape(*step);
    if (library_ != nullptr) step = with_special_values_of(*library_, step, recording_);
    if (!step) return {};
    return target_ ? write(std::move(step)) : create(std::move(step));
  }

 private:
  static const Stored* memory_of(const Term* term, const ValuePtr& value) {
    return term != nullptr ? term->home.get() : value->stored.get();
  }

  bool read(nb::handle object, Term*& term, ValuePtr& value) {
    if (PyFloat_CheckExact(object.ptr())) {
      value = Ref<Value>::make(Number::of(PyFloat_AsDouble(object.ptr())));
      return true;
    }
    if (PyLong_CheckExact(object.ptr()) || PyBool_Check(object.ptr())) {
      int overflow = 0;
      PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
      if (overflow == 0) value = Ref<Value>::make(read_number(object, object));
      return overflow == 0;
    }
    if (recording_.is_rehearsal() && nb::isinstance<Blank>(object)) {
      const auto& blank = nb::cast<const Blank&>(object);
      value = Ref<Value>::make(Number::of(blank.value));
      value->blank = blank.index;
      // The libraries have rules for some exponents, and for the numbers that fill an array.
      return request_.function != numpy_function("pow") && request_.function != OpId::CopyPws;
    }
    term = Term::from(object);
    if (term != nullptr) {
      if (term->recording != &recording_) return false;
      value = recording_.value_of(*term);
    } else {
      const Library& own = library_of(object);
      if (own.term.is_none() && !own.is_scalar) return false;
      Ref<Stored> array = try_to_read(object, recording_.stream());
      if (!array) return false;
      value = Ref<Value>::make(std::move(array));
    }
    const Source& source = value->source;
    if (source.is_dyad_array || source.library == nullptr ||
        (term != nullptr && source.library->plan.is_none())) {
      library_ = nullptr;
    } else if (library_ != nullptr && source.library != library_) {
      has_other_library_ = has_other_library_ || !source.library->is_scalar;
      has_unfit_scalar_ = has_unfit_scalar_ || (source.library->is_scalar && !library_->takes_scalars);
    }
    return true;
  }

  [[nodiscard]] bool can_take_result() const {
    if (target_term_ != nullptr && target_term_->is_scalar) return false;
    if (target_->is_number() || (request_.type != DType::None && request_.type != target_->type))
      return false;
    const Stored* array = memory_of(target_term_, target_);
    return array == nullptr || is_writable(array->view());
  }

  // On a GPU, a library refuses another's array, and a host array that has axes. Dyad's functions take the
  // first, and the second if it has one element, so such a step has Dyad's meaning.
  [[nodiscard]] bool is_mix_on_gpu() const {
    const auto is_on_gpu = [](const ValuePtr& value) { return value && value->source.is_gpu; };
    const auto has_axes_on_host = [](const ValuePtr& value) {
      return value && !value->source.is_gpu && value->shape.rank() > 0 && value->shape.size() == 1;
    };
    return std::ranges::any_of(values_, is_on_gpu) &&
           (has_other_library_ || std::ranges::any_of(values_, has_axes_on_host));
  }

  [[nodiscard]] bool is_in_usual_mode() const {
    const auto is_wide_float = [](const ValuePtr& value) {
      return !value || value->is_number() || value->type == DType::Float32 || value->type == DType::Float64;
    };
    return (library_->mode_spares_wide_floats && std::ranges::all_of(values_, is_wide_float)) ||
           library_->is_in_usual_mode();
  }

  // Python ends `x[1:] += y` with such a copy.
  [[nodiscard]] bool is_copy_onto_itself() const {
    return request_.function == OpId::CopyPws && target_term_ != nullptr && target_term_->home &&
           terms_[1] != nullptr && terms_[1]->home && terms_[1]->home->is_same_view(*target_term_->home);
  }

  // Finds the step's shape, and the source of its array.
  bool place(Value& step) const {
    const Value* leader = nullptr;
    const auto rank = [](const Value& value) {
      return rank_as_leader(value.source.library, value.source.is_gpu, value.shape.rank());
    };
    const auto arrays = std::span(values_).first(count_);
    for (const ValuePtr& each : arrays) {
      if (each->is_number()) continue;
      if (!step.shape.broadcast_with(each->shape)) return false;
      if (leader == nullptr || rank(*each) > rank(*leader) ||
          (is_numpy_scalar(*leader) && has_scalars(*each)))
        leader = each.get();
    }
    if (leader == nullptr) leader = target_.get();
    Source& source = step.source = leader->source;
    std::array<const AxisOrder*, 3> orders{};
    size_t order_count = 0;
    for (const ValuePtr& each : arrays) {
      if (each->is_number()) continue;
      if (!each->source.is_on_device_of(source) && (each->source.is_gpu || each->shape.size() != 1))
        return false;
      source.is_dyad_array = source.is_dyad_array || each->source.is_dyad_array;
      orders[order_count++] = &each->source.order;
      // A new tensor takes its order of axes from the first operand that has its shape.
      if (leader->shape != step.shape && each->shape == step.shape &&
          each->source.library == source.library && each->source.is_on_device_of(source)) {
        leader = each.get();
        source.like = leader->source.like;
      }
    }
    const auto order_from = is_numpys() ? AxisOrder::kept_from : AxisOrder::c_or_fortran_from;
    source.order = order_from(std::span(orders).first(order_count), step.shape);
    return true;
  }

  [[nodiscard]] bool is_numpys() const { return library_ != nullptr && library_->is_ndarray; }

  [[nodiscard]] bool reduce_shape(Value& step) const try {
    if (values_[0]->is_number()) return false;
    const Reduction reduction = *step.function.reduction();  // NOLINT(bugprone-unchecked-optional-access)
    const std::vector<int64_t> shape = reduced_shape(reduction, step.shape, request_.extras);
    // A library's result is in C order. Only NumPy keeps the operand's, and not for indices.
    const bool gives_index = reduction == Reduction::ArgMax || reduction == Reduction::ArgMin;
    AxisOrder& order = step.source.order;
    const bool has_c_order =
        order.follows(Order::C) || (library_ != nullptr && (!is_numpys() || gives_index));
    order = has_c_order ? AxisOrder(shape, Order::C) : order.reduced(step.shape, request_.extras);
    step.shape.assign(shape);
    return true;
  } catch (const Error&) {
    return false;
  }

  // NumPy's reductions and ufuncs give a scalar where the result has no axes. Its copies and `where` may give
  // an array there, so for those this gives false, and NumPy does the step.
  bool find_whether_scalar(const Value& step) {
    if (step.shape.rank() > 0 || !has_scalars(step)) return true;
    is_scalar_ = library_ != nullptr || step.is_reduction();
    static const Function where = numpy_function("where");
    return library_ == nullptr || (step.function != OpId::CopyPws && step.function != where);
  }

  bool convert_numbers(const Plan& plan) {
    for (size_t i = 0; i < plan.arity; ++i) {
      if (!values_[i]->is_number() || plan.operand_types[i] == DType::None) continue;
      const std::optional<Number> number = number_as(plan.operand_types[i], values_[i]->number);
      if (!number) return false;
      values_[i]->number = *number;
      values_[i]->type = number->type;
      values_[i]->blank_type = plan.operand_types[i];
    }
    return true;
  }

  [[nodiscard]] bool fits_target(const Value& step) const {
    return step.shape == target_->shape && step.source.is_on_device_of(target_->source) &&
           may_write(step.type, target_->type);
  }

  // Makes an operand safe and cheap to read when the step is computed.
  void prepare(size_t i, const Value& step) {
    const ValuePtr& value = values_[i];
    if (value->is_number()) return;
    const bool is_small = value->shape.size() * kSmallRatio <= step.shape.size();
    const bool has_few = step.shape.size() < kFewElements;
    // A pass computes a broadcast value again for each element, unless the value has a reduction. On a CPU,
    // that costs more than a pass of its own.
    if (value->is_step() && is_small && !has_few && !step.source.is_gpu && !recording_.reduces(*value))
      recording_.compute(std::array{terms_[i]}, false, "a value that is then broadcast");
    if (step.is_reduction() && !value->has_evident_shape)
      recording_.compute(std::array{terms_[i]}, false, "a filled array that is then reduced");
    const bool is_on_other_device = value->source.is_gpu != step.source.is_gpu;
    const Stored* array = value->stored.get();
    if (array != nullptr &&
        (array->view().is_copy || (array->view().library != nullptr && array->view().library->is_scalar)))
      return;
    // Other code may change an array that has no term, or is lent. So the step runs now, or gets a copy.
    if (!is_on_other_device && terms_[i] != nullptr && (array == nullptr || !recording_.is_lent(array->span)))
      return;
    if (!is_on_other_device && (!is_small || is_target_shared())) {
      is_urgent_ = true;
      return;
    }
    const nb::object copy = recording_.make_term(converted(value, value->type));
    recording_.compute(std::array{Term::from(copy)}, false,
                       "a copy of a small array that other code could change");
    values_[i] = Term::from(copy)->value;
  }

  ValuePtr with_type(const ValuePtr& value, DType type) {
    if (value->is_number() || type == DType::None || type == value->type) return value;
    ValuePtr conversion = converted(value, type);
    recording_.note(*conversion);
    return conversion;
  }

  [[nodiscard]] bool is_target_shared() const {
    return target_ &&
           (target_term_ == nullptr || (target_term_->home && recording_.is_lent(target_term_->home->span)));
  }

  nb::object create(ValuePtr step) {
    recording_.note(*step);
    nb::object result = recording_.make_term(std::move(step));
    Term& term = Term::in(result);
    term.is_scalar = is_scalar_;
    const bool needs_true_scalar = is_scalar_ && !recording_.may_have_scalars();
    if (is_urgent_) {
      recording_.compute(std::array{&term}, false, kSharedArray);
    } else if (needs_true_scalar) {
      recording_.compute_reduction(term, "a reduction to a scalar");
    }
    if (needs_true_scalar) return term.plain();
    recording_.keep_within_limits();
    return result;
  }

  nb::object write(ValuePtr step) {
    recording_.note(*step);
    if (step->type != target_->type) step = with_type(step, target_->type);
    step->source = target_->source;
    is_urgent_ = is_urgent_ || is_target_shared();
    const nb::object target =
        target_term_ != nullptr ? nb::borrow(request_.out) : recording_.make_term(target_);
    Term* term = Term::from(target);
    if (target_term_ == nullptr) term->home = target_->stored;
    recording_.write(*term, std::move(step));
    if (is_urgent_) recording_.compute(std::array{term}, false, kSharedArray);
    recording_.keep_within_limits();
    return nb::borrow(request_.out);
  }

  static constexpr Recording::Reason kSharedArray = "an array that other code can reach";

  const StepRequest& request_;
  Recording& recording_;
  size_t count_;
  const Library* library_ = nullptr;  // The step has this library's meaning, or else Dyad's.
  bool has_other_library_ = false;
  bool has_unfit_scalar_ = false;
  bool is_urgent_ = false;  // The step must be computed before the body goes on.
  bool is_scalar_ = false;  // Its result is one of NumPy's scalars.
  std::array<Term*, 3> terms_{};
  std::array<ValuePtr, 3> values_;
  Term* target_term_ = nullptr;
  ValuePtr target_;
};

}  // namespace

nb::object record(const StepRequest& request) {
  Term* first = nullptr;
  for (size_t i = 0; first == nullptr && i < request.operands.size(); ++i)
    first = Term::from(request.operands[i]);
  if (first == nullptr && request.out.is_valid()) first = Term::from(request.out);
  if (first == nullptr) return {};
  const Recording::Turn turn(*first);
  return turn ? StepRecorder(request, *first).run() : nb::object();
}

}  // namespace dyad::python
