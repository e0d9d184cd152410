// Copies arrays between types, layouts, devices and the Java heap.
#pragma once

#include "core/print.h"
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

// Calls copy(get, set) with JNI's two region functions for the Java array of this type.
template <class Copy>
void with_region_functions(DType type, Copy copy) {
  switch (type) {
    case DType::Bool: return copy(&JNIEnv::GetBooleanArrayRegion, &JNIEnv::SetBooleanArrayRegion);
    case DType::Int8: return copy(&JNIEnv::GetByteArrayRegion, &JNIEnv::SetByteArrayRegion);
    case DType::Int16: return copy(&JNIEnv::GetShortArrayRegion, &JNIEnv::SetShortArrayRegion);
    case DType::Int32: return copy(&JNIEnv::GetIntArrayRegion, &JNIEnv::SetIntArrayRegion);
    case DType::Int64: return copy(&JNIEnv::GetLongArrayRegion, &JNIEnv::SetLongArrayRegion);
    case DType::Float32: return copy(&JNIEnv::GetFloatArrayRegion, &JNIEnv::SetFloatArrayRegion);
    case DType::Float64: return copy(&JNIEnv::GetDoubleArrayRegion, &JNIEnv::SetDoubleArrayRegion);
    default: detail::refuse(fmt::format("Java has no arrays of {}", name_of(type)));
  }
}

// In pieces, since the JVM cannot reach a safepoint during one.
template <class JavaArray, class Element>
void copy_regions(JNIEnv* env, void (JNIEnv::*copy)(JavaArray, jsize, jsize, Element*), jobject values,
                  const NativeArray& dense) {
  constexpr int64_t kPiece = (1 << 20) / sizeof(Element);
  for (int64_t first = 0; first < dense.length(); first += kPiece) {
    (env->*copy)(static_cast<JavaArray>(values), static_cast<jsize>(first),
                 static_cast<jsize>(std::min(kPiece, dense.length() - first)),
                 reinterpret_cast<Element*>(dense.data()) + first);
  }
}

inline OwnedArray copy_from_java(JNIEnv* env, jobject values, DType type, std::span<const int64_t> extents) {
  const size_t wanted = bytes_for(type, extents) / size_of(type);
  const auto given = static_cast<size_t>(env->GetArrayLength(static_cast<jarray>(values)));
  if (given != wanted) {
    detail::refuse(fmt::format("the shape {} has {} elements, but the data has {}",
                               detail::format_shape(extents), wanted, given));
  }
  auto array = std::make_unique<NativeArray>(make_shape_info(type, extents), nullptr);
  with_region_functions(type, [&](auto get, auto /*set*/) { copy_regions(env, get, values, *array); });
  return array;
}

// `values` has this type and the array's length.
inline void copy_to_java(JNIEnv* env, const NativeArray& array, DType type, jobject values) {
  with_dense(array, type, nullptr, [&](const NativeArray& dense) {
    with_region_functions(type, [&](auto /*get*/, auto set) { copy_regions(env, set, values, dense); });
  });
}

}  // namespace dyad::jvm
