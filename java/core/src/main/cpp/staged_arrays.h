// Lets a call on AnyArrays take Java's primitive arrays, by way of copies off the heap.
#pragma once

#include <dyad/any_array.h>

#include <algorithm>
#include <map>

#include "java_array.h"

namespace dyad::jvm {

// The primitive arrays among a call's operands. Each is a whole array of one axis, so two are either the same
// array or apart.
class StagedArrays {
 public:
  StagedArrays(JNIEnv* env, jobjectArray operands) : env_(env), operands_(operands) {}

  // Gives the array that stands for the operand at this index. It has elements only during `run`.
  const AnyArray& add(jsize index, DType type, bool is_output) {
    Staged& staged =
        staged_.try_emplace(index, Staged{AnyArray::view(nullptr, type, std::array<int64_t, 1>{0})})
            .first->second;
    (is_output ? staged.is_output : staged.is_input) = true;
    with_array(index, type, [&](const JavaArray& array) { staged.length = array.length(); });
    length_ = std::max(length_, staged.length);
    return staged.copy;
  }

  // Fills the copies, makes the call, and stores the outputs. If `may_cut` is set and the arrays have one
  // length, it does so for a section at a time.
  template <class Call>
  void run(bool may_cut, const Call& call) {
    const int64_t step = may_cut ? section_length() : length_;
    for (auto& [index, staged] : staged_)
      staged.copy = AnyArray::empty(staged.copy.type(), std::array{std::min(step, staged.length)});
    int64_t start = 0;
    do {
      for (auto& [index, staged] : staged_) {
        if (staged.length == length_ && length_ - start < step)
          staged.copy = staged.copy.slice(0, 0, length_ - start);
        if (staged.is_input) copy(Direction::Load, index, staged, start);
      }
      call();
      for (const auto& [index, staged] : staged_) {
        if (staged.is_output) copy(Direction::Store, index, staged, start);
      }
      start += step;
    } while (start < length_);
  }

 private:
  struct Staged {
    AnyArray copy;
    int64_t length = 0;
    bool is_input = false, is_output = false;
  };

  [[nodiscard]] int64_t section_length() const {
    constexpr int64_t kShortest = 1024;  // A shorter call would be mostly overhead.
    int64_t bytes_each = 0;
    for (const auto& [index, staged] : staged_) {
      if (staged.length != length_ && (staged.length != 1 || staged.is_output)) return length_;
      bytes_each += size_of(staged.copy.type());
    }
    return bytes_each == 0 ? length_ : std::min(length_, std::max(kShortest, kSectionBytes / bytes_each));
  }

  void copy(Direction direction, jsize index, const Staged& staged, int64_t start) const {
    with_array(index, staged.copy.type(), [&](const JavaArray& array) {
      array.copy(direction, staged.length == length_ ? start : 0, staged.copy.size(), staged.copy.data());
    });
  }

  // A call may have more arrays than JNI has room for references.
  template <class Use>
  void with_array(jsize index, DType type, const Use& use) const {
    jobject array = env_->GetObjectArrayElement(operands_, index);
    use(JavaArray(env_, array, type));
    env_->DeleteLocalRef(array);
  }

  JNIEnv* env_;
  jobjectArray operands_;
  std::map<jsize, Staged> staged_;
  int64_t length_ = 0;  // of the longest
};

}  // namespace dyad::jvm
