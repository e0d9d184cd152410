// Arrays of run-time type and layout, and calls on them.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/op_lookup.h"
#include "engine/shape_info_builder.h"
#include "support/values.h"

namespace dyad::test {

using Shape = std::vector<int64_t>;
using Values = std::vector<Value>;

// A copy is another view of the same storage.
struct View {
  DType type;
  Shape extents, strides;
  int64_t offset;
  std::shared_ptr<std::vector<char>> storage;

  // In C order, and filled with a byte that no test expects.
  static View dense(DType type, const Shape& extents);
  static View of(DType type, const Values& values);
  static View of(DType type, const Values& values, const Shape& extents);
  static View random(Random& random, DType type, const Shape& extents);
  // Permuted, stepped, reversed or padded at random, with other data all around it.
  static View scattered(Random& random, DType type, const Shape& extents);

  [[nodiscard]] View with(Shape new_extents, Shape new_strides, int64_t new_offset = 0) const;
  [[nodiscard]] View cloned() const;
  // A clone whose elements are those of a dense array.
  [[nodiscard]] View holding(const View& elements) const;

  [[nodiscard]] int64_t length() const;
  [[nodiscard]] char* data() const { return storage->data() + offset * size_of(type); }
  [[nodiscard]] char* element(int64_t index) const;  // counted in C order
  [[nodiscard]] Value at(int64_t index) const { return load(type, element(index)); }
  [[nodiscard]] Values values() const;
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] ShapeInfo shape_info() const { return make_shape_info(type, extents, strides.data()); }

  // A dense, flat copy of the elements that pair with those of an array of this shape.
  [[nodiscard]] View paired_with(const Shape& shape) const;
};

struct Job {
  OpId op;
  View x, y, z;
  std::vector<double> extras{};

  [[nodiscard]] const Op& entry() const { return op_of(op); }
  [[nodiscard]] const char* name() const { return name_of(op); }
  [[nodiscard]] int op_num() const { return op_num_of(op); }
  [[nodiscard]] int family() const { return static_cast<int>(entry().family); }
  [[nodiscard]] Types types() const { return {x.type, y.type, z.type}; }
  [[nodiscard]] std::string describe() const;
};

// A way to run a job. It throws if the job is refused.
using Engine = std::function<void(const Job&)>;

// Throws dyad_last_error for a status other than DYAD_OK.
void require_ok(int status);

// dyad_exec.
void run_on_cpu(const Job& job);

// Each test program defines it as dyad_exec or dyad_cuda_exec.
void run_on_tested_device(const Job& job);

// Both return a description of the first difference, or nothing.
std::string find_wrong_value(const Job& finished);
std::string find_difference(const View& got, const View& wanted);  // in their whole storage

// Extras that between them reach each of the op's branches.
std::vector<std::vector<double>> extras_to_try(const Op& row);

}  // namespace dyad::test
