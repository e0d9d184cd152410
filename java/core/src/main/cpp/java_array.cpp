#include "java_array.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace dyad::jvm {
namespace {

// The JVM cannot reach a safepoint during a copy, so a long one goes in pieces.
constexpr int64_t kPieceBytes = 1 << 20;

// Calls use(get, set) with JNI's two region functions for an array of this type.
template <class Use>
void with_region_functions(DType carrier, Use use) {
  switch (carrier) {
    case DType::Bool: return use(&JNIEnv::GetBooleanArrayRegion, &JNIEnv::SetBooleanArrayRegion);
    case DType::Int8: return use(&JNIEnv::GetByteArrayRegion, &JNIEnv::SetByteArrayRegion);
    case DType::Int16: return use(&JNIEnv::GetShortArrayRegion, &JNIEnv::SetShortArrayRegion);
    case DType::UInt16: return use(&JNIEnv::GetCharArrayRegion, &JNIEnv::SetCharArrayRegion);
    case DType::Int32: return use(&JNIEnv::GetIntArrayRegion, &JNIEnv::SetIntArrayRegion);
    case DType::Int64: return use(&JNIEnv::GetLongArrayRegion, &JNIEnv::SetLongArrayRegion);
    case DType::Float32: return use(&JNIEnv::GetFloatArrayRegion, &JNIEnv::SetFloatArrayRegion);
    default:
      assert(carrier == DType::Float64);
      return use(&JNIEnv::GetDoubleArrayRegion, &JNIEnv::SetDoubleArrayRegion);
  }
}

template <class Array, class Element, class Void>
void copy_in_pieces(JNIEnv* env, void (JNIEnv::*copy)(Array, jsize, jsize, Element*), jobject array,
                    int64_t first, int64_t count, Void* memory) {
  assert(first >= 0 && count >= 0 && first + count <= env->GetArrayLength(static_cast<Array>(array)));
  constexpr int64_t kPiece = kPieceBytes / sizeof(Element);
  for (int64_t done = 0; done < count; done += kPiece) {
    (env->*copy)(static_cast<Array>(array), static_cast<jsize>(first + done),
                 static_cast<jsize>(std::min(kPiece, count - done)), static_cast<Element*>(memory) + done);
  }
}

// The engine reads any byte but 0 as true. Java compares and combines booleans as bytes, so true must be 1.
void write_booleans(JNIEnv* env, jobject array, int64_t first, int64_t count, const uint8_t* bytes) {
  std::array<jboolean, 2048> piece;
  for (int64_t done = 0; done < count; done += std::ssize(piece)) {
    const int64_t length = std::min(std::ssize(piece), count - done);
    std::transform(bytes + done, bytes + done + length, piece.begin(),
                   [](uint8_t byte) { return byte != 0; });
    copy_in_pieces(env, &JNIEnv::SetBooleanArrayRegion, array, first + done, length, piece.data());
  }
}

}  // namespace

void JavaArray::read(int64_t first, int64_t count, void* to) const {
  with_region_functions(carrier_,
                        [&](auto get, auto /*set*/) { copy_in_pieces(env_, get, array_, first, count, to); });
}

void JavaArray::write(int64_t first, int64_t count, const void* from) const {
  if (carrier_ == DType::Bool)
    return write_booleans(env_, array_, first, count, static_cast<const uint8_t*>(from));
  with_region_functions(
      carrier_, [&](auto /*get*/, auto set) { copy_in_pieces(env_, set, array_, first, count, from); });
}

}  // namespace dyad::jvm
