#pragma once

#include <dyad/detail/access.h>
#include <dyad/float16.h>

#include <iosfwd>
#include <ranges>

namespace dyad::inline DYAD_ABI {

// Extents or strides, counted in elements.
using Shape = std::vector<int64_t>;

template <class T>
class Array;

// An array in memory that someone else owns, or in an Array's, which it keeps alive. T is one of Dyad's
// thirteen types, and may be const.
template <class T>
class View {
  static constexpr DType kType = kDType<std::remove_const_t<T>>;
  static_assert(kType != DType::None,
                "Dyad's element types are bool, the integers, float16, bfloat16, float and double");

  template <class Range>
  static constexpr bool kLends = std::ranges::contiguous_range<Range> && std::ranges::borrowed_range<Range> &&
                                 std::is_constructible_v<std::span<T>, Range>;

 public:
  using value_type = std::remove_const_t<T>;

  // Contiguous, in C order.
  template <std::convertible_to<T*> Pointer>  // so that a C array takes the checked form below
    requires(!kLends<Pointer>)
  View(Pointer&& data, const Shape& shape, Device device = Device::cpu())
      : any_(AnyArray::view(static_cast<T*>(data), kType, shape, device)) {}

  View(T* data, const Shape& shape, const Shape& strides, Device device = Device::cpu())
      : any_(AnyArray::view(data, kType, shape, strides, device)) {}

  // All of a span, a vector or the like.
  template <class Range>
    requires kLends<Range>
  // NOLINTNEXTLINE: converts like a span, and no View is a range
  View(Range&& elements, Device device = Device::cpu())
      : View(std::ranges::data(elements), {std::ranges::ssize(elements)}, device) {}

  template <class Range>
    requires kLends<Range>
  View(Range&& elements, const Shape& shape, Device device = Device::cpu())
      : View(std::ranges::data(elements), shape, device) {
    detail::require_size(any_, std::ranges::size(elements));
  }

  template <class U>
    requires std::is_same_v<const U, T>
  View(const View<U>& other)  // NOLINT: adds const
      : any_(other.any()) {}

  // The array must hold T.
  static View from_any(const AnyArray& array) {
    detail::require_type(array, kType, "the array");
    return View(array);
  }

  // There is no move, which would leave a view of elements that may be freed.
  View(const View&) = default;

  // Assigning a view to a named view makes it show the other's elements, as with a std::span.
  View& operator=(const View&) & = default;
  template <class U>
  View& operator=(const Array<U>&) & = delete;  // It would write nothing: call view.assign(array).

  // Assigning to a temporary view, as in `a.select(0, 1) = b`, writes the elements.
  template <class Source>
  View& operator=(const Source& source) && {
    assign(source);
    return *this;
  }

  // Writes an array or a number to these elements. It is converted, broadcast and moved between devices as
  // needed.
  template <class Source>
  void assign(const Source& source) const {
    static_assert(!std::is_const_v<T>, "this is a view of const elements");
    if constexpr (detail::NumberLike<Source>) {
      any_.assign(source);
    } else {
      any_.assign(source.any());
    }
  }

  // The shape info is on the host, and is copied. Word is int64_t or sd::LongType.
  template <class Word>
    requires(std::is_integral_v<Word> && sizeof(Word) == 8)
  static View from_shape_info(T* data, const Word* shape_info, Device device = Device::cpu()) {
    return View(AnyArray::from_shape_info(data, kType, reinterpret_cast<const int64_t*>(shape_info), device));
  }

  // Takes a DLTensor of T, so this header needs none of DLPack's. The stream is for a tensor on a GPU.
  template <class DLTensor>
  static View from_dlpack(const DLTensor& tensor, cudaStream_t stream = nullptr) {
    const AnyArray array = AnyArray::from_dlpack(tensor, stream);
    detail::require_type(array, kType, "the DLPack tensor");
    return View(array);
  }

  [[nodiscard]] const AnyArray& any() const { return any_; }
  [[nodiscard]] T* data() const { return static_cast<T*>(any_.data()); }
  [[nodiscard]] Shape shape() const { return {any_.shape().begin(), any_.shape().end()}; }
  [[nodiscard]] Shape strides() const { return {any_.strides().begin(), any_.strides().end()}; }
  [[nodiscard]] int64_t size() const { return any_.size(); }
  [[nodiscard]] Device device() const { return any_.device(); }
  // For the C and legacy interfaces. It lives as long as this object.
  [[nodiscard]] const int64_t* shape_info() const { return any_.shape_info(); }

  // An element on the host. The index is checked.
  T& at(const Shape& index) const { return *static_cast<T*>(any_.element(index)); }

  // These are views of the same elements. AnyArray describes them.
  [[nodiscard]] View slice(int axis, int64_t start, int64_t stop, int64_t step = 1) const {
    return View(any_.slice(axis, start, stop, step));
  }
  [[nodiscard]] View select(int axis, int64_t index) const { return View(any_.select(axis, index)); }
  [[nodiscard]] View permute(const std::vector<int>& axes) const { return View(any_.permute(axes)); }
  [[nodiscard]] View transposed() const { return View(any_.transposed()); }
  [[nodiscard]] View reshape(const Shape& shape) const { return View(any_.reshape(shape)); }

  // Gives a contiguous copy on that device.
  [[nodiscard]] Array<value_type> to(Device device) const {
    return Array<value_type>::copy_of(*this, device);
  }

  // The elements in C order, from either device.
  [[nodiscard]] std::vector<value_type> to_vector() const {
    const AnyArray copy = any_.copy(kType, Device::cpu());
    const auto* first = static_cast<const value_type*>(copy.data());
    return std::vector<value_type>(first, first + size());
  }

  // In nested brackets; only the corners if there are over 1000 elements.
  [[nodiscard]] std::string to_string() const { return any_.to_string(); }

 protected:
  explicit View(const AnyArray& any) : any_(any) {}

 private:
  AnyArray any_;
};

template <class Traits, class T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const View<T>& view) {
  return stream << view.to_string();
}

template <class Pointer>
  requires std::is_pointer_v<std::remove_cvref_t<Pointer>>
View(Pointer&&, const Shape&, Device = Device::cpu())
    -> View<std::remove_pointer_t<std::remove_cvref_t<Pointer>>>;
template <std::ranges::contiguous_range Range>
View(Range&&, Device = Device::cpu()) -> View<std::remove_reference_t<std::ranges::range_reference_t<Range>>>;
template <std::ranges::contiguous_range Range>
View(Range&&, const Shape&, Device = Device::cpu())
    -> View<std::remove_reference_t<std::ranges::range_reference_t<Range>>>;

}  // namespace dyad::inline DYAD_ABI
