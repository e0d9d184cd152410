// The front door of the CPU path. Each function checks its request, runs it, and throws dyad::Error.
#pragma once

#include "cpu/shortcut.h"
#include "engine/task.h"

namespace dyad::detail::cpu {

// These are the calls below without the shortcut. A null range stands for all of z.
void prepare_and_run(const Op& op, const Request& request, const Range* range, RowKernel custom);
void prepare_and_run(const Op& op, const StridedRequest& request, const Range* range, RowKernel custom);

// Computes all of z, on several threads if that pays. It is inlined so that a small call's request stays in
// registers.
template <class AnyRequest>
[[gnu::always_inline]] inline void execute(const Op& op, const AnyRequest& request) {
  if (!try_shortcut(op.id, request, nullptr)) prepare_and_run(op, AnyRequest(request), nullptr, nullptr);
}

// Computes a range of z, on the calling thread.
template <class AnyRequest>
[[gnu::always_inline]] inline void execute(const Op& op, const AnyRequest& request, Range range) {
  if (!try_shortcut(op.id, request, &range)) prepare_and_run(op, request, &range, nullptr);
}

// Does the same with the kernel of a caller's own OpType.
template <class AnyRequest>
void execute(RowKernel custom, const AnyRequest& request, Range range) {
  prepare_and_run(kCustomOp, request, &range, custom);
}

}  // namespace dyad::detail::cpu
