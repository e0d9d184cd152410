// Holds one section of one operand in native memory, without gaps and in the operand's own memory order.
#pragma once

#include <memory>

#include "java_array.h"
#include "sections.h"

namespace dyad::jvm {

// Where an operand's elements are: in a Java array, or else in native memory.
struct Elements {
  const JavaArray* array;
  char* memory;
  int64_t origin;  // It is the index of the element (0, ..., 0).
  DType type;
};

class Stage {
 public:
  // `section` is the first, which no other is larger than. All that can fail happens here, so that a call
  // does not stop with a part of z written.
  Stage(const Elements& elements, Operand operand, const SharedAxes& section);

  // Moves to a section whose first element is `offset` elements from the operand's.
  void select(const SharedAxes& section, int64_t offset);

  // Copy the section from and to the Java array. An operand in native memory is used where it is.
  void load() const { copy(Direction::Load); }
  void store() const { copy(Direction::Store); }

  // The section as dyad_exec takes it.
  [[nodiscard]] char* data() const { return data_; }
  [[nodiscard]] const int64_t* shape_info() const { return shape_info_.data(); }

 private:
  enum class Direction { Load, Store };

  struct Axis {
    jint extent, stride;
  };

  // What dyad.Strided needs to copy this operand.
  struct JavaLoop {
    jclass owner = nullptr;
    jmethodID method = nullptr;
    jobject buffer = nullptr;
    jintArray axes = nullptr;
  };

  void arrange(const SharedAxes& section);
  void prepare_java_loop();
  void copy(Direction direction) const;
  char* copy_runs(Direction direction, size_t rank, int64_t first, char* dense) const;
  void copy_with_java_loop(Direction direction) const;

  Elements elements_;
  Operand operand_;
  std::unique_ptr<char[]> buffer_;
  JavaLoop java_loop_;

  // The section's elements in the Java array are runs of `run_` neighbours along `axes_`, from `lowest_` up.
  int64_t lowest_ = 0;
  int64_t run_ = 1;
  size_t rank_ = 0;
  std::array<Axis, kMostAxes> axes_;
  int64_t length_ = 1;
  int64_t first_in_buffer_ = 0;
  int64_t lowest_from_first_ = 0;

  char* data_ = nullptr;
  std::array<int64_t, 2 * kMostAxes + 4> shape_info_;
};

}  // namespace dyad::jvm
