#pragma once

#include <dyad/view.h>

namespace dyad::inline DYAD_ABI {

// A contiguous array that owns its elements, on the host or a GPU. Copies and views of the object share them.
// On a GPU they are allocated and freed in the order of the device's stream.
template <class T>
class Array : public View<T> {
  static_assert(!std::is_const_v<T>);

 public:
  // The elements are left unset.
  static Array empty(const Shape& shape, Device device = Device::cpu()) {
    return Array(AnyArray::empty(kDType<T>, shape, device));
  }

  static Array full(const Shape& shape, T value, Device device = Device::cpu()) {
    Array array = empty(shape, device);
    array.any().assign(AnyArray::view(&value, kDType<T>, {}));
    return array;
  }

  // The elements are listed in C order.
  static Array of(std::initializer_list<T> elements) { return copy_of(View<const T>(elements)); }
  static Array of(std::initializer_list<T> elements, const Shape& shape) {
    return copy_of(View<const T>(elements, shape));
  }

  // Converts the elements to T, and lays them out in C order.
  template <class U>
  static Array copy_of(const View<U>& view, Device device) {
    return Array(view.any().copy(kDType<T>, device));
  }
  template <class U>
  static Array copy_of(const View<U>& view) {
    return copy_of(view, view.device());
  }

  Array(const Array&) = default;
  // As with a View, a named array comes to share the other's elements, and a temporary one is written.
  Array& operator=(const Array&) & = default;
  template <class Source>
  Array& operator=(const Source& source) && {
    this->assign(source);
    return *this;
  }

 private:
  friend detail::Access;

  explicit Array(const AnyArray& array) : View<T>(array) {}
};

}  // namespace dyad::inline DYAD_ABI
