// Calls the C function for a device, on behalf of the interfaces that own arrays. Each throws dyad::Error.
#pragma once

#include <dyad/detail/formula.h>
#include <dyad/device.h>

#include "core/op_lookup.h"

namespace dyad::detail {

inline void throw_unless_ok(int status) {
  if (status != DYAD_OK) throw Error(static_cast<dyad_status>(status), dyad_last_error());
}

inline int count_of(const auto& items) { return static_cast<int>(std::size(items)); }

// The two functions differ by a last argument.
template <class... Arguments>
void call_for(Device device, auto on_cpu, auto on_gpu, Arguments... arguments) {
  throw_unless_ok(device.is_gpu() ? on_gpu(arguments..., device.stream()) : on_cpu(arguments...));
}

inline dyad_operands operands_of(dyad_input x, dyad_input y, dyad_input z) {
  return {x.data, x.shape_info, y.data, y.shape_info, const_cast<void*>(z.data), z.shape_info};
}

inline void dispatch_op(Device device, OpId op, dyad_input x, dyad_input y, dyad_input z,
                        std::span<const double> extras) {
  call_for(device, dyad_exec, dyad_cuda_exec, static_cast<int>(row_of(op).op.family), row_of(op).number,
           x.data, x.shape_info, y.data, y.shape_info, const_cast<void*>(z.data), z.shape_info, extras.data(),
           count_of(extras));
}

inline void dispatch_batch(Device device, OpId op, std::span<const dyad_operands> items,
                           std::span<const double> extras) {
  call_for(device, dyad_exec_batch, dyad_cuda_exec_batch, static_cast<int>(row_of(op).op.family),
           row_of(op).number, items.data(), count_of(items), extras.data(), count_of(extras));
}

inline void dispatch_formula(Device device, const BoundFormula& formula, std::vector<dyad_input> inputs,
                             dyad_input z) {
  for (const Constant& constant : formula.constants) inputs.push_back(constant.input());
  call_for(device, dyad_exec_fused, dyad_cuda_exec_fused, inputs.data(), count_of(inputs),
           formula.steps.data(), count_of(formula.steps), const_cast<void*>(z.data), z.shape_info);
}

}  // namespace dyad::detail
