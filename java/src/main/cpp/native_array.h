// The native half of an NDArray: a view of some storage. Only its elements ever change.
#pragma once

#include <dyad/detail/number.h>

#include "core/shapes.h"
#include "cpu/shortcut.h"
#include "storage.h"

namespace dyad::jvm {

using detail::DType;
using detail::ShapeInfo;

class NativeArray final : public Resource {
 public:
  // With storage of its own, for a contiguous shape info.
  NativeArray(const ShapeInfo& info, Place place) : NativeArray(info) {
    storage_ = std::make_shared<const Storage>(detail::bytes_for(type(), extents()), std::move(place));
    array_.data = storage_->data();
    note_place();
  }

  // A view whose first element is `offset` elements from the parent's.
  NativeArray(const ShapeInfo& info, const NativeArray& parent, int64_t offset) : NativeArray(info) {
    storage_ = parent.storage_;
    array_.data = parent.data() + (length() == 0 ? 0 : offset * size_of(type()));
    note_place();
  }

  [[nodiscard]] char* data() const { return array_.data; }
  [[nodiscard]] const int64_t* shape_info() const { return info_.data(); }
  [[nodiscard]] dyad_input input() const { return {data(), shape_info()}; }
  [[nodiscard]] detail::Side side() const { return {type(), input()}; }
  [[nodiscard]] DType type() const { return array_.type; }
  [[nodiscard]] int64_t length() const { return array_.length; }
  [[nodiscard]] std::span<const int64_t> extents() const { return extents_of(array_); }
  [[nodiscard]] std::span<const int64_t> strides() const { return {array_.strides, extents().size()}; }
  [[nodiscard]] const Place& place() const { return storage_->place(); }
  [[nodiscard]] const Stream* stream() const { return stream_; }
  // Its length is 0 unless this is a small host array in C order.
  [[nodiscard]] detail::cpu::Contiguous row() const { return row_; }

  [[nodiscard]] size_t bytes() const { return static_cast<size_t>(length()) * size_of(type()); }
  [[nodiscard]] bool is_in_c_order() const {
    return detail::is_contiguous(info_) && detail::order_of(info_) == 'c';
  }

 private:
  explicit NativeArray(const ShapeInfo& info)
      : info_(info), array_(detail::read_array(info_.data(), DType::None, "the array")) {}

  void note_place() {
    stream_ = storage_->place().get();
    if (stream_ == nullptr) row_ = detail::cpu::as_contiguous(shape_info(), DType::None);
  }

  ShapeInfo info_;
  detail::ArrayRef array_;
  detail::cpu::Contiguous row_{};
  const Stream* stream_ = nullptr;
  std::shared_ptr<const Storage> storage_;
};

using OwnedArray = std::unique_ptr<NativeArray>;

}  // namespace dyad::jvm
