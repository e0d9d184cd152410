// Copies elements to and from a primitive Java array. Nothing pins the array, because a collector that finds
// a pinned array may stall other threads or throw them an OutOfMemoryError.
#pragma once

#include <jni.h>
#include <loops/plan/axes.h>

#include <span>

namespace dyad::jvm {

// A long call is copied in sections of at most this many bytes, which stay in L2.
inline constexpr int64_t kSectionBytes = 384 << 10;

enum class Direction { Load, Store };  // A load reads the Java array, and a store writes it.

// It is valid for the length of one native call.
class JavaArray {
 public:
  // `carrier` is the type of the Java elements. It is UInt16 for a char[].
  JavaArray(JNIEnv* env, jobject array, DType carrier) : env_(env), array_(array), carrier_(carrier) {}

  [[nodiscard]] int64_t length() const { return env_->GetArrayLength(static_cast<jarray>(array_)); }
  [[nodiscard]] bool is_same(const JavaArray& other) const {
    return env_->IsSameObject(array_, other.array_);
  }

  // Copies the elements [first, first + count), which must be in the array.
  void copy(Direction direction, int64_t first, int64_t count, void* memory) const;
  // Copies a run of neighbours for each position along the axes, and touches nothing between the runs. The
  // axes are fastest first and count elements. `memory` has no gaps, and this returns its end.
  char* copy_runs(Direction direction, int64_t first, int64_t run, std::span<const detail::Axis> axes,
                  char* memory);

 private:
  void copy_short_runs(Direction direction, int64_t first, int64_t run, detail::Axis axis, char* memory);

  JNIEnv* env_;
  jobject array_;
  DType carrier_;

  // Short runs go through a small Java array, which a method of dyad.Region fills or empties.
  jobject packed_ = nullptr;
  jclass region_class_ = nullptr;
  jmethodID copy_method_ = nullptr;
};

}  // namespace dyad::jvm
