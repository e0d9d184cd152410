// Checks an operand of NativeOps against the buffer or array that holds it.
#pragma once

#include <dyad/layout.h>
#include <fmt/format.h>
#include <loops/plan/shape_info.h>

#include "jni_support.h"
#include "staged_op.h"

namespace dyad::jvm {

// One operand, in the words that dyad.Region writes.
class Region {
 public:
  enum Word { kSize, kCarrier, kOrigin, kLimit, kShapeInfo };

  Region(const int64_t* words, const char* name) : words_(words), name_(name) {
    const int64_t given = words[kSize] - kShapeInfo;
    const int needed = given == 0 ? 1 : detail::words_read(words[kShapeInfo]);
    if (given < needed)
      refuse(fmt::format("{}'s shape info has {} words, but needs {}", name_, given, needed));
  }

  [[nodiscard]] const int64_t* end() const { return words_ + words_[kSize]; }
  [[nodiscard]] const int64_t* shape_info() const { return words_ + kShapeInfo; }
  [[nodiscard]] int64_t origin() const { return words_[kOrigin]; }

  // Gives the address of the first element in a direct buffer, once the region has passed the checks.
  [[nodiscard]] void* first_in(JNIEnv* env, jobject buffer) const {
    auto* base = static_cast<char*>(env->GetDirectBufferAddress(buffer));
    return base == nullptr ? nullptr : base + origin_bytes();
  }

  void check() const {
    const Layout array = read_layout(shape_info(), name_);
    if (!can_hold(array.type)) {
      refuse(fmt::format("{}'s shape info says {}, but its data holds {}", name_, name_of(array.type),
                         name_of(carrier())));
    }
    const int64_t limit = words_[kLimit];
    if (origin() < 0 || origin() > limit)
      refuse(fmt::format("{}'s offset {} is outside its {} elements", name_, origin(), limit));
    const int64_t low = origin_bytes() + array.low;
    const int64_t high = origin_bytes() + array.high;
    if (low < 0 || high > limit * unit()) {
      refuse(fmt::format("{}'s shape and strides reach bytes {} to {}, but its data has {}", name_, low,
                         high - 1, limit * unit()));
    }
  }

  [[nodiscard]] HeapOperand check_in(JNIEnv* env, jobject values) const {
    check();
    return {{env, values, carrier()}, origin(), shape_info()};
  }

 private:
  // The type of the Java elements, or None for a ByteBuffer.
  [[nodiscard]] DType carrier() const { return static_cast<DType>(words_[kCarrier]); }
  [[nodiscard]] int64_t unit() const { return carrier() == DType::None ? 1 : size_of(carrier()); }
  [[nodiscard]] int64_t origin_bytes() const { return origin() * unit(); }

  // Java's integers also carry the types that it lacks.
  [[nodiscard]] bool can_hold(DType type) const {
    if (carrier() == DType::None || carrier() == type) return true;
    return is_integer(carrier()) && size_of(type) == unit() && (!is_float(type) || size_of(type) == 2);
  }

  const int64_t* words_;
  const char* name_;
};

static_assert(detail::kMaxShapeInfoWords == 68, "dyad.Region has this number too");

// A call's own copy of the three, so that no other thread can change them after the checks.
class Regions {
  int64_t words_[3 * (Region::kShapeInfo + detail::kMaxShapeInfoWords)];

  const int64_t* copy(JNIEnv* env, jlongArray words) {
    env->GetLongArrayRegion(words, 0, env->GetArrayLength(words), words_);
    return words_;
  }

 public:
  Regions(JNIEnv* env, jlongArray words) : x(copy(env, words), "x"), y(x.end(), "y"), z(y.end(), "z") {}
  Regions(const Regions&) = delete;
  Regions& operator=(const Regions&) = delete;

  void check() const {
    x.check();
    y.check();
    z.check();
  }

  const Region x, y, z;
};

}  // namespace dyad::jvm
