// The legacy templates' members, for types chosen at run time.
#pragma once

#include <loops/entry.h>

#include "support/properties.h"

namespace dyad::test {

using sd::LongType;

struct LegacyClass {
  Signature signature;
  void (*shaped)(int, const void*, const LongType*, const void*, const LongType*, void*, const LongType*,
                 void*, uint64_t, uint64_t);
  void (*strided)(int, const void*, LongType, const void*, LongType, void*, LongType, void*, LongType,
                  uint64_t, uint64_t);
  void (*cuda)(dim3&, cudaStream_t*, int, const void*, const LongType*, const void*, const LongType*, void*,
               const LongType*, void*);
};

// Every uniform signature, and mixes in which each type takes each place.
const std::vector<Signature>& legacy_signatures();
const LegacyClass& legacy_class_for(const Job& job);

// The job's extras in the class's own type. Its storage is empty if there are none.
View legacy_extras(const Job& job);

// The job, with extras that this type holds exactly.
Job with_legacy_extras(Job job);

inline const LongType* words(const ShapeInfo& info) { return reinterpret_cast<const LongType*>(info.data()); }

}  // namespace dyad::test
