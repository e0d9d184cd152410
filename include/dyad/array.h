#pragma once

#include <dyad/view.h>

namespace dyad {

// A contiguous array that owns its elements, on the host or a GPU. Copies and views of the object share them.
// On a GPU they are allocated and freed in the order of the device's stream, which must outlive the array.
template <class T>
class Array : public View<T> {
  static_assert(!std::is_const_v<T>);

 public:
  // The elements are left unset.
  static Array empty(const Shape& shape, Device device = Device::cpu()) {
    return Array(detail::allocate_array(detail::kDType<T>, shape, device));
  }

  static Array full(const Shape& shape, T value, Device device = Device::cpu()) {
    Array array = empty(shape, device);
    detail::fill(detail::Access::any(array), &value);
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
    return Array(detail::copy_array(detail::Access::any(view), detail::kDType<T>, device));
  }
  template <class U>
  static Array copy_of(const View<U>& view) {
    return copy_of(view, view.device());
  }

  [[nodiscard]] Array to(Device device) const { return copy_of(*this, device); }

  // It shares the elements.
  [[nodiscard]] Array transposed() const { return Array(View<T>::transposed()); }

 private:
  friend detail::Access;

  explicit Array(const View<T>& view) : View<T>(view) {}
  explicit Array(detail::AnyArray array) : View<T>(array.view, std::move(array.storage)) {}
};

}  // namespace dyad
