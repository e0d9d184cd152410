// The functions that take one op's elements from memory, through its kernel, and back.
#pragma once

#include "cpu/work.h"

namespace dyad::detail::cpu {

// Typical of one core with its data in L2. They only decide when threads pay.
inline constexpr double kNanosecondsPerByte = 0.015;
inline constexpr double kNanosecondsPerAddedByte = 0.012;

inline double bytes_of(const ArrayRef& array) {
  return static_cast<double>(array.length) * size_of(array.type);
}

Stage make_stage(DType in_memory, DType in_kernel, bool is_input);

class Pipeline final : public Work {
 public:
  // `types` are in the kernel's order. `custom` is the kernel of a caller's own OpType, or null.
  Pipeline(OpId op, Types types, DType compute, const Params& op_params, RowKernel custom = nullptr);
  Pipeline(const Call& call, RowKernel custom);

  // Contiguous rows go straight to the kernel; other layouts and types pass through blocks that stay in L1.
  void run_rows(const Walk* walks, int64_t first, int64_t count, bool stream_z) const override;
  [[nodiscard]] std::span<const Stage> stages() const override { return stage; }

  RowKernel kernel;
  const Params& params;
  Stage stage[kOperandCount];  // in the kernel's order
};

}  // namespace dyad::detail::cpu
