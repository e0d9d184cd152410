#include "java_array.h"

#include <algorithm>
#include <cassert>

#include "jni_support.h"

namespace dyad::jvm {
namespace {

// The JVM cannot reach a safepoint during a copy, so a long copy goes in pieces.
constexpr int64_t kPieceBytes = 1 << 20;

// A JNI call for each run is the quicker way if the runs are this long, or this few.
constexpr int64_t kLongRun = 16;
constexpr int64_t kFewRuns = 40;
constexpr jsize kPackedLength = 4096;

// Calls use(make, get, set) with JNI's functions for an array of this type.
template <class Use>
auto with_functions_of(DType carrier, Use use) {
#define DYAD_USE(Type) \
  use(&JNIEnv::New##Type##Array, &JNIEnv::Get##Type##ArrayRegion, &JNIEnv::Set##Type##ArrayRegion)
  switch (carrier) {
    case DType::Bool: return DYAD_USE(Boolean);
    case DType::Int8: return DYAD_USE(Byte);
    case DType::Int16: return DYAD_USE(Short);
    case DType::UInt16: return DYAD_USE(Char);
    case DType::Int32: return DYAD_USE(Int);
    case DType::Int64: return DYAD_USE(Long);
    case DType::Float32: return DYAD_USE(Float);
    default: assert(carrier == DType::Float64); return DYAD_USE(Double);
  }
#undef DYAD_USE
}

template <class Array, class Element>
void copy_in_pieces(JNIEnv* env, void (JNIEnv::*copy)(Array, jsize, jsize, Element*), jobject array,
                    int64_t first, int64_t count, void* memory) {
  assert(first >= 0 && count >= 0 && first + count <= env->GetArrayLength(static_cast<Array>(array)));
  constexpr int64_t kPiece = kPieceBytes / sizeof(Element);
  for (int64_t done = 0; done < count; done += kPiece) {
    (env->*copy)(static_cast<Array>(array), static_cast<jsize>(first + done),
                 static_cast<jsize>(std::min(kPiece, count - done)), static_cast<Element*>(memory) + done);
  }
}

// The engine reads any byte but 0 as true. Java compares and combines booleans as bytes, so true must be 1.
void store_booleans(JNIEnv* env, jobject array, int64_t first, int64_t count, const uint8_t* bytes) {
  std::array<jboolean, 2048> piece;
  for (int64_t done = 0; done < count; done += std::ssize(piece)) {
    const int64_t length = std::min(std::ssize(piece), count - done);
    std::transform(bytes + done, bytes + done + length, piece.begin(),
                   [](uint8_t byte) { return byte != 0; });
    copy_in_pieces(env, &JNIEnv::SetBooleanArrayRegion, array, first + done, length, piece.data());
  }
}

}  // namespace

void JavaArray::copy(Direction direction, int64_t first, int64_t count, void* memory) const {
  with_functions_of(carrier_, [&](auto /*make*/, auto get, auto set) {
    if (direction == Direction::Load) return copy_in_pieces(env_, get, array_, first, count, memory);
    if (carrier_ == DType::Bool)
      return store_booleans(env_, array_, first, count, static_cast<uint8_t*>(memory));
    copy_in_pieces(env_, set, array_, first, count, memory);
  });
}

char* JavaArray::copy_runs(Direction direction, int64_t first, int64_t run,
                           std::span<const detail::Axis> axes, char* memory) {
  const int64_t run_bytes = run * size_of(carrier_);
  if (axes.empty()) {
    copy(direction, first, run, memory);
    return memory + run_bytes;
  }
  const auto [extent, stride] = axes.back();
  if (axes.size() == 1 && run < kLongRun && extent > kFewRuns) {
    for (int64_t done = 0, most = kPackedLength / run; done < extent; done += most)
      copy_short_runs(direction, first + done * stride, run, {std::min(most, extent - done), stride},
                      memory + done * run_bytes);
    return memory + extent * run_bytes;
  }
  for (int64_t i = 0; i < extent; ++i)
    memory = copy_runs(direction, first + i * stride, run, axes.first(axes.size() - 1), memory);
  return memory;
}

void JavaArray::copy_short_runs(Direction direction, int64_t first, int64_t run, detail::Axis axis,
                                char* memory) {
  if (packed_ == nullptr) {
    region_class_ = find_own_class(env_, "Region");
    copy_method_ = require_made(
        env_->GetStaticMethodID(region_class_, "copy", "(Ljava/lang/Object;IILjava/lang/Object;III)V"));
    packed_ = with_functions_of(carrier_, [&](auto make, auto /*get*/, auto /*set*/) -> jobject {
      return require_made((env_->*make)(kPackedLength));
    });
  }
  const JavaArray packed(env_, packed_, carrier_);
  if (direction == Direction::Store) packed.copy(direction, 0, run * axis.extent, memory);
  const auto copy_in_java = [&](jobject from, int64_t i, int64_t i_step, jobject to, int64_t j,
                                int64_t j_step) {
    env_->CallStaticVoidMethod(region_class_, copy_method_, from, static_cast<jint>(i),
                               static_cast<jint>(i_step), to, static_cast<jint>(j), static_cast<jint>(j_step),
                               static_cast<jint>(axis.extent));
    if (env_->ExceptionCheck()) throw JavaExceptionIsPending{};
  };
  for (int64_t i = 0; i < run; ++i) {
    if (direction == Direction::Load) copy_in_java(array_, first + i, axis.stride, packed_, i, run);
    if (direction == Direction::Store) copy_in_java(packed_, i, run, array_, first + i, axis.stride);
  }
  if (direction == Direction::Load) packed.copy(direction, 0, run * axis.extent, memory);
}

}  // namespace dyad::jvm
