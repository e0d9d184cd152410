#include "engine/batch.h"

#include <algorithm>

namespace dyad::detail {
namespace {

struct Span {
  intptr_t start, end;
  const BoundTask* owner;

  Span(const BoundTask& item, int operand)
      : start(reinterpret_cast<intptr_t>(item.binding.data[operand]) + item.task.operand[operand].low),
        end(reinterpret_cast<intptr_t>(item.binding.data[operand]) + item.task.operand[operand].high),
        owner(&item) {}
};

}  // namespace

bool are_independent(std::span<const BoundTask> items) {
  std::vector<Span> written;
  written.reserve(items.size());
  for (const BoundTask& item : items) {
    if (item.task.length() > 0) written.emplace_back(item, kZ);
  }
  if (!std::ranges::is_sorted(written, {}, &Span::start)) std::ranges::sort(written, {}, &Span::start);
  const auto touch = [](const Span& first, const Span& second) { return first.end > second.start; };
  if (std::ranges::adjacent_find(written, touch) != written.end()) return false;

  for (const Span& own : written) {
    for (const int input : {kX, kY}) {
      const Span read(*own.owner, input);
      if (own.owner->binding.data[input] == nullptr || (read.start >= own.start && read.end <= own.end))
        continue;
      auto other = std::ranges::upper_bound(written, read.start, {}, &Span::end);
      for (; other != written.end() && other->start < read.end; ++other) {
        if (other->owner != own.owner) return false;
      }
    }
  }
  return true;
}

}  // namespace dyad::detail
