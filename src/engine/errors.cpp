#include "engine/errors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ops/definitions/comparison.h>

#include "engine/op_lookup.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail {
namespace {

const char* unsupported_kind(int64_t flags) {
  if ((flags & kSparseBit) != 0) return "sparse";
  if ((flags & kCompressedBit) != 0) return "compressed";
  if ((flags & kRaggedBit) != 0) return "ragged";
  if ((flags & kComplexBit) != 0) return "complex";
  return (flags & kQuantizedBit) != 0 ? "quantized" : "string";
}

std::string describe_mismatch(const Fault& fault, std::string_view name, const ShapeRef* operand,
                              const ShapeRef* z) {
  if (fault.found == 0) return fmt::format("{} is empty, but z has {} elements", name, fault.wanted);
  if (operand == nullptr) {
    return fmt::format("{} ({} elements) neither broadcasts to z's shape nor has its {} elements", name,
                       fault.found, fault.wanted);
  }
  return fmt::format("{} has shape {}, which neither broadcasts to z's shape {} nor has its {} elements",
                     name, shape_text(extents_of(*operand)), shape_text(extents_of(*z)), fault.wanted);
}

}  // namespace

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe(const Fault& fault, std::string_view name, const ShapeRef* operand, const ShapeRef* z) {
  const auto type = [](int64_t value) { return name_of(static_cast<DType>(value)); };
  switch (fault.cause) {
    case Cause::None: break;
    case Cause::NullShapeInfo: return fmt::format("{}'s shape info is null", name);
    case Cause::BadRank: return fmt::format("{} has rank {}; a rank is 0 to {}", name, fault.found, kMaxRank);
    case Cause::NegativeExtent:
      return fmt::format("{} has the negative extent {} on axis {}", name, fault.found, fault.wanted);
    case Cause::TooManyElements: return fmt::format("{} has more elements than memory can hold", name);
    case Cause::StridesTooLarge: return fmt::format("{}'s strides reach further than 2^61 bytes", name);
    case Cause::UnsupportedKind:
      return fmt::format("{} is a {} array, which is not supported", name, unsupported_kind(fault.found));
    case Cause::UnknownType:
      return fmt::format("{}'s shape info names no known type (its word of flags is {:#x})", name,
                         fault.found);
    case Cause::TypeConflict:
      return fmt::format("{}'s shape info says {}, but the template argument is {}", name, type(fault.found),
                         type(fault.wanted));
    case Cause::NotAnInteger:
      return fmt::format("{} is {}, but an int op takes integers", name, type(fault.found));
    case Cause::WrongResultType:
      return fmt::format("z is {}, but must be {}", type(fault.found), type(fault.wanted));
    case Cause::MissingExtras:
      return fmt::format("needs {}, but got {}", counted(fault.wanted, "extra parameter"), fault.found);
    case Cause::UnknownMode:
      return fmt::format("the last extra parameter is {}, but a mode is a whole number from 0 to {}",
                         ieee::bit_cast<double>(fault.found), ops::kConditionCount - 1);
    case Cause::ShapeMismatch: return describe_mismatch(fault, name, operand, z);
    case Cause::ZeroStride:
      return fmt::format("{} has a zero stride on axis {}, so its elements would overwrite each other", name,
                         fault.found);
    case Cause::BadAxisCount:
      return fmt::format("dimension must list from 0 to {} axes of {}, but has {}", fault.wanted, name,
                         fault.found);
    case Cause::NullAxes: return "dimension is null, and so are the TAD buffers";
    case Cause::AxisOutOfRange:
      return fmt::format("dimension has axis {}, but {} has rank {}", fault.found, name, fault.wanted);
    case Cause::RepeatedAxis: return fmt::format("dimension has axis {} twice", fault.found);
    case Cause::BadTadShape:
      return fmt::format("the shape info of {}'s TADs is not valid, or their length does not divide its own",
                         name);
    case Cause::TadOutOfBounds: return "a TAD's offset puts it outside its array";
    case Cause::TadsDiffer:
      return fmt::format("{} and z differ in the number or the length of their TADs", name);
    case Cause::WrongTadLength:
      return fmt::format("{} has {} elements, but a TAD has {}", name, fault.found, fault.wanted);
    case Cause::WrongScalarCount:
      return fmt::format("there are {} scalars for {} TADs", fault.found, fault.wanted);
    case Cause::NullData: return fmt::format("{}'s data pointer is null", name);
    case Cause::Misaligned:
      return fmt::format("{}'s data pointer is not aligned to its {}-byte elements", name, fault.wanted);
    case Cause::Overlap:
      return fmt::format("{} overlaps z without being identical to it, which needs shape infos on the host",
                         name);
  }
  return {};
}

void refuse(const std::string& reason) { throw Error(DYAD_BAD_ARGUMENT, reason); }

void refuse(OpId op, const std::string& reason) { refuse(fmt::format("{}: {}", name_of(op), reason)); }

void rethrow_with_prefix(const char* part, int64_t index, const Error& error) {
  throw Error(error.status(), fmt::format("{} {}: {}", part, index, error.what()));
}

}  // namespace dyad::detail
