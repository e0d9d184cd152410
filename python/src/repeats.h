// Spares a batch from running its body for each item.
#pragma once

#include <string>
#include <unordered_map>

#include "pass.h"
#include "tensors.h"

namespace dyad::python {

// A pure body records the same pass for the same numbers and layouts, unless it looks at the elements. So an
// item that is like an earlier one gets that one's pass, on its own arrays.
class Repeats {
 public:
  explicit Repeats(std::optional<cudaStream_t> stream) : stream_(stream) {}

  // Takes an item's arguments and outputs, which must outlive this object. Gives nothing if no such item is
  // known.
  std::optional<Pass> pass_for(std::span<const nb::handle> operands);
  // Takes the pass that the body then made for that item, and that was all it did.
  void learn(const Pass& pass);

 private:
  struct Model {
    Pass pass;
    std::vector<nb::handle> operands;
  };

  bool describe(nb::handle operand);
  void add_to_key(Extents words) {
    key_.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  }
  [[nodiscard]] bool have_separate_memory() const;

  std::optional<cudaStream_t> stream_;
  SteadyModes steady_;
  std::unordered_map<std::string, Model> models_;
  // These are of the latest item. Its key is empty if the item must be recorded by itself.
  std::string key_;
  std::span<const nb::handle> operands_;
  std::vector<Ref<Stored>> arrays_;  // An operand has one where it first appears, unless it is a number.
};

}  // namespace dyad::python
