// Records one step of a fused call.
#pragma once

#include "value.h"

namespace dyad::python {

struct StepRequest {
  Function function;
  std::span<const nb::handle> operands;
  nb::handle out{};  // It is null for a new result.
  // A call of Dyad's own function has Dyad's meaning. Any other has the meaning of the operands' library.
  bool is_dyads = false;
  DType type = DType::None;
  std::span<const double> extras{};
};

// Gives the result's term, or `out`. It gives nothing if the step must be done on arrays instead, which also
// raises the error for any mistake.
nb::object record(const StepRequest& request);

}  // namespace dyad::python
