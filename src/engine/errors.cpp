#include "engine/errors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ops/definitions/comparison.h>

#include <charconv>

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

// A mention is a mark, the operand's number, a mark, the name, and a mark.
constexpr char kMark = '\0';

[[noreturn]] void throw_unmarked(dyad_status status, std::string_view marked, Error::Cause cause) {
  std::string message;
  std::vector<Error::Mention> mentions;
  const auto next_piece = [&] {
    const std::string_view piece = marked.substr(0, marked.find(kMark));
    marked.remove_prefix(std::min(piece.size() + 1, marked.size()));
    return piece;
  };
  for (message = next_piece(); !marked.empty(); message += next_piece()) {
    const std::string_view number = next_piece();
    const std::string_view name = next_piece();
    mentions.push_back({-1, message.size(), name.size()});
    std::from_chars(number.begin(), number.end(), mentions.back().operand);
    message += name;
  }
  throw Error(status, message, cause, std::move(mentions));
}

}  // namespace

std::string text_of(OperandName name) {
  return name.number < 0 ? name.word : fmt::format("{} {}", name.word, name.number);
}

std::string mention(int operand, std::string_view name) {
  return fmt::format("{0}{1}{0}{2}{0}", kMark, operand, name);
}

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
      return fmt::format("{} is {}, but must be {}", name, type(fault.found), type(fault.wanted));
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

Error::Cause cause_of(const Fault& fault) {
  switch (fault.cause) {
    case Cause::UnsupportedKind:
    case Cause::UnknownType:
    case Cause::TypeConflict:
    case Cause::NotAnInteger:
    case Cause::WrongResultType: return Error::Cause::Type;
    case Cause::BadRank:
    case Cause::NegativeExtent:
    case Cause::TooManyElements:
    case Cause::StridesTooLarge:
    case Cause::ShapeMismatch: return Error::Cause::Shape;
    case Cause::UnknownMode: return Error::Cause::Value;
    case Cause::ZeroStride:
    case Cause::Overlap: return Error::Cause::Overlap;
    default: return Error::Cause::Other;
  }
}

void refuse(const std::string& reason, Error::Cause cause) {
  throw_unmarked(DYAD_BAD_ARGUMENT, reason, cause);
}

void refuse(OpId op, const std::string& reason, Error::Cause cause) {
  refuse(fmt::format("{}: {}", name_of(op), reason), cause);
}

void refuse(OpId op, const Fault& fault) {
  refuse(op, describe(fault, mention(pairwise_name(fault.operand))), cause_of(fault));
}

void refuse_overlap(const std::string& output, const std::string& other) {
  refuse(output + " overlaps " + other, Error::Cause::Overlap);
}

void rethrow_reworded(const Error& error, const std::string& prefix,
                      const std::function<std::string(int, std::string_view)>& rename) {
  const std::string_view message = error.what();
  std::string marked = prefix;
  size_t done = 0;
  for (const auto [operand, start, size] : error.mentions()) {
    marked += message.substr(done, start - done);
    marked +=
        rename ? rename(operand, message.substr(start, size)) : mention(operand, message.substr(start, size));
    done = start + size;
  }
  throw_unmarked(error.status(), marked.append(message.substr(done)), error.cause());
}

}  // namespace dyad::detail
