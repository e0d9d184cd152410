#include "support/refusals.h"

namespace dyad::test {
namespace {

constexpr int64_t kFloat = 1 << 13;
constexpr int64_t kHuge = int64_t{1} << 62;

std::vector<int64_t> matrix(int64_t rows, int64_t columns, int64_t row_stride, int64_t stride,
                            int64_t extras = kFloat) {
  return {2, rows, columns, row_stride, stride, extras, 1, 'c'};
}

RawCall with_shape(size_t operand, std::vector<int64_t> info, RawCall call = {}) {
  call.shape_info[operand] = std::move(info);
  return call;
}

RawCall with_bits(size_t operand, int64_t extras, RawCall call = {}) {
  return with_shape(operand, matrix(2, 3, 3, 1, extras), std::move(call));
}

RawCall with_pointer(size_t operand, int misalignment) {
  RawCall call;
  call.misalignment[operand] = misalignment;
  return call;
}

RawCall with_op(int family, int op_num, std::vector<double> extras = {}) {
  RawCall call;
  call.family = family;
  call.op_num = op_num;
  call.extras = std::move(extras);
  return call;
}

}  // namespace

RawCall::RawCall() { shape_info.fill(matrix(2, 3, 3, 1)); }

std::vector<Refusal> operand_refusals() {
  return {
      {"Add: y's shape info is null", with_shape(kY, {})},
      {"x has rank 33", with_shape(kX, {33})},
      {"z has rank -1", with_shape(kZ, {-1})},
      {"y has the negative extent -3 on axis 1", with_shape(kY, matrix(2, -3, 3, 1))},
      {"z has more elements than memory can hold", with_shape(kZ, matrix(kHuge, 4, 4, 1))},
      {"x's strides reach further", with_shape(kX, matrix(2, 3, kHuge, 1))},
      {"y's strides reach further", with_shape(kY, matrix(2, 3, 3, INT64_MIN))},
      {"x is a sparse array", with_bits(kX, kFloat | 2)},
      {"y is a complex array", with_bits(kY, kFloat | 1 << 9)},
      {"z is a string array", with_bits(kZ, 1 << 20)},
      {"x's shape info names no known type", with_bits(kX, kFloat | 1 << 14)},
      {"neither broadcasts to z's shape", with_shape(kY, matrix(2, 2, 2, 1))},
      {"x is empty, but z has 6 elements", with_bits(kX, kFloat | 8)},
      {"z has a zero stride on axis 0", with_shape(kZ, matrix(2, 3, 0, 1))},
      {"x's data pointer is null", with_pointer(kX, -1)},
      {"z's data pointer is null", with_pointer(kZ, -1)},
      {"y's data pointer is not aligned to its 4-byte elements", with_pointer(kY, 2)},
      {"Axpy: needs 1 extra parameter, but got 0", with_op(0, 10)},
      {"CompareAndSet: the last extra parameter is 16, but a mode is", with_op(0, 12, {0, 0, 0, 16})},
      {"the last extra parameter is 1.5", with_op(0, 13, {0, 0, 0, 1.5})},
      {"unknown opNum 44 in the transform table", with_op(0, 44)},
      {"unknown opNum -1", with_op(0, -1)},
  };
}

std::vector<Refusal> op_refusals() {
  constexpr int64_t kInt32 = 1 << 17;
  return {
      {"unknown op family 3", with_op(3, 0)},
      {"unknown opNum 7 in the int table", with_op(1, 7)},
      {"ShiftLeft: x is float32, but an int op takes integers", with_op(1, 0)},
      {"y is float32, but an int op takes integers", with_bits(kX, kInt32, with_op(1, 0))},
      {"z is float32, but must be int32", with_bits(kX, kInt32, with_bits(kY, kInt32, with_op(1, 0)))},
      {"LessThan: z is float32, but must be bool", with_op(2, 2)},
      {"z's shape info names no known type", with_bits(kZ, 0)},
      {"needs 4 extra parameters, but got 3", with_op(0, 12, {0, 0, 0})},
      {"y has shape (3, 3), which neither broadcasts to z's shape (2, 3) nor has its 6 elements",
       with_shape(kY, matrix(3, 3, 3, 1))},
  };
}

}  // namespace dyad::test
