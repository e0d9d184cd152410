// Bad calls, as raw arguments, with what the message must say.
#pragma once

#include "support/job.h"

namespace dyad::test {

// It starts as a valid Add of three (2, 3) float32 arrays.
struct RawCall {
  RawCall();

  int family = 0, op_num = 0;
  std::array<std::vector<int64_t>, 3> shape_info;  // empty for a null pointer
  std::array<int, 3> misalignment{};               // in bytes; -1 for a null pointer
  std::vector<double> extras;

  [[nodiscard]] const int64_t* info(size_t operand) const {
    return shape_info[operand].empty() ? nullptr : shape_info[operand].data();
  }
  [[nodiscard]] char* pointer(size_t operand, char* storage) const {
    return misalignment[operand] < 0 ? nullptr : storage + misalignment[operand];
  }
};

struct Refusal {
  std::string message;
  RawCall call;
};

// Faults of shape infos, pointers and extras, which a kernel must find too.
std::vector<Refusal> operand_refusals();
// Faults in the choice of op and types.
std::vector<Refusal> op_refusals();

}  // namespace dyad::test
