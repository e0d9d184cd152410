// All that a call of a fused function did, in a form that has none of its arrays, and so can be done again.
#pragma once

#include <functional>

#include "pass.h"

namespace dyad::python {

// A script knows an array by its slot. The first slots are the call's operands, and the others are the arrays
// that it allocated, and NumPy's scalars that the body made.
class Script {
 public:
  // A rehearsal only writes the script. It runs no pass, and throws if the body needs an array.
  // `is_current` tells whether all that the body mentions is unchanged. Another thread may undo a change
  // during a pass, so it is asked before each.
  Script(std::span<const nb::handle> operands, bool is_rehearsal, std::function<bool()> is_current);

  [[nodiscard]] bool is_rehearsal() const { return is_rehearsal_; }
  void add_allocation(const Value& value, const Stored& array);
  void add_pass(const Pass& pass, bool may_wait, bool takes_stream);
  // Takes what the body returned, once its terms have their arrays.
  void end_with(nb::handle result);
  // The call does more than a script can tell.
  void abandon();
  [[nodiscard]] bool is_abandoned() const { return is_abandoned_; }

  // `arrays` has an entry for each operand. Gives the call's result, or does nothing and gives null if one of
  // the floats is out of its step's range.
  nb::object play(std::span<const nb::handle> operands, PooledVector<Ref<Stored>>& arrays,
                  std::span<const double> floats, std::optional<cudaStream_t> stream, Batch* batch) const;

 private:
  static constexpr int kNone = -1;

  // Fills a slot past the operands.
  struct Extra {
    Ref<Stored> scalar{};  // Without it, the array is allocated.
    Source source{};
    int like = kNone;  // This is the slot of Source::like.
    DType type = DType::None;
    std::vector<int64_t> shape{};
  };
  struct Use {
    int slot;
    nb::object name;
  };
  // A pass without its arrays, and their slots in the order of Pass::take_arrays.
  struct Scene {
    Pass pass;
    std::vector<Use> uses;
    bool may_wait, takes_stream;
  };
  struct Result {
    int slot;
    bool is_scalar;
  };

  [[nodiscard]] int find(nb::handle object) const;
  int slot_of(const Ref<Stored>& array);
  void add_result(nb::handle result);

  std::vector<nb::object> objects_;  // This has each slot's object, until the script ends.
  std::function<bool()> is_current_;
  std::vector<Extra> extras_;
  std::vector<Scene> scenes_;
  std::vector<Result> results_;
  bool gives_tuple_ = false;
  bool is_rehearsal_;
  bool is_abandoned_ = false;
};

// Stands for a float argument in a rehearsal. A step can take it as an operand, and any other use raises. So
// a rehearsal that ends shows that the script is right for other floats too.
struct Blank {
  int index;  // This counts the call's float arguments.
  double value;
};

void bind_blank(nb::module_& module);

}  // namespace dyad::python
