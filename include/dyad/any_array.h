// The array whose type is known only at run time. View and Array, Java and the command are all built on it.
#pragma once

#include <dyad/device.h>
#include <dyad/layout.h>
#include <dyad/number.h>

#include <array>

namespace dyad::inline DYAD_ABI {

class AnyArray;

namespace detail {

// The fields of a DLTensor.
struct DlpackTensor {
  const void* data;
  uint64_t byte_offset;
  int device_type, device_id, rank, type_code, bits, lanes;
  const int64_t *shape, *strides;
};

}  // namespace detail

enum class Order : char { C = 'c', Fortran = 'f' };

// An operand of a call. It points to its array.
struct ArrayOrNumber {
  const AnyArray* array = nullptr;
  Number number{};

  ArrayOrNumber(const AnyArray& operand) : array(&operand) {}  // NOLINT: converts
  ArrayOrNumber(const Number& operand) : number(operand) {}    // NOLINT: converts
  template <detail::NumberLike T>
  ArrayOrNumber(T operand) : number(Number::of(operand)) {}  // NOLINT: converts
};

// A type, a layout and a device, over elements that copies and views of the object share. Only the elements
// ever change, so any number of threads may use one. Each function throws dyad::Error.
class DYAD_EXPORT AnyArray {
 public:
  // The array and its views hold this until the last of them is gone.
  using Owner = std::shared_ptr<void>;

  // These two allocate a contiguous array, and `empty` leaves the elements unset. On a GPU the memory is
  // allocated and freed in the order of the device's stream.
  static AnyArray empty(DType type, Extents shape, Device device = Device::cpu(), Order order = Order::C);
  static AnyArray zeros(DType type, Extents shape, Device device = Device::cpu());

  // These view memory that is already there. Without strides it is contiguous, in C order.
  static AnyArray view(const void* data, DType type, Extents shape, Device device = Device::cpu(),
                       Owner owner = {});
  static AnyArray view(const void* data, DType type, Extents shape, Extents strides,
                       Device device = Device::cpu(), Owner owner = {});
  // The shape info is on the host, and is copied. It must agree with `type`, unless that is None.
  static AnyArray from_shape_info(const void* data, DType type, const int64_t* shape_info,
                                  Device device = Device::cpu(), Owner owner = {});
  // Takes a DLTensor, so this header needs none of DLPack's. The stream is for a tensor on a GPU.
  template <class DLTensor>
  static AnyArray from_dlpack(const DLTensor& tensor, cudaStream_t stream = nullptr, Owner owner = {}) {
    const detail::DlpackTensor fields{tensor.data,
                                      tensor.byte_offset,
                                      static_cast<int>(tensor.device.device_type),
                                      tensor.device.device_id,
                                      tensor.ndim,
                                      tensor.dtype.code,
                                      tensor.dtype.bits,
                                      tensor.dtype.lanes,
                                      tensor.shape,
                                      tensor.strides};
    return from_fields(fields, stream, std::move(owner));
  }

  // There is no move, which would leave a view of elements that may be freed.
  AnyArray(const AnyArray&) = default;
  AnyArray& operator=(const AnyArray&) = default;

  [[nodiscard]] DType type() const { return type_; }
  [[nodiscard]] Extents shape() const { return {&info_[1], rank()}; }
  [[nodiscard]] Extents strides() const { return {&info_[1 + rank()], rank()}; }
  [[nodiscard]] int64_t size() const { return size_; }
  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] const Owner& owner() const { return owner_; }
  // This is for the C and legacy interfaces. It lives as long as this object.
  [[nodiscard]] const int64_t* shape_info() const { return info_.data(); }
  // Whether the elements follow each other in memory, in C order.
  [[nodiscard]] bool is_contiguous() const { return is_contiguous_; }

  // Gives the address of an element on the host. The index is checked.
  [[nodiscard]] void* element(Extents index) const;

  // These five are views. Indices count from 0 and are not clipped, so a backward slice of a whole axis stops
  // at -1.
  [[nodiscard]] AnyArray slice(int axis, int64_t start, int64_t stop, int64_t step = 1) const;
  // Drops the axis.
  [[nodiscard]] AnyArray select(int axis, int64_t index) const;
  // Axis i of the view is axes[i] of this array.
  [[nodiscard]] AnyArray permute(std::span<const int> axes) const;
  // Reverses the order of the axes.
  [[nodiscard]] AnyArray transposed() const;
  // Keeps the elements' C order. One extent may be -1. It throws where that would need a copy.
  [[nodiscard]] AnyArray reshape(Extents wanted) const;

  // Writes the source to these elements. It is converted, broadcast and moved between devices as needed.
  void assign(const ArrayOrNumber& source) const;
  // Gives a new contiguous array.
  [[nodiscard]] AnyArray copy(DType type, Device device) const;
  // Gives this array if it is already contiguous and has this type and device, and otherwise a copy.
  [[nodiscard]] AnyArray contiguous(DType type, Device device) const;

  // Writes the elements in nested brackets, or only the corners if there are over 1000.
  [[nodiscard]] std::string to_string() const;

 private:
  AnyArray(const void* data, const Layout& layout, Device device, Owner owner);
  static AnyArray from_fields(const detail::DlpackTensor& tensor, cudaStream_t stream, Owner owner);

  [[nodiscard]] size_t rank() const { return static_cast<size_t>(info_[0]); }

  // What every call reads comes first, to share a cache line.
  void* data_;
  int64_t size_;
  DType type_;
  bool is_contiguous_;
  Device device_;
  std::array<int64_t, DYAD_MAX_SHAPE_INFO_WORDS> info_;
  Owner owner_;
};

}  // namespace dyad::inline DYAD_ABI
