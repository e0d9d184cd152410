// Why a call was refused. The checks also run in GPU kernels, so they return this and never throw.
#pragma once

#include <ops/dtype.h>

namespace dyad::detail {

enum Operand : uint8_t { kX, kY, kZ };
inline constexpr int kOperandCount = 3;

enum class Cause : uint8_t {
  None,
  NullShapeInfo,
  BadRank,         // found: the rank
  NegativeExtent,  // found: the extent; wanted: its axis
  TooManyElements,
  StridesTooLarge,
  UnsupportedKind,  // found: the word of flags
  UnknownType,      // found: the word of flags
  TypeConflict,     // found, wanted: DTypes
  NotAnInteger,     // found: the DType
  WrongResultType,  // found, wanted: DTypes
  MissingExtras,    // found, wanted: counts
  UnknownMode,      // found: the bits of a double
  ShapeMismatch,    // found, wanted: lengths
  ZeroStride,       // found: the axis
  NullData,
  Misaligned,  // wanted: the element size
  Overlap,
  BadAxisCount,  // found: the count; wanted: the rank
  NullAxes,
  AxisOutOfRange,  // found: the axis; wanted: the rank
  RepeatedAxis,    // found: the axis
  BadTadShape,
  TadOutOfBounds,
  TadsDiffer,
  WrongTadLength,    // found, wanted: lengths
  WrongScalarCount,  // found, wanted: counts
};

struct Fault {
  Cause cause = Cause::None;
  uint8_t operand = 0;
  int64_t found = 0, wanted = 0;

  DYAD_INLINE explicit operator bool() const { return cause != Cause::None; }
};

template <class Found = int64_t, class Wanted = int64_t>
DYAD_INLINE Fault fault(Cause cause, int operand, Found found = {}, Wanted wanted = {}) {
  return {cause, static_cast<uint8_t>(operand), static_cast<int64_t>(found), static_cast<int64_t>(wanted)};
}

}  // namespace dyad::detail
