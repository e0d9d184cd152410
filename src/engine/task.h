// Prepares the task of one op on the host. Each function throws dyad::Error.
#pragma once

#include <loops/plan/check.h>
#include <loops/plan/plan.h>

#include <cstring>
#include <span>

#include "engine/errors.h"

namespace dyad::detail {

inline int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

// The shared code names operands and refuses calls through these two, which each kind of task has.
inline std::string operand_name(const PairwiseTask& /*task*/, int operand) {
  return mention(pairwise_name(operand));
}
[[noreturn]] inline void refuse(const PairwiseTask& task, const std::string& reason,
                                Error::Cause cause = {}) {
  refuse(task.op.id, reason, cause);
}

template <class Task>
[[noreturn, gnu::noinline]] void refuse_fault(const Task& task, const Fault& fault) {
  refuse(task,
         describe(fault, operand_name(task, fault.operand), &task.operand[fault.operand],
                  &task.operand[task.z()]),
         cause_of(fault));
}

template <class Task>
void throw_if(const Fault& fault, const Task& task) {
  if (fault) [[unlikely]]
    refuse_fault(task, fault);
}

// The request's shape infos and extras are on the host. The task points into its shape infos.
inline void check_task(const Op& op, const Request& request, PairwiseTask& task) {
  throw_if(check_request(op, request, task), task);
  throw_if(read_params(op, task.types(), request.extras, task.step[0].params), task);
}

inline uint64_t bits_at(const void* element, DType type) {
  uint64_t bits = 0;
  std::memcpy(&bits, element, static_cast<size_t>(size_of(type)));
  return bits;
}

template <class Task>
bool has_reductions(const Task& task) {
  if constexpr (requires { task.domain; }) return task.domain.has_value();
  return false;
}

// A task, and the order in which to visit its elements.
template <class Task>
struct Prepared {
  Task task;
  PlanOf<Task::kMaxOperands> plan;  // It is unset for an empty task, and for one with reductions.

  // Plans the whole task.
  [[gnu::noinline]] void make_plan() {
    SharedAxesOf<Task::kMaxOperands> scratch;
    if (task.length() > 0 && !has_reductions(task)) detail::make_plan(task, scratch, plan);
  }

  // Plans the positions [first, first + length) of z, counted in C order. A part stays in that order.
  void make_plan(int64_t first, int64_t length) {
    DYAD_ASSERT(first >= 0 && length > 0 && first + length <= task.length());
    if (length == task.length()) return make_plan();
    plan_in_c_order(task, plan);
    plan.first = first;
    plan.length = length;
  }

  [[nodiscard]] bool is_whole() const { return plan.length == task.length(); }
};

// A bound plan of any number of operands, so that a back end need not be a template.
struct PlanView {
  std::span<const OperandAxes> axes;
  char* const* data;
  int64_t first, length;
  bool tiled;
  int input_count;

  template <int kMaxOperands>
  PlanView(const PlanOf<kMaxOperands>& plan, const BindingOf<kMaxOperands>& binding)
      : axes(plan.axes, static_cast<size_t>(plan.count())),
        data(binding.data),
        first(plan.first),
        length(plan.length),
        tiled(plan.tiled),
        input_count(plan.z()) {}
};

}  // namespace dyad::detail
