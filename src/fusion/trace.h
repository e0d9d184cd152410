// A straight list of operations on lanes, from which each device's emitter writes code.
#pragma once

#include <ops/dtype.h>

#include <array>
#include <map>
#include <vector>

namespace dyad::detail {

// A lane holds one of these types. A narrower integer, a bfloat16's bits and a stored bool are extended to an
// Int32.
//   Float32, Float64, Int32, UInt32, Int64, UInt64
//   Float16    Its bits can only be loaded, stored, selected and converted to or from Float32.
//   Bool       It is the mask that a comparison gives.
constexpr DType lane_type(DType stored) {
  return size_of(stored) < 4 && stored != DType::Float16 ? DType::Int32 : stored;
}

// Each does what the word of its name does in ops/lanes/vocabulary.h.
enum class Code : uint8_t {
  Constant,  // `detail` has its bits.
  Load,      // It reads place number `detail`, and `type` is the one in memory.
  Store,     // It writes a in the same way.
  Add,
  Subtract,
  Multiply,
  Divide,  // An integer divisor is neither 0 nor -1.
  Fma,
  Sqrt,
  Abs,
  Floor,
  Trunc,
  Min,
  Max,
  InverseOfOrdinary,
  And,
  Or,
  Xor,  // These take masks too.
  Not,  // This takes only a mask.
  ShiftLeft,
  ShiftRight,
  Equal,
  Less,
  LessOrEqual,
  Unordered,
  Select,   // It gives a where the mask c is set, and otherwise b.
  Convert,  // A float that becomes an integer is in range.
  Lookup,   // `detail` is the address of a table of 32 results, and a is below 32.
  Pairs,    // It adds the neighbouring lanes of a and of b. Only the x86 emitter makes and knows it.
  Call,  // It runs a whole op, compiled ahead of time. `detail` is the bytecode's value for that instruction.
};

struct TraceNode {
  Code code;
  DType type, result;  // The operands are read as the first, whatever type of that size they were made with.
  std::array<int, 3> operand{-1, -1, -1};  // These are earlier nodes: a, b and c.
  uint64_t detail = 0;

  auto operator<=>(const TraceNode&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct Trace {
  std::vector<TraceNode> nodes;
  std::vector<int> places;  // This has the bytecode's value for each place that is loaded or stored.
  // Only the usual path of each op is traced. Its results are right in the lanes where this mask is set, and
  // in all lanes if there is none.
  int guard = -1;
  bool is_never_right = false;  // Some op has no usual path.
};

// Makes each distinct node once.
class TraceBuilder {
 public:
  int add(TraceNode node);
  int constant(DType type, uint64_t bits) { return add({Code::Constant, type, type, {-1, -1, -1}, bits}); }
  int load(int value, DType stored) {
    return add({Code::Load, stored, lane_type(stored), {-1, -1, -1}, place_of(value)});
  }
  void store(int node, int value, DType stored) {
    add({Code::Store, stored, stored, {node, -1, -1}, place_of(value)});
  }
  // Gives an Int32 that holds the node's low bits, extended as this narrow integer type would be.
  int wrapped(int node, DType type);

  void require(int mask);
  void give_up() { trace_.is_never_right = true; }
  [[nodiscard]] bool has_guard() const { return trace_.guard >= 0 || trace_.is_never_right; }

  // Leaves out the nodes that neither a store nor the guard needs.
  Trace finish() &&;

 private:
  uint64_t place_of(int value);
  [[nodiscard]] int simpler_than(const TraceNode& node);

  Trace trace_;
  std::map<TraceNode, int> known_;
};

}  // namespace dyad::detail
