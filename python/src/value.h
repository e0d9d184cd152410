// The values of a fused call: numbers, arrays in memory, and steps that are not computed yet.
#pragma once

#include <dyad/any_calls.h>

#include <algorithm>

#include "axis_order.h"
#include "operand.h"
#include "pool.h"

namespace dyad::python {

// An array in memory, which stays in place for as long as this object lives.
struct Stored {
  // Throws as Operand::read does, and also if the object is no array.
  Stored(nb::handle object, nb::handle given_name, std::optional<cudaStream_t> stream,
         Operand::Wanted wanted = Operand::Wanted::Array);
  // Takes an array that the call has just made.
  explicit Stored(nb::handle allocated);

  [[nodiscard]] const View& view() const { return *operand.view(); }
  [[nodiscard]] bool is_same_view(const Stored& other) const;

  void rename(nb::handle new_name) { operand.rename(name = nb::borrow(new_name)); }

  nb::object array, name;
  Operand operand;
  Span span;
  bool is_unseen = false;       // The call allocated it, and no Python code has had it.
  bool has_lost_term = false;   // It is no longer the home of a term.
  int64_t changes_before = -1;  // If the view is a copy, it is good while Recording::changes_ equals this.
  bool is_new = false;          // The call allocated it, and no pass has written it yet.
  bool is_held = false;         // The call made it, so a pending step may be all that keeps it alive.
};

// Gives null for an object that Dyad cannot read.
Ref<Stored> try_to_read(nb::handle object, std::optional<cudaStream_t> stream);

class Shape {
 public:
  Shape() {}  // NOLINT(modernize-use-equals-default): the extents are then not zeroed first
  Shape(const Shape& other) { assign(other); }
  Shape& operator=(const Shape&) = delete;

  void assign(Extents extents);
  // Gives false if the two do not broadcast together.
  [[nodiscard]] bool broadcast_with(Extents other);

  operator Extents() const { return {extents_.data(), rank_}; }  // NOLINT: converts
  [[nodiscard]] size_t rank() const { return rank_; }
  [[nodiscard]] int64_t size() const { return size_; }
  bool operator==(const Shape& other) const { return equals(other); }
  [[nodiscard]] bool equals(Extents other) const {
    // With a predicate this is a loop, which is quicker than memcmp for a few axes.
    return std::ranges::equal(Extents(*this), other, std::equal_to<>());
  }

 private:
  size_t rank_ = 0;
  int64_t size_ = 1;
  std::array<int64_t, DYAD_MAX_RANK> extents_;
};

// Where the array for a value comes from. A step inherits it from its operands.
struct Source {
  const Library* library = nullptr;  // This is null for memory that Dyad allocates.
  Ref<Stored> like;                  // This is an array of that library, on the same device.
  bool is_gpu = false;
  int ordinal = Device::kCurrent;
  bool is_dyad_array = false;
  AxisOrder order{};

  [[nodiscard]] bool is_on_device_of(const Source& other) const;
  [[nodiscard]] Ref<Stored> allocate(DType type, Extents shape) const;
};

struct Term;

// What a value stands for never changes. A stored value means the elements that its array has now, so every
// step that reads it must be computed before the array is written.
struct Value {
  enum class Kind : uint8_t { Number, Stored, Step };

  explicit Value(const Number& plain) : kind(Kind::Number), type(plain.type), number(plain) {}
  explicit Value(Ref<Stored> array) { store_in(std::move(array)); }
  Value(Function step, DType result) : kind(Kind::Step), type(result), function(step) {}

  // The array has this value's elements, so the operands are no longer needed.
  void store_in(Ref<Stored> array);

  [[nodiscard]] bool is_step() const { return kind == Kind::Step; }
  [[nodiscard]] bool is_number() const { return kind == Kind::Number; }
  [[nodiscard]] bool is_reduction() const { return is_step() && function.reduction(); }

  Kind kind;
  DType type;
  Source source;
  Number number;
  int blank = -1;                  // This is the index of the Blank that the number came from, if any.
  DType blank_type = DType::None;  // The number has been rounded to this type.
  Ref<Stored> stored;

  Function function = OpId::CopyPws;
  DType stated_type = DType::None;  // Without it, the engine derives the type.
  std::array<Ref<Value>, 3> operands;
  std::vector<double> extras;
  Term* term = nullptr;  // This is the term that has the step as its value, if there is any.
  // The engine finds a step's shape from its operands, and that is `shape`. It is false for zeros_like(x),
  // whose only operand is the number, and for steps that get their shape from such a value.
  bool has_evident_shape = true;
  bool was_computed = false;  // A pass has computed the step, and has not stored it.

  // A walk over values notes here that it has been, and what it found.
  uint64_t walk = 0;
  int finding = 0;

  Shape shape;
};

using ValuePtr = Ref<Value>;

// Gives a number that no earlier walk has had.
uint64_t start_walk();
// Gives the step that converts the value.
ValuePtr converted(const ValuePtr& value, DType type);

}  // namespace dyad::python
