// Copies arrays between types, layouts, devices and the Java heap.
#pragma once

#include "core/print.h"
#include "java_array.h"
#include "operations.h"

namespace dyad::jvm {

inline void assign(const NativeArray& to, const Input& from) {
  apply(detail::row_of(detail::OpId::CopyPws), from, from, &to);
}

inline OwnedArray zeros(DType type, std::span<const int64_t> extents, const Place& place) {
  auto array = std::make_unique<NativeArray>(checked_shape_info(type, extents), place);
  assign(*array, {.number = detail::Number::of(false)});
  return array;
}

inline OwnedArray copy_to(const NativeArray& from, DType type, const Place& place);

// Returns use(array), where the array has these elements in C order, in this type and place.
template <class Use>
auto with_dense(const NativeArray& from, DType type, const Place& place, Use use) {
  if (from.is_in_c_order() && from.type() == type && from.place() == place) return use(from);
  return use(*copy_to(from, type, place));
}

// A new array in C order.
inline OwnedArray copy_to(const NativeArray& from, DType type, const Place& place) {
  const Stream* source = from.stream();
  // Going through the host needs no peer access.
  if (source != nullptr && place != nullptr && source->device() != place->device())
    return copy_to(*copy_to(from, type, nullptr), type, place);

  auto to = std::make_unique<NativeArray>(checked_shape_info(type, from.extents()), place);
  if ((source == nullptr) == (place == nullptr)) {
    assign(*to, {&from});
  } else {
    const Stream& stream = source != nullptr ? *source : *place;
    with_dense(from, type, from.place(), [&](const NativeArray& dense) {
      const DeviceScope scope(stream.device());
      detail::gpu_copy(to->data(), dense.data(), dense.bytes(), stream.get());
    });
  }
  return to;
}

inline OwnedArray copy_from_java(JNIEnv* env, jobject values, DType type, std::span<const int64_t> extents) {
  const size_t wanted = bytes_for(type, extents) / size_of(type);
  const auto given = static_cast<size_t>(env->GetArrayLength(static_cast<jarray>(values)));
  if (given != wanted) {
    detail::refuse(fmt::format("the shape {} has {} elements, but the data has {}",
                               detail::format_shape(extents), wanted, given));
  }
  auto array = std::make_unique<NativeArray>(make_shape_info(type, extents), nullptr);
  JavaArray(env, values, type).read(0, array->length(), array->data());
  return array;
}

// `values` has this type and the array's length.
inline void copy_to_java(JNIEnv* env, const NativeArray& array, DType type, jobject values) {
  with_dense(array, type, nullptr, [&](const NativeArray& dense) {
    JavaArray(env, values, type).write(0, dense.length(), dense.data());
  });
}

}  // namespace dyad::jvm
