// The terms of one call of a fused function, and the order in which their values reach memory.
#pragma once

#include <thread>

#include "script.h"
#include "term.h"

namespace dyad::python {

// Steps and writes wait until something needs them. These rules keep the program's order:
//   - Before memory is written, or lent to other code, every term that reads it is computed.
//   - Before memory is read or written through a term, the writes of other terms to it are made.
//   - Memory that other code can reach is read and written at once.
class Recording {
 public:
  // A reason completes the sentence "The pass was ended by". Fused.explain gets the passes in `log`.
  using Reason = std::string_view;

  Recording(std::optional<cudaStream_t> stream, Batch* batch, nb::handle log, Script* script)
      : stream_(stream), batch_(batch), log_(log), script_(script) {}
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  // The body may hand terms to other threads, and a pass releases the GIL. So each use takes a turn.
  class Turn {
   public:
    // The turn is empty if the term is in no recording, or leaves it during the wait.
    explicit Turn(const Term& term);
    explicit Turn(Recording& recording);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    explicit operator bool() const { return recording_ != nullptr; }

   private:
    void take(Recording* const& recording);

    Recording* recording_ = nullptr;
  };

  [[nodiscard]] std::optional<cudaStream_t> stream() const { return stream_; }

  // A term can stand for one of NumPy's scalars only in a body that does nothing with it but arithmetic.
  void let_terms_be_scalars() { may_have_scalars_ = true; }
  [[nodiscard]] bool may_have_scalars() const { return may_have_scalars_; }

  // Gives a term for the array, or nothing if it must stay as it is.
  nb::object adopt(nb::handle array);
  nb::object make_term(ValuePtr value);
  // Reads the term's array again, after its library may have changed its shape or its memory.
  void refresh(Term& term);
  // Gives what the term stands for now.
  const ValuePtr& value_of(Term& term) {
    if (term.home && term.home->view().is_copy) update_copy(term);
    return term.value;
  }
  void remove(Term& term);
  [[nodiscard]] std::vector<nb::object> terms() const;

  // Call this before reading or writing the array, which is the home of `term` unless that is null.
  void make_writes_to(const Stored& array, const Term* term);
  // Gives the term another value, of its own type and shape.
  void write(Term& term, ValuePtr value);
  // Counts a new step.
  void note(const Value& step);
  // Computes what is pending before a formula gets too large.
  void keep_within_limits();

  // Makes the pending writes, and gives each term a home. Other code may then read those, and may write to
  // them if `may_change`.
  void compute(std::span<Term* const> terms, bool may_change, Reason reason);
  // Does so for a reduction that has just been recorded.
  void compute_reduction(Term& term, Reason reason);
  // Whether a reduction is pending in the value.
  [[nodiscard]] bool reduces(Value& value) const;
  // Notes that other code can reach this memory, for as long as the borrower lives.
  void lend(Span span, std::weak_ptr<void> borrower);
  void lend_for_good(Span span, nb::handle array);
  [[nodiscard]] bool is_lent(Span span) const;
  [[nodiscard]] bool has_writes() const { return !writes_.empty(); }
  [[nodiscard]] bool has_lent() const { return has_lent_; }
  // Call this before the body gets elements or a view of an array, and not only its layout.
  void note_use_of_array() {
    if (script_ != nullptr) script_->abandon();
  }
  [[nodiscard]] bool is_rehearsal() const { return script_ != nullptr && script_->is_rehearsal(); }
  // Gives a new array for the value.
  Ref<Stored> allocate(const Value& value, DType type);

  // Computes every term. It then writes the results to the outputs, and gives the terms that are still alive.
  PooledVector<nb::object> finish(std::span<const ValuePtr> results = {},
                                  std::span<const Ref<Stored>> outputs = {});

 private:
  struct Loan {
    Span span;
    std::weak_ptr<void> borrower;
  };
  using Terms = PooledVector<nb::object>;

  Ref<Stored> home_for(const Value& value);
  // Copies a big-endian or misaligned array again, if it may have changed.
  void update_copy(Term& term);
  // With `may_wait`, a pass that only writes to arrays that exist may be left in the batch.
  void compute_all(Reason reason, bool may_wait = false);
  void add_readers(std::span<const Span> changing, Terms& targets) const;
  [[nodiscard]] bool any_reduces(std::span<const nb::object> terms) const;
  [[nodiscard]] size_t count_for_one_pass(std::span<const nb::object> targets) const;
  void write_outputs(std::span<const ValuePtr> values, std::span<const Ref<Stored>> outputs);
  void run(Terms& targets, Reason reason, bool may_wait);
  void run(Pass& pass, Reason reason, bool may_wait);

  std::optional<cudaStream_t> stream_;
  Batch* batch_;
  nb::handle log_;
  Script* script_;
  Term* latest_ = nullptr;
  Terms writes_;  // These have one shape and one device, and share no memory.
  std::vector<Loan> loans_;
  std::vector<std::shared_ptr<nb::object>> lent_for_good_;
  bool has_lent_ = false;
  bool has_reduced_ = false;
  bool may_have_scalars_ = false;
  bool has_gpu_ = false;
  int64_t changes_ = 0;  // This grows whenever an array may have changed.
  // These are upper bounds for what is pending.
  int steps_ = 0, inputs_ = 0;
  int64_t held_bytes_ = 0;
  std::thread::id user_;
  int turns_ = 0;
};

}  // namespace dyad::python
