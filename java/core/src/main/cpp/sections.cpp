#include "sections.h"

#include <cassert>
#include <cstdlib>

namespace dyad::jvm {
namespace {

bool continues(const SharedAxis& inner, const SharedAxis& outer) {
  return std::ranges::equal(inner.stride, outer.stride,
                            [&](int64_t step, int64_t next) { return step * inner.extent == next; });
}

void sort_and_merge(SharedAxes& axes) {
  if (axes.size() < 2) return;
  std::ranges::sort(axes, {}, [](const SharedAxis& axis) { return std::abs(axis.stride[kZ]); });
  size_t last = 0;
  for (size_t i = 1; i < axes.size(); ++i) {
    if (continues(axes[last], axes[i])) {
      axes[last].extent *= axes[i].extent;
    } else {
      axes[++last] = axes[i];
    }
  }
  axes.resize(last + 1);
}

// The fastest of an operand's axes that the section does not yet span, and how many elements the section
// has along that axis and the faster ones.
struct Run {
  SharedAxis* axis = nullptr;
  int64_t length = 1;
};

Run run_of(Operand operand, SharedAxes& axes) {
  const auto step = [operand](const SharedAxis& axis) { return std::abs(axis.stride[operand]); };
  Run run;
  for (SharedAxis& axis : axes) {
    const bool can_grow = axis.section_extent < axis.extent;
    if (can_grow && (run.axis == nullptr || step(axis) < step(*run.axis))) run.axis = &axis;
  }
  assert(run.axis != nullptr);
  for (const SharedAxis& axis : axes) {
    if (step(axis) <= step(*run.axis)) run.length *= axis.section_extent;
  }
  return run;
}

bool is_broadcast(Operand operand, const SharedAxes& axes) {
  return std::ranges::any_of(axes, [operand](const SharedAxis& axis) { return axis.stride[operand] == 0; });
}

// Returns the product of one member over the axes.
int64_t product(const SharedAxes& axes, int64_t SharedAxis::* member) {
  int64_t length = 1;
  for (const SharedAxis& axis : axes) length *= axis.*member;
  return length;
}

}  // namespace

SharedAxes axes_of_z(std::span<const int64_t> shape, std::span<const int64_t> strides) {
  SharedAxes axes;
  axes.reserve(shape.size());
  for (size_t i = shape.size(); i-- > 0;) {
    if (shape[i] != 1)
      axes.push_back({.extent = shape[i], .stride = {0, 0, strides[i]}, .section_extent = 1});
  }
  return axes;
}

bool broadcast(std::span<const int64_t> shape, std::span<const int64_t> strides,
               std::span<const int64_t> z_shape, Operand input, SharedAxes& axes) {
  if (shape.size() > z_shape.size()) return false;
  z_shape = z_shape.last(shape.size());
  auto axis = axes.begin();
  for (size_t i = shape.size(); i-- > 0;) {
    if (shape[i] != 1 && shape[i] != z_shape[i]) return false;
    if (z_shape[i] != 1) (axis++)->stride[input] = shape[i] == 1 ? 0 : strides[i];
  }
  return true;
}

// The input's axes are merged into a run of evenly spaced elements until z's next axis divides it.
bool pair_in_c_order(std::span<const int64_t> shape, std::span<const int64_t> strides, Operand input,
                     SharedAxes& axes) {
  size_t own = shape.size();
  int64_t run = 1;
  int64_t step = 0;
  for (SharedAxis& axis : axes) {
    while (run % axis.extent != 0) {
      assert(own > 0);
      if (shape[--own] == 1) continue;
      if (run == 1) step = strides[own];
      if (strides[own] != step * run) return false;
      run *= shape[own];
    }
    axis.stride[input] = step;
    step *= axis.extent;
    run /= axis.extent;
  }
  return true;
}

// An operand that the call transposes would be copied a few elements at a time if the section followed z
// alone. So the section grows for whichever operand has the shortest run, and becomes a tile. A broadcast
// input has no say, since it is a small part of what is copied.
void choose_section(int64_t most, SharedAxes& axes) {
  sort_and_merge(axes);
  const bool is_whole = product(axes, &SharedAxis::extent) <= most;
  for (SharedAxis& axis : axes) axis.section_extent = is_whole ? axis.extent : 1;
  while (!is_whole && 2 * product(axes, &SharedAxis::section_extent) <= most) {
    Run shortest = run_of(kZ, axes);
    for (const Operand input : {kX, kY}) {
      const Run run = run_of(input, axes);
      if (run.length < shortest.length && !is_broadcast(input, axes)) shortest = run;
    }
    shortest.axis->section_extent = std::min(2 * shortest.axis->section_extent, shortest.axis->extent);
  }
}

}  // namespace dyad::jvm
