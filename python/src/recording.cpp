#include "recording.h"

#include <nanobind/stl/string_view.h>

#include <functional>

namespace dyad::python {
namespace {

// Walks over values are recursive, so this is well below the engine's limit.
constexpr int kMostSteps = 2000;
constexpr int kMostInputs = DYAD_MAX_INPUTS - DYAD_MAX_OUTPUTS;
// Pending steps keep arrays alive that the plain function would have freed.
constexpr int64_t kMostHeldBytes = int64_t{1} << 29;

constexpr Recording::Reason kEndOfCall = "the end of the call";

bool share_a_pass(const Value& a, const Value& b) {
  return a.shape == b.shape && a.source.is_on_device_of(b.source);
}

bool have_one_shape(const Stored& a, const Stored& b) {
  return std::ranges::equal(a.view().array.shape(), b.view().array.shape(), std::equal_to<>());
}

bool reads_any(Value& value, std::span<const Span> spans, uint64_t walk) {
  if (std::exchange(value.walk, walk) == walk) return value.finding != 0;
  const bool reads =
      value.stored
          ? std::ranges::any_of(spans, [&](const Span& span) { return span.overlaps(value.stored->span); })
          : std::ranges::any_of(value.operands,
                                [&](const ValuePtr& each) { return each && reads_any(*each, spans, walk); });
  value.finding = reads ? 1 : 0;
  return reads;
}

template <class Test>
bool has_step(Value& value, uint64_t walk, Test test) {
  if (!value.is_step() || std::exchange(value.walk, walk) == walk) return false;
  return std::invoke(test, value) || std::ranges::any_of(value.operands, [&](const ValuePtr& each) {
           return each && has_step(*each, walk, test);
         });
}

// A term that a pass computes on its way is stored too. Otherwise a loop would repeat all its earlier rounds.
void add_terms_below(const Value& value, const Value& target, bool takes_any_shape, uint64_t walk,
                     PooledVector<nb::object>& targets) {
  for (const ValuePtr& operand : value.operands) {
    if (!operand || !operand->is_step() || std::exchange(operand->walk, walk) == walk) continue;
    if (operand->term != nullptr &&
        (takes_any_shape ? operand->source.is_on_device_of(target.source) : share_a_pass(*operand, target)))
      targets.push_back(nb::borrow(operand->term->object()));
    add_terms_below(*operand, target, takes_any_shape, walk, targets);
  }
}

// Finds an array that the call made, and that nothing but this value will read again.
Ref<Stored> dying_operand(const Value& value, const Value& result) {
  for (const ValuePtr& operand : value.operands) {
    if (!operand || !operand.is_only_owner()) continue;
    if (operand->is_step()) {
      if (Ref<Stored> found = dying_operand(*operand, result)) return found;
    } else if (operand->stored && operand->stored->is_unseen && operand->stored->has_lost_term &&
               operand->type == result.type && share_a_pass(*operand, result) &&
               operand->source.library == result.source.library &&
               operand->source.is_dyad_array == result.source.is_dyad_array &&
               operand->source.order == result.source.order) {
      return operand->stored;
    }
  }
  return nullptr;
}

// Starts a walk that does not go into the values of these terms.
uint64_t start_walk_past(const PooledVector<nb::object>& terms) {
  const uint64_t walk = start_walk();
  for (const nb::object& each : terms) {
    Term::in(each).value->walk = walk;
    Term::in(each).value->finding = 0;
  }
  return walk;
}

}  // namespace

Recording::Turn::Turn(const Term& term) { take(term.recording); }
Recording::Turn::Turn(Recording& recording) { take(&recording); }

void Recording::Turn::take(Recording* const& recording) {
  const std::thread::id self = std::this_thread::get_id();
  while (recording != nullptr && recording->turns_ > 0 && recording->user_ != self) {
    const ReleasedGil released;
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  recording_ = recording;
  if (recording_ == nullptr) return;
  recording_->user_ = self;
  ++recording_->turns_;
}

Recording::Turn::~Turn() {
  if (recording_ != nullptr) --recording_->turns_;
}

Recording::~Recording() {
  const Turn turn(*this);
  while (latest_ != nullptr) remove(*latest_);
}

nb::object Recording::adopt(nb::handle array) {
  const Library& library = library_of(array);
  if (library.term.is_none() || (!library.is_array.is_none() && !invoke(library.is_array, array).is(Py_True)))
    return {};
  Ref<Stored> stored = try_to_read(array, stream_);
  if (!stored) return {};
  if (!is_lent(stored->span)) stored->changes_before = changes_;
  // Steps on such an array give scalars, which are no arrays.
  if (library.has_scalars && stored->view().array.shape().empty()) return {};
  nb::object term = make_term(Ref<Value>::make(stored));
  Term::in(term).home = std::move(stored);
  return term;
}

nb::object Recording::make_term(ValuePtr value) {
  has_gpu_ = has_gpu_ || value->source.is_gpu;
  const Library* library = value->source.is_dyad_array ? nullptr : value->source.library;
  nb::object object =
      Term::make(library != nullptr && !library->term.is_none() ? library->term : package().dyad_term);
  Term& term = Term::in(object);
  term.recording = this;
  term.next = nullptr;
  term.is_scalar = false;
  term.previous = std::exchange(latest_, &term);
  if (term.previous != nullptr) term.previous->next = &term;
  term.set_value(std::move(value));
  return object;
}

Ref<Stored> Recording::allocate(const Value& value, DType type) {
  Ref<Stored> array = value.source.allocate(type, value.shape);
  if (script_ != nullptr) script_->add_allocation(value, *array);
  return array;
}

// Writing over a temporary array saves the faults of new pages, as it does in NumPy.
Ref<Stored> Recording::home_for(const Value& value) {
  constexpr int64_t kElementsOfLargeArray = 1 << 15;
  Ref<Stored> home = value.shape.size() >= kElementsOfLargeArray ? dying_operand(value, value) : nullptr;
  return home ? home : allocate(value, value.type);
}

void Recording::refresh(Term& term) {
  if (term.is_pending()) return;
  const Ref<Stored> old = term.home;
  if (Ref<Stored> stored = try_to_read(old->array, stream_)) {
    term.home = stored;
    term.set_value(Ref<Value>::make(std::move(stored)));
  } else {
    lend_for_good(old->span, old->array);
    remove(term);
  }
}

void Recording::update_copy(Term& term) {
  make_writes_to(*term.home, &term);
  if (term.home->changes_before == changes_) return;
  term.home = Ref<Stored>::make(term.home->array, term.home->name, stream_);
  term.set_value(ValuePtr::make(term.home));
  if (!is_lent(term.home->span)) term.home->changes_before = changes_;
}

void Recording::remove(Term& term) {
  if (term.previous != nullptr) term.previous->next = term.next;
  (term.next != nullptr ? term.next->previous : latest_) = term.previous;
  term.recording = nullptr;
  if (term.home) {
    term.array = term.home->array;
    term.home->has_lost_term = true;
  }
  // The term is whole before any array is freed, which may run Python.
  const Ref<Stored> home = std::move(term.home);
  term.set_value(nullptr);
}

std::vector<nb::object> Recording::terms() const {
  std::vector<nb::object> all;
  for (Term* term = latest_; term != nullptr; term = term->previous)
    all.push_back(nb::borrow(term->object()));
  return all;
}

void Recording::make_writes_to(const Stored& array, const Term* term) {
  const auto overlaps = [&](const nb::object& each) {
    return &Term::in(each) != term && Term::in(each).home->span.overlaps(array.span);
  };
  if (std::ranges::any_of(writes_, overlaps))
    compute({}, false, "a write that another view of the array needs");
}

void Recording::write(Term& term, ValuePtr value) {
  const bool is_new_write = term.home && !term.is_pending();
  // The value's operands are terms' values, which stay right when the other writes are made.
  if (is_new_write && !writes_.empty() &&
      (writes_.size() == DYAD_MAX_OUTPUTS || !share_a_pass(*Term::in(writes_.front()).value, *value))) {
    compute({}, false,
            writes_.size() == DYAD_MAX_OUTPUTS ? "the size of the formula" : "a write of another shape");
  }
  term.set_value(std::move(value));
  if (is_new_write) writes_.push_back(nb::borrow(term.object()));
}

void Recording::note(const Value& step) {
  ++steps_;
  has_reduced_ = has_reduced_ || step.is_reduction();
  for (const ValuePtr& operand : step.operands) {
    if (!operand || operand->is_step()) continue;
    ++inputs_;
    if (operand->stored && std::exchange(operand->stored->is_held, false))
      held_bytes_ += operand->shape.size() * size_of(operand->type);
  }
}

void Recording::keep_within_limits() {
  if (steps_ >= kMostSteps || inputs_ >= kMostInputs) compute_all("the size of the formula");
  if (held_bytes_ >= kMostHeldBytes) compute_all("the memory that its operands held");
}

void Recording::compute(std::span<Term* const> terms, bool may_change, Reason reason) {
  Terms targets = writes_;
  PooledVector<Span> changing;
  for (const nb::object& each : writes_) changing.push_back(Term::in(each).home->span);
  for (Term* term : terms) {
    if (term->home && batch_ != nullptr) batch_->run_before(term->home->span, may_change);
    if (term->home && may_change) changing.push_back(term->home->span);
    if (!term->home &&
        std::ranges::none_of(targets, [&](nb::handle each) { return each.is(term->object()); }))
      targets.push_back(nb::borrow(term->object()));
  }
  add_readers(changing, targets);
  const bool has_reduction = any_reduces(targets);
  const uint64_t walk = start_walk_past(targets);
  for (size_t i = 0, count = targets.size(); i < count; ++i) {
    const Value& target = *Term::in(targets[i]).value;
    add_terms_below(target, target, has_reduction, walk, targets);
  }
  inputs_ += static_cast<int>(targets.size());
  run(targets, reason, false);

  // The new homes have readers too.
  if (may_change) {
    ++changes_;
    changing.clear();
    for (const Term* term : terms) changing.push_back(term->home->span);
    targets.clear();
    add_readers(changing, targets);
    run(targets, reason, false);
  }
  keep_within_limits();
}

void Recording::compute_reduction(Term& term, Reason reason) {
  note_use_of_array();
  // A pass stores each live term that it computes. But the operand's is most often a temporary, as in
  // sum(x * y), so it is hidden from this pass, unless an earlier one already computed a step of it in vain.
  const ValuePtr operand = term.value->operands[0];
  Term* const own = operand->term;
  if (!has_step(*operand, start_walk(), &Value::was_computed)) operand->term = nullptr;
  compute(std::array{&term}, false, reason);
  operand->was_computed = true;
  if (operand->is_step()) operand->term = own;
}

bool Recording::reduces(Value& value) const {
  return has_reduced_ && has_step(value, start_walk(), &Value::is_reduction);
}

bool Recording::any_reduces(std::span<const nb::object> terms) const {
  const uint64_t walk = start_walk();
  return has_reduced_ && std::ranges::any_of(terms, [&](const nb::object& each) {
           return has_step(*Term::in(each).value, walk, &Value::is_reduction);
         });
}

size_t Recording::count_for_one_pass(std::span<const nb::object> targets) const {
  const Value& first = *Term::in(targets.front()).value;
  const auto is_with_first = [&](const nb::object& each) {
    return Term::in(each).value->source.is_on_device_of(first.source);
  };
  const bool all_fit = targets.size() <= DYAD_MAX_OUTPUTS;
  if (all_fit && any_reduces(targets) && std::ranges::all_of(targets, is_with_first)) return targets.size();
  const size_t most =
      all_fit ? targets.size() : std::min<size_t>(DYAD_MAX_OUTPUTS, targets.size() - writes_.size());
  size_t count = 1;
  while (count < most && share_a_pass(first, *Term::in(targets[count]).value)) ++count;
  return count;
}

void Recording::compute_all(Reason reason, bool may_wait) {
  Terms targets;
  for (Term* term = latest_; term != nullptr; term = term->previous) {
    if (term->is_pending()) targets.push_back(nb::borrow(term->object()));
  }
  run(targets, reason, may_wait);
  steps_ = inputs_ = 0;
  held_bytes_ = 0;
}

void Recording::add_readers(std::span<const Span> changing, Terms& targets) const {
  if (changing.empty()) return;
  // A target will be read from its home, whatever it was computed from.
  const uint64_t walk = start_walk_past(targets);
  for (Term* term = latest_; term != nullptr; term = term->previous) {
    if (term->is_pending() && reads_any(*term->value, changing, walk))
      targets.push_back(nb::borrow(term->object()));
  }
}

void Recording::run(Terms& targets, Reason reason, bool may_wait) {
  // Small values go first, since larger ones may read them. The writes go last, and in one pass.
  const auto rank = [&](const nb::object& each) {
    const Term& term = Term::in(each);
    const bool is_with_writes =
        !writes_.empty() && share_a_pass(*term.value, *Term::in(writes_.front()).value);
    return std::tuple(bool(term.home), is_with_writes, term.value->shape.size());
  };
  if (!std::ranges::is_sorted(targets, {}, rank)) std::ranges::stable_sort(targets, {}, rank);
  for (std::span<const nb::object> rest = targets; !rest.empty();) {
    const size_t count = count_for_one_pass(rest);
    const std::span group = rest.first(count);
    rest = rest.subspan(count);

    PooledVector<Ref<Stored>> homes;
    homes.reserve(count);
    for (const nb::object& each : group) {
      const Term& term = Term::in(each);
      may_wait = may_wait && bool(term.home);
      homes.push_back(term.home ? term.home : home_for(*term.value));
    }
    Pass pass;
    for (size_t i = 0; i < count; ++i) pass.add_output(*Term::in(group[i]).value, homes[i]);
    run(pass, reason, may_wait);
    for (size_t i = 0; i < count; ++i) {
      Term& term = Term::in(group[i]);
      term.home = homes[i];
      term.home->has_lost_term = false;
      term.value->store_in(std::move(homes[i]));
    }
  }
  changes_ += writes_.empty() ? 0 : 1;
  writes_.clear();
}

void Recording::run(Pass& pass, Reason reason, bool may_wait) {
  if (log_.is_valid()) {
    invoke(log_.attr("_add_pass"), to_tuple(pass.shape()), pass.step_count(), pass.read_count(),
           pass.outputs().size(), reason);
  }
  // A call on a GPU may have passes on the host. In a call with no such array, a stream is an error.
  const bool takes_stream = !has_gpu_ || pass.outputs().front()->device().is_gpu();
  if (script_ != nullptr) script_->add_pass(pass, may_wait, takes_stream);
  if (!is_rehearsal()) submit(pass, takes_stream ? stream_ : std::nullopt, batch_, may_wait);
}

void Recording::lend(Span span, std::weak_ptr<void> borrower) {
  note_use_of_array();
  has_lent_ = true;
  if (batch_ != nullptr) batch_->run_before(span, true);
  std::erase_if(loans_, [](const Loan& loan) { return loan.borrower.expired(); });
  loans_.push_back({span, std::move(borrower)});
}

void Recording::lend_for_good(Span span, nb::handle array) {
  // The array is kept, so that no other gets its addresses.
  if (std::ranges::none_of(lent_for_good_, [&](const auto& each) { return each->is(array); }))
    lend(span, lent_for_good_.emplace_back(std::make_shared<nb::object>(nb::borrow(array))));
}

bool Recording::is_lent(Span span) const {
  return std::ranges::any_of(
      loans_, [&](const Loan& loan) { return loan.span.overlaps(span) && !loan.borrower.expired(); });
}

void Recording::write_outputs(std::span<const ValuePtr> values, std::span<const Ref<Stored>> outputs) {
  const bool has_reduction =
      std::ranges::any_of(values, [&](const ValuePtr& each) { return reduces(*each); });
  for (size_t next = 0; next < outputs.size();) {
    const Stored& first = *outputs[next];
    Pass pass;
    for (; next < outputs.size() && (has_reduction || have_one_shape(*outputs[next], first)); ++next)
      pass.add_output(*values[next], outputs[next]);
    run(pass, kEndOfCall, true);
  }
}

PooledVector<nb::object> Recording::finish(std::span<const ValuePtr> results,
                                           std::span<const Ref<Stored>> outputs) {
  const Turn turn(*this);
  Terms kept;
  PooledVector<ValuePtr> copies;
  const auto copy_results = [&] {
    for (const ValuePtr& result : results)
      kept.push_back(make_term(copies.emplace_back(converted(result, result->type))));
  };
  // The function's own writes must not change its results before those are written.
  if (!writes_.empty()) copy_results();
  compute_all(kEndOfCall, outputs.empty());
  // Nor must the outputs, if they take several passes.
  const auto differs = [&](const Ref<Stored>& each) { return !have_one_shape(*each, *outputs.front()); };
  if (copies.empty() && std::ranges::any_of(outputs, differs) &&
      std::ranges::none_of(results, [&](const ValuePtr& each) { return reduces(*each); })) {
    copy_results();
    compute_all(kEndOfCall);
  }
  write_outputs(copies.empty() ? results : copies, outputs);
  kept.clear();
  while (latest_ != nullptr) remove(Term::in(kept.emplace_back(nb::borrow(latest_->object()))));
  return kept;
}

}  // namespace dyad::python
