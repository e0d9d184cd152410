#include "value.h"

#include "call.h"
#include "numpy_arrays.h"

namespace dyad::python {
namespace {

nb::handle name_of_any_array() {
  static const nb::handle name = nb::str("an array").release();
  return name;
}

Span span_of(const View& view) {
  const AnyArray& array = view.array;
  if (view.is_copy) return view.original;
  return Span::of(array.data(), array.type(), array.shape(), array.strides().data(), size_of(array.type()));
}

}  // namespace

Stored::Stored(nb::handle object, nb::handle given_name, std::optional<cudaStream_t> stream,
               Operand::Wanted wanted)
    : array(nb::borrow(object)), name(nb::borrow(given_name)) {
  operand.read(object, name, stream, wanted);
  if (operand.view() == nullptr) operand.require_view();
  span = span_of(view());
}

Stored::Stored(nb::handle allocated)
    : array(nb::borrow(allocated)),
      name(nb::borrow(name_of_any_array())),
      is_unseen(true),
      is_new(true),
      is_held(true) {
  operand.read_new(allocated, name);
  span = span_of(view());
}

bool Stored::is_same_view(const Stored& other) const {
  const AnyArray& a = view().array;
  const AnyArray& b = other.view().array;
  return a.data() == b.data() && a.type() == b.type() && std::ranges::equal(a.shape(), b.shape()) &&
         std::ranges::equal(a.strides(), b.strides());
}

Ref<Stored> try_to_read(nb::handle object, std::optional<cudaStream_t> stream) try {
  return Ref<Stored>::make(object, name_of_any_array(), stream);
} catch (const nb::python_error& error) {
  if (!error.matches(PyExc_TypeError) && !error.matches(PyExc_ValueError)) throw;
  return nullptr;
}

void Shape::assign(Extents extents) {
  rank_ = extents.size();
  size_ = 1;
  for (size_t axis = 0; axis < rank_; ++axis) size_ *= extents_[axis] = extents[axis];
}

bool Shape::broadcast_with(Extents other) {
  if (rank_ == 0) {
    assign(other);
    return true;
  }
  if (other.empty() || equals(other)) return true;
  const Shape own = *this;
  rank_ = std::max(own.rank_, other.size());
  size_ = 1;
  for (size_t back = 1; back <= rank_; ++back) {
    const int64_t a = back <= own.rank_ ? own.extents_[own.rank_ - back] : 1;
    const int64_t b = back <= other.size() ? other[other.size() - back] : 1;
    extents_[rank_ - back] = a == 1 ? b : a;
    if ((a != b && a != 1 && b != 1) || __builtin_mul_overflow(size_, extents_[rank_ - back], &size_))
      return false;
  }
  return true;
}

bool Source::is_on_device_of(const Source& other) const {
  return is_gpu == other.is_gpu && (!is_gpu || ordinal == other.ordinal || ordinal == Device::kCurrent ||
                                    other.ordinal == Device::kCurrent);
}

void Value::store_in(Ref<Stored> array) {
  const View& view = array->view();
  kind = Kind::Stored;
  type = view.array.type();
  shape.assign(view.array.shape());
  source = {view.library,
            array,
            view.array.device().is_gpu(),
            view.array.device().ordinal(),
            array->operand.role() == Library::Role::Array,
            AxisOrder(view.array.shape(), view.array.strides())};
  stored = std::move(array);
  for (Ref<Value>& operand : operands) operand = nullptr;
  term = nullptr;
  has_evident_shape = true;
}

Ref<Stored> Source::allocate(DType type, Extents shape) const {
  const Order nearest = order.leaning().value_or(Order::C);
  nb::object array;
  if (library != nullptr && !library->empty.is_none()) {
    if (library->is_ndarray && !order.follows(nearest))
      array = new_numpy_array(type, shape, nearest, order.dense_byte_strides(shape, type).data());
    if (!array) array = like->operand.allocate_like(type, shape, nearest);
    if (is_dyad_array) array = invoke(package().asarray, array);
  } else {
    const Device device = is_gpu ? Device::gpu(nullptr, ordinal) : Device::cpu();
    array = invoke(package().wrap, own_view(AnyArray::empty(type, shape, device, nearest)));
  }
  auto made = Ref<Stored>::make(array);
  advise_huge_pages(made->view().array);
  return made;
}

uint64_t start_walk() {
  static uint64_t latest = 0;
  return ++latest;
}

ValuePtr converted(const ValuePtr& value, DType type) {
  auto step = Ref<Value>::make(OpId::CopyPws, type);
  step->stated_type = type;
  step->operands = {value, value};
  step->source = value->source;
  step->shape.assign(value->shape);
  step->has_evident_shape = value->has_evident_shape;
  return step;
}

}  // namespace dyad::python
