#include "stage.h"

#include <cassert>
#include <cstdlib>
#include <numeric>

#include "jni_support.h"

namespace dyad::jvm {
namespace {

// A JNI call for a run costs about as much as a Java loop over this many elements.
constexpr int64_t kShortestRun = 32;
// Setting up the Java loop costs about as much as the JNI calls for this many runs.
constexpr int64_t kFewRuns = 40;

}  // namespace

// NOLINTNEXTLINE(*-member-init): `arrange` fills in as much of the arrays as is used
Stage::Stage(const Elements& elements, Operand operand, const SharedAxes& section)
    : elements_(elements), operand_(operand) {
  arrange(section);
  if (elements_.array == nullptr) return;
  buffer_ = std::make_unique_for_overwrite<char[]>(length_ * size_of(elements_.type));
  if (run_ < kShortestRun && length_ > kFewRuns * run_) prepare_java_loop();
}

void Stage::select(const SharedAxes& section, int64_t offset) {
  const auto is_arranged = [&] {
    return std::ranges::equal(section, std::span(shape_info_).subspan(1, section.size()), {},
                              &SharedAxis::section_extent);
  };
  if (!is_arranged()) arrange(section);
  const int64_t first = elements_.origin + offset;
  lowest_ = first + lowest_from_first_;
  data_ = elements_.array == nullptr ? elements_.memory + first * size_of(elements_.type)
                                     : buffer_.get() + first_in_buffer_ * size_of(elements_.type);
}

// Lays the section out in the buffer. The elements keep the order that they have in the Java array, so that
// they are copied in runs, and the engine does any transposing or reversing.
void Stage::arrange(const SharedAxes& section) {
  const size_t rank = section.size();
  assert(rank <= kMostAxes);
  int64_t* extents = &shape_info_[1];
  int64_t* strides = extents + rank;
  for (size_t i = 0; i < rank; ++i) {
    extents[i] = section[i].section_extent;
    strides[i] = section[i].stride[operand_];
  }
  shape_info_[0] = static_cast<int64_t>(rank);
  std::ranges::copy(std::array<int64_t, 3>{detail::shape_info_bits(elements_.type), 0, 'c'}, strides + rank);
  if (elements_.array == nullptr) return;

  std::array<uint8_t, kMostAxes> indices{};
  const std::span fastest_first = std::span(indices).first(rank);
  std::iota(fastest_first.begin(), fastest_first.end(), 0);
  std::ranges::sort(fastest_first, {}, [&](size_t i) { return std::abs(strides[i]); });
  run_ = length_ = 1;
  rank_ = 0;
  first_in_buffer_ = lowest_from_first_ = 0;
  for (const size_t i : fastest_first) {
    if (extents[i] == 1 || strides[i] == 0) continue;
    const int64_t step = std::abs(strides[i]);
    if (rank_ == 0 && step == run_) {
      run_ *= extents[i];
    } else {
      axes_[rank_++] = {static_cast<jint>(extents[i]), static_cast<jint>(step)};
    }
    const bool is_reversed = strides[i] < 0;
    if (is_reversed) {
      lowest_from_first_ -= (extents[i] - 1) * step;
      first_in_buffer_ += (extents[i] - 1) * length_;
    }
    strides[i] = is_reversed ? -length_ : length_;
    length_ *= extents[i];
  }
}

void Stage::prepare_java_loop() {
  JNIEnv* env = elements_.array->env();
  java_loop_.owner = find_own_class(env, "Strided");
  java_loop_.method = require_made(
      env->GetStaticMethodID(java_loop_.owner, "copy", "(Ljava/lang/Object;I[IILjava/nio/ByteBuffer;Z)V"));
  java_loop_.buffer =
      require_made(env->NewDirectByteBuffer(buffer_.get(), length_ * size_of(elements_.type)));
  java_loop_.axes = require_made(env->NewIntArray(2 * (kMostAxes + 1)));
}

void Stage::copy(Direction direction) const {
  if (elements_.array == nullptr) return;
  if (java_loop_.method != nullptr) return copy_with_java_loop(direction);
  copy_runs(direction, rank_, lowest_, buffer_.get());
}

// Returns the end of what it copied.
char* Stage::copy_runs(Direction direction, size_t rank, int64_t first, char* dense) const {
  if (rank == 0) {
    if (direction == Direction::Load) {
      elements_.array->read(first, run_, dense);
    } else {
      elements_.array->write(first, run_, dense);
    }
    return dense + run_ * size_of(elements_.type);
  }
  const Axis axis = axes_[rank - 1];
  for (int64_t i = 0; i < axis.extent; ++i)
    dense = copy_runs(direction, rank - 1, first + i * axis.stride, dense);
  return dense;
}

void Stage::copy_with_java_loop(Direction direction) const {
  std::array<jint, 2 * (kMostAxes + 1)> words{};
  jint count = 0;
  const auto append = [&](Axis axis) {
    words[count++] = axis.extent;
    words[count++] = axis.stride;
  };
  if (run_ > 1 || rank_ == 0) append({static_cast<jint>(run_), 1});
  std::ranges::for_each(std::span(axes_).first(rank_), append);

  JNIEnv* env = elements_.array->env();
  env->SetIntArrayRegion(java_loop_.axes, 0, count, words.data());
  env->CallStaticVoidMethod(java_loop_.owner, java_loop_.method, elements_.array->object(),
                            static_cast<jint>(lowest_), java_loop_.axes, count / 2, java_loop_.buffer,
                            static_cast<jboolean>(direction == Direction::Store));
  if (env->ExceptionCheck()) throw JavaExceptionIsPending{};
}

}  // namespace dyad::jvm
