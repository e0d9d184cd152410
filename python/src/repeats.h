// Spares a fused function from running a pure body at each call, and for each item of a batch.
#pragma once

#include <functional>
#include <memory>

#include "script.h"
#include "tensors.h"

namespace dyad::python {

// The keywords that a fused function takes, unless its body has parameters of those names.
struct Options {
  nb::object out = nb::none();
  DType type = DType::None;
  std::optional<cudaStream_t> stream;
};

// A pure body does the same for the same numbers and layouts, unless it looks at the elements, or something
// that it mentions has changed. So a call that is like an earlier one plays that one's script.
//
// Other threads may use this object during any call of Python, and during any pass.
class Repeats {
 public:
  // Runs the body on a tuple of arguments, and a dict of keywords or null. The script may be null.
  using Body = std::function<nb::object(nb::handle arguments, nb::handle keywords, Script* script)>;

  struct Request {
    nb::handle arguments, keywords;
    const Options& options;
    Batch* batch;
    // These are fields of Setup in _fused.py.
    nb::handle survey, holder;
    // This has a value from a check of the survey until the body next runs. Nothing can change in between,
    // so a batch need not check for each item.
    std::optional<SteadyModes> steady{};
  };

  nb::object call(Request& request, const Body& body);
  // Lets the next call make a survey, even if recent ones were in vain. A batch has enough items to repay it.
  void expect_many_calls();
  [[nodiscard]] bool has_survey() const { return memory_ != nullptr; }

 private:
  class Likeness;
  struct Memory;

  void survey(const Request& request, const Likeness& likeness);
  void forget_if_changed(const Request& request);

  std::shared_ptr<Memory> memory_;  // This is null unless the body is known to be pure.
  // Surveys and scripts are a waste if a global or a shape changes at each call. These counts make them rare.
  int64_t calls_since_survey_ = 0, calls_between_surveys_ = 0, misses_in_a_row_ = 0;
};

}  // namespace dyad::python
