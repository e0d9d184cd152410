// Copies runs of elements to and from a primitive Java array. Nothing pins the array, because a collector
// that finds a pinned one may stall other threads or throw them an OutOfMemoryError.
#pragma once

#include <jni.h>
#include <ops/dtype.h>

namespace dyad::jvm {

// It is valid for the length of one native call.
class JavaArray {
 public:
  // `carrier` is the type of the Java elements. It is UInt16 for a char[].
  JavaArray(JNIEnv* env, jobject array, DType carrier) : env_(env), array_(array), carrier_(carrier) {}

  [[nodiscard]] JNIEnv* env() const { return env_; }
  [[nodiscard]] jobject object() const { return array_; }
  [[nodiscard]] int64_t length() const { return env_->GetArrayLength(static_cast<jarray>(array_)); }
  [[nodiscard]] bool is_same(const JavaArray& other) const {
    return env_->IsSameObject(array_, other.array_);
  }

  // The elements [first, first + count) must be in the array.
  void read(int64_t first, int64_t count, void* to) const;
  void write(int64_t first, int64_t count, const void* from) const;

 private:
  JNIEnv* env_;
  jobject array_;
  DType carrier_;
};

}  // namespace dyad::jvm
