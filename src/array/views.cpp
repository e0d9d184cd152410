// Other views of an array's elements.
#include <dyad/any_array.h>
#include <fmt/format.h>

#include <numeric>

#include "engine/shape_info_builder.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

namespace {

// The parts of a view while it is being worked out.
struct ViewParts {
  std::vector<int64_t> shape, strides;
  int64_t offset = 0;  // This counts elements.

  explicit ViewParts(const AnyArray& array)
      : shape(array.shape().begin(), array.shape().end()),
        strides(array.strides().begin(), array.strides().end()) {}

  [[nodiscard]] AnyArray of(const AnyArray& array) const {
    // An empty view may start past the end.
    const int64_t bytes = std::ranges::count(shape, 0) > 0 ? 0 : offset * size_of(array.type());
    return AnyArray::view(static_cast<char*>(array.data()) + bytes, array.type(), shape, strides,
                          array.device(), array.owner());
  }
};

int64_t extent_of(const AnyArray& array, int axis) {
  if (static_cast<size_t>(axis) >= array.shape().size())
    refuse(fmt::format("the shape {} has no axis {}", shape_text(array.shape()), axis));
  return array.shape()[axis];
}

// An empty array's strides are not checked, so their products could overflow.
int64_t stride_of(const AnyArray& array, int axis) { return array.size() == 0 ? 0 : array.strides()[axis]; }

// Fills in the extent that is -1, if there is one.
std::vector<int64_t> resolve_shape(const AnyArray& array, Extents wanted) {
  require_rank(std::ssize(wanted));
  const auto unknowns = std::ranges::count(wanted, -1);
  int64_t known = std::ranges::count(wanted, 0) > 0 ? 0 : 1;
  bool fits = true;
  for (const int64_t extent : wanted)
    fits = fits && (extent == -1 || (extent >= 0 && !__builtin_mul_overflow(known, extent, &known)));
  fits = fits &&
         (unknowns == 0 ? known == array.size() : unknowns == 1 && known > 0 && array.size() % known == 0);
  if (!fits)
    refuse(fmt::format("the shape {} cannot become {}", shape_text(array.shape()), shape_text(wanted)));
  std::vector<int64_t> shape(wanted.begin(), wanted.end());
  if (unknowns == 1) *std::ranges::find(shape, -1) = array.size() / known;
  return shape;
}

}  // namespace

void* AnyArray::element(Extents index) const {
  if (device_.is_gpu()) refuse("the elements are on a GPU; copy them to the host first");
  const auto is_within = [](int64_t position, int64_t extent) { return position >= 0 && position < extent; };
  if (!std::ranges::equal(index, shape(), is_within))
    refuse(fmt::format("the index {} is not within the shape {}", shape_text(index), shape_text(shape())));
  return static_cast<char*>(data_) +
         std::inner_product(index.begin(), index.end(), strides().begin(), int64_t{0}) * size_of(type_);
}

AnyArray AnyArray::slice(int axis, int64_t start, int64_t stop, int64_t step) const {
  const int64_t extent = extent_of(*this, axis);
  if (step == 0) refuse("a slice's step cannot be 0");
  const bool fits = step > 0 ? 0 <= start && start <= stop && stop <= extent
                             : -1 <= stop && stop <= start && start < extent;
  if (!fits) {
    refuse(fmt::format(
        "{} to {} by {} is not a slice of axis {} of shape {}; indices count from 0, and are not clipped",
        start, stop, step, axis, shape_text(shape())));
  }
  const int64_t count = start == stop ? 0 : (stop - start - (step > 0 ? 1 : -1)) / step + 1;
  ViewParts view(*this);
  view.shape[axis] = count;
  if (count > 0) view.offset = start * stride_of(*this, axis);
  if (count > 1) view.strides[axis] = step * stride_of(*this, axis);
  return view.of(*this);
}

AnyArray AnyArray::select(int axis, int64_t index) const {
  if (const int64_t extent = extent_of(*this, axis); index < 0 || index >= extent)
    refuse(fmt::format("index {} is outside axis {} of shape {}", index, axis, shape_text(shape())));
  ViewParts view(*this);
  view.offset = index * stride_of(*this, axis);
  view.shape.erase(view.shape.begin() + axis);
  view.strides.erase(view.strides.begin() + axis);
  return view.of(*this);
}

AnyArray AnyArray::permute(std::span<const int> axes) const {
  std::vector<int> all(rank());
  std::iota(all.begin(), all.end(), 0);
  if (!std::ranges::is_permutation(axes, all)) {
    refuse(fmt::format("{} is not an order of the axes of shape {}",
                       shape_text(std::vector<int64_t>(axes.begin(), axes.end())), shape_text(shape())));
  }
  ViewParts view(*this);
  for (size_t i = 0; i < rank(); ++i) {
    view.shape[i] = shape()[axes[i]];
    view.strides[i] = strides()[axes[i]];
  }
  return view.of(*this);
}

AnyArray AnyArray::transposed() const {
  ViewParts view(*this);
  std::ranges::reverse(view.shape);
  std::ranges::reverse(view.strides);
  return view.of(*this);
}

// From the last axis to the first, old axes are merged into a run of evenly spaced elements until the next
// new axis divides it.
AnyArray AnyArray::reshape(Extents wanted) const {
  ViewParts view(*this);
  view.shape = resolve_shape(*this, wanted);
  view.strides.assign(view.shape.size(), 0);
  if (size_ == 0) return view.of(*this);
  size_t old = rank();
  int64_t run = 1;
  int64_t stride = 1;
  for (size_t axis = view.shape.size(); axis-- > 0;) {
    while (run % view.shape[axis] != 0) {
      if (shape()[--old] == 1) continue;
      if (run == 1) stride = strides()[old];
      if (strides()[old] != stride * run) {
        refuse(fmt::format("the shape {} with strides {} has no view of shape {}; copy it first",
                           shape_text(shape()), shape_text(strides()), shape_text(view.shape)));
      }
      run *= shape()[old];
    }
    view.strides[axis] = stride;
    stride *= view.shape[axis];
    run /= view.shape[axis];
  }
  return view.of(*this);
}

}  // namespace dyad::inline DYAD_ABI
