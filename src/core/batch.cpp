#include "core/batch.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.h"
#include "core/op_lookup.h"

namespace dyad::detail {
namespace {

struct Span {
  intptr_t start, end;
  const Call* owner;

  Span(const Call& call, int operand)
      : start(reinterpret_cast<intptr_t>(call.array[operand].data) + call.array[operand].low),
        end(reinterpret_cast<intptr_t>(call.array[operand].data) + call.array[operand].high),
        owner(&call) {}
};

}  // namespace

std::vector<Call> check_batch(const BatchRequest& request) {
  const Op op = require_op(request.family, request.op_num);
  if (request.item_count < 0) refuse(op.id, fmt::format("a batch cannot have {} items", request.item_count));
  if (request.item_count > 0 && request.items == nullptr) refuse(op.id, "the list of items is null");

  std::vector<Call> calls(request.item_count);
  for (size_t i = 0; i < calls.size(); ++i) {
    within("item", static_cast<int64_t>(i), [&] { check_call(request.item(i), op, calls[i]); });
  }
  return calls;
}

bool are_independent(std::span<const Call> calls) {
  std::vector<Span> written;
  written.reserve(calls.size());
  for (const Call& call : calls) {
    if (call.array[kZ].length > 0) written.emplace_back(call, kZ);
  }
  if (!std::ranges::is_sorted(written, {}, &Span::start)) std::ranges::sort(written, {}, &Span::start);
  const auto touch = [](const Span& first, const Span& second) { return first.end > second.start; };
  if (std::ranges::adjacent_find(written, touch) != written.end()) return false;

  for (const Span& own : written) {
    for (const int input : {kX, kY}) {
      const Span read(*own.owner, input);
      if (!own.owner->reads(input) || (read.start >= own.start && read.end <= own.end)) continue;
      auto other = std::ranges::upper_bound(written, read.start, {}, &Span::end);
      for (; other != written.end() && other->start < read.end; ++other) {
        if (other->owner != own.owner) return false;
      }
    }
  }
  return true;
}

}  // namespace dyad::detail
