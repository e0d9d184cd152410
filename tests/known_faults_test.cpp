// Small inputs modelled on public bug reports against other engines, with the right results written out. It
// is built into the tests of both devices.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "support/catch.h"
#include "support/job.h"

namespace dyad::test::known_faults {
namespace {

using enum DType;
using enum OpId;

struct Data {
  DType type;
  Shape shape;
  Values values;  // in C order, repeated to fill the shape
  bool is_fortran = false;

  [[nodiscard]] View view() const {
    View c_order = View::of(type, values, shape);
    if (!is_fortran) return c_order;
    View f_order = View::dense(type, shape).with(shape, {1, shape[0]});
    for (int64_t i = 0; i < c_order.length(); ++i) store(type, c_order.at(i), f_order.element(i));
    return f_order;
  }
};

struct Case {
  OpId op;
  Data x, y, z;
  int ulps = 0;
};

void check_once(const Case& known) {
  const View wanted = known.z.view();
  const Job job{known.op, known.x.view(), known.y.view(), View::dense(wanted.type, wanted.extents)};
  REQUIRE_NOTHROW(run_on_tested_device(job));
  for (int64_t i = 0; i < wanted.length(); ++i) {
    const Value got = job.z.at(i);
    const Value value = wanted.at(i);
    CAPTURE(i, got, value);
    const bool may_differ = known.ulps > 0 && std::isfinite(value) && value != 0;
    CHECK((may_differ ? std::abs(got - value) <= known.ulps * ulp_at(value, wanted.type)
                      : identical(got, value)));
  }
}

void check(Case known) {
  check_once(known);
  if (known.z.shape.size() != 1) return;
  // The values are repeated, so that each meets every lane of a kernel's body as well as its tail.
  for (Data* data : {&known.x, &known.y, &known.z}) {
    if (data->shape.empty()) continue;
    data->values = data->view().values();
    data->shape[0] *= 67;
  }
  check_once(known);
}

TEST_CASE("known fault: axpy by a nan that would round into the sign", "[engine]") {
  const View ones = View::of(BFloat16, {1}, {200});
  const Job scaled{Axpy, ones, ones, ones.cloned(), {std::bit_cast<double>(INT64_MAX)}};
  run_on_tested_device(scaled);
  CHECK(std::ranges::all_of(scaled.z.values(), [](Value value) { return std::isnan(value); }));
}

TEST_CASE("known fault: pow is not rdiv", "[engine]") {
  check(
      {Pow, {Float64, {4}, {3, 5, 7, 0.5}}, {Float64, {4}, {4, 3, 2, -3}}, {Float64, {4}, {81, 125, 49, 8}}});
}

TEST_CASE("known fault: lte is a comparison", "[engine]") {
  check({LessThanOrEqual,
         {Float64, {6}, {4, -7, 2.5, 9, kNan, -0.0}},
         {Float64, {6}, {4, -8, 3, 1, 1, 0}},
         {Bool, {6}, {1, 0, 1, 0, 0, 1}}});
}

TEST_CASE("known fault: rdiv scalar keeps order", "[engine]") {
  check({ReverseDivide,
         {Float64, {4}, {3, 12, -48, 0.75}},
         {Float64, {}, {6}},
         {Float64, {4}, {2, 0.5, -0.125, 8}}});
}

TEST_CASE("known fault: rsub scalar keeps order", "[engine]") {
  check({ReverseSubtract, {Int32, {4}, {3, 12, -48, 0}}, {Int32, {}, {7}}, {Int32, {4}, {4, -5, 55, 7}}});
}

TEST_CASE("known fault: neq scalar writes z", "[engine]") {
  check({NotEqualTo, {Float32, {4}, {0.25, 3, -3, kNan}}, {Float32, {}, {3}}, {Bool, {4}, {1, 0, 1, 1}}});
}

TEST_CASE("known fault: atan2 argument order", "[engine]") {
  check({Atan2,
         {Float64, {4}, {5, -5, 5, -5}},
         {Float64, {4}, {2, 2, -2, -2}},
         {Float64, {4}, {0.3805063771123649, 2.761086276477428, -0.3805063771123649, -2.761086276477428}},
         2});
}

TEST_CASE("known fault: fmod int64 exact", "[engine]") {
  check({FMod,
         {Int64, {4}, {17179869261.0L, 9007199254740993.0L, 9223372036854775807.0L, -1152921504606846981.0L}},
         {Int64, {}, {1024}},
         {Int64, {4}, {77, 1, 1023, -5}}});
}

TEST_CASE("known fault: fmod divisor below one", "[engine]") {
  check({FMod,
         {Float64, {4}, {0.8125, 0.3, 5.5, -0.9}},
         {Float64, {4}, {0.25, 0.7, 0.375, 0.4}},
         {Float64, {4}, {0.0625, 0.3, 0.25, -0.09999999999999998}}});
}

TEST_CASE("known fault: max float with int", "[engine]") {
  check({MaxPairwise,
         {Float64, {3}, {2.75, -9.5, 40.5}},
         {Int32, {3}, {6, -10, 40}},
         {Float64, {3}, {6, -9.5, 40.5}}});
}

TEST_CASE("known fault: pow one and zero rules", "[engine]") {
  check({Pow,
         {Float32, {7}, {1, kNan, -1, -1, -0.0, -kInf, 0}},
         {Float32, {7}, {kNan, 0, kInf, -kInf, -3, 3, -0.0}},
         {Float32, {7}, {1, 1, 1, 1, -kInf, -kInf, 1}}});
}

TEST_CASE("known fault: pow small whole exact", "[engine]") {
  check({Pow,
         {Float32, {7}, {3, 6, 11, -9, 10, 17, 23}},
         {Float32, {7}, {2, 2, 2, 3, 4, 2, 3}},
         {Float32, {7}, {9, 36, 121, -729, 10000, 289, 12167}}});
}

TEST_CASE("known fault: pow bf16 large exponent", "[engine]") {
  check({Pow,
         {BFloat16, {4}, {0.9921875, 1.0078125, 1.9921875, 4}},
         {BFloat16, {4}, {200, 300, -60, 70}},
         {BFloat16, {4}, {0.20800781, 10.3125, 1.0977547e-18, kInf}},
         1});
}

TEST_CASE("known fault: ldexp f16 big exponent", "[engine]") {
  check({Ldexp,
         {Float16, {4}, {0.00018310547, 5.9604645e-08, 0, 1}},
         {Int32, {4}, {22, 39, 60, 16}},
         {Float16, {4}, {768, 32768, 0, kInf}}});
}

TEST_CASE("known fault: ldexp f32 big exponent", "[engine]") {
  check({Ldexp,
         {Float32, {7}, {1e-45, 2.3665827e-30, 0, -0.0, kInf, 1, -1}},
         {Int32, {7}, {276, 200, 500, 500, -500, 2147483647, -2147483648.0L}},
         {Float32, {7}, {1.7014118e+38, 3.8029518e+30, 0, -0.0, kInf, kInf, -0.0}}});
}

TEST_CASE("known fault: ldexp f16 subnormal", "[engine]") {
  check({Ldexp,
         {Float16, {5}, {1024, 3, 5, -1, 60000}},
         {Int32, {5}, {-33, -25, -25, -25, -39}},
         {Float16, {5}, {1.1920929e-07, 1.1920929e-07, 1.1920929e-07, -0.0, 1.1920929e-07}}});
}

TEST_CASE("known fault: ldexp f64 subnormal", "[engine]") {
  check({Ldexp,
         {Float64, {4}, {1.0715086071862673e+301, 3, 1.0000000000000002, -1}},
         {Int32, {4}, {-2070, -1075, -1075, -1075}},
         {Float64, {4}, {8e-323, 1e-323, 5e-324, -0.0}}});
}

TEST_CASE("known fault: rdiv scalar f32", "[engine]") {
  check({ReverseDivide,
         {Float32, {6}, {3, 6, 12, 15, 23, 24}},
         {Float32, {}, {7}},
         {Float32, {6}, {2.3333333, 1.1666666, 0.5833333, 0.46666667, 0.3043478, 0.29166666}}});
}

TEST_CASE("known fault: rdiv scalar f16 tiny", "[engine]") {
  check({ReverseDivide,
         {Float16, {5}, {9.536743e-07, -7.1525574e-07, 0, -0.0, kInf}},
         {Float16, {}, {0.0009765625}},
         {Float16, {5}, {1024, -1365, kInf, -kInf, 0}}});
}

TEST_CASE("known fault: div f16 by wide scalar", "[engine]") {
  check({Divide,
         {Float16, {3}, {5000, -60000, 96}},
         {Float32, {}, {262144}},
         {Float16, {3}, {0.019073486, -0.22888184, 0.00036621094}}});
}

TEST_CASE("known fault: div int by scalar", "[engine]") {
  check({Divide,
         {Int64, {5}, {0, 6, -20, 21, 4611686018427387907.0L}},
         {Int64, {}, {7}},
         {Int64, {5}, {0, 0, -2, 3, 658812288346769701.0L}}});
}

TEST_CASE("known fault: floormod f32 signs", "[engine]") {
  check({FloorMod,
         {Float32, {6}, {-7.5, 7.5, -7.5, 6, -6, -1e-30}},
         {Float32, {6}, {3, -3, -3, -3, 3, 2}},
         {Float32, {6}, {1.5, -1.5, -1.5, -0.0, 0, 2}}});
}

TEST_CASE("known fault: floormod int64 signs", "[engine]") {
  check({FloorMod,
         {Int64, {5}, {-7, 7, -7, 9223372036854775806.0L, -9223372036854775808.0L}},
         {Int64, {5}, {3, -3, -3, 9223372036854775807.0L, 9223372036854775807.0L}},
         {Int64, {5}, {2, -2, -1, 9223372036854775806.0L, 9223372036854775806.0L}}});
}

TEST_CASE("known fault: floordiv tenth f64", "[engine]") {
  check({FloorDiv,
         {Float64, {5}, {1, 2, 6, -1, 0.5}},
         {Float64, {}, {0.1}},
         {Float64, {5}, {9, 19, 59, -10, 4}}});
}

TEST_CASE("known fault: floordiv tenth f32", "[engine]") {
  check({FloorDiv,
         {Float32, {5}, {1, 2, 6, -1, 0.5}},
         {Float32, {}, {0.1}},
         {Float32, {5}, {9, 19, 59, -10, 4}}});
}

TEST_CASE("known fault: floordiv quotient underflows", "[engine]") {
  check({FloorDiv,
         {Float32, {4}, {7.17e-43, -1e-30, 1e-30, 0}},
         {Float32, {4}, {-8, 1e+30, 1e+30, -3}},
         {Float32, {4}, {-1, -1, 0, -0.0}}});
}

TEST_CASE("known fault: floormod large quotient", "[engine]") {
  check({FloorMod,
         {Float32, {4}, {7000000000.0, -7000000000.0, 3000000000000000.0, 123456792}},
         {Float32, {4}, {2.7, 2.7, -11, 0.3}},
         {Float32, {4}, {2.1755538, 0.52444625, -2, 0.19426805}}});
}

TEST_CASE("known fault: fmod overflowing quotient f32", "[engine]") {
  check({FMod,
         {Float32, {67}, {2e+38, -3e+37, 9.5}},
         {Float32, {67}, {0.003, 7e-05, 3e-39}},
         {Float32, {67}, {0.0016884059, -2.548004e-06, 2.564836e-39}}});
}

TEST_CASE("known fault: fmod overflowing quotient f64", "[engine]") {
  check({FMod,
         {Float64, {67}, {1.5e+308, -7e+300, 3.25}},
         {Float64, {67}, {0.3, 1.1e-20, 7e-320}},
         {Float64, {67}, {0.09208203934226561, -1.0459410345177463e-20, 1.569e-320}}});
}

TEST_CASE("known fault: floormod inf divisor tail", "[engine]") {
  check({FloorMod,
         {Float32, {67}, {2.25, -2.25, 2.25, -2.25, 5e+18}},
         {Float32, {67}, {kInf, -kInf, -kInf, kInf, 7}},
         {Float32, {67}, {2.25, -2.25, -kInf, kInf, 1}}});
}

TEST_CASE("known fault: floormod bf16", "[engine]") {
  check({FloorMod,
         {BFloat16, {4}, {251, -251, 1000, -211}},
         {BFloat16, {4}, {-250, 250, 7, -23.5}},
         {BFloat16, {4}, {-249, 249, 6, -23}}});
}

TEST_CASE("known fault: divide int32 min", "[engine]") {
  check({Divide,
         {Int32, {4}, {-2147483648.0L, -2147483648.0L, 9, -9}},
         {Int32, {4}, {-1, 1, -1, 2}},
         {Int32, {4}, {-2147483648.0L, -2147483648.0L, -9, -4}}});
}

TEST_CASE("known fault: truncatediv int32 min", "[engine]") {
  check({TruncateDiv,
         {Int32, {4}, {-2147483648.0L, -2147483648.0L, 9, -9}},
         {Int32, {4}, {-1, 1, -1, 2}},
         {Int32, {4}, {-2147483648.0L, -2147483648.0L, -9, -4}}});
}

TEST_CASE("known fault: floordiv int32 min", "[engine]") {
  check({FloorDiv,
         {Int32, {4}, {-2147483648.0L, -2147483648.0L, 9, -9}},
         {Int32, {4}, {-1, 1, -1, 2}},
         {Int32, {4}, {-2147483648.0L, -2147483648.0L, -9, -5}}});
}

TEST_CASE("known fault: floordiv int64 min scalar", "[engine]") {
  check({FloorDiv,
         {Int64, {67}, {-9223372036854775808.0L, 5, -5}},
         {Int64, {}, {-1}},
         {Int64, {67}, {-9223372036854775808.0L, -5, 5}}});
}

TEST_CASE("known fault: floormod int32 min", "[engine]") {
  check({FloorMod, {Int32, {67}, {-2147483648.0L, 5, -5}}, {Int32, {}, {-1}}, {Int32, {67}, {0}}});
}

TEST_CASE("known fault: fmod int64 min", "[engine]") {
  check({FMod,
         {Int64, {3}, {-9223372036854775808.0L, -9223372036854775808.0L, -9}},
         {Int64, {3}, {-1, 3, 4}},
         {Int64, {3}, {0, -2, -1}}});
}

TEST_CASE("known fault: shl uint8 big count", "[engine]") {
  check({ShiftLeft,
         {UInt8, {7}, {183}},
         {UInt8, {7}, {0, 7, 8, 32, 35, 64, 255}},
         {UInt8, {7}, {183, 128, 0, 0, 0, 0, 0}}});
}

TEST_CASE("known fault: shr int32 big count", "[engine]") {
  check({ShiftRight,
         {Int32, {8}, {900, -900}},
         {Int32, {8}, {31, 31, 32, 32, 34, 34, -1, -1}},
         {Int32, {8}, {0, -1}}});
}

TEST_CASE("known fault: shl uint64 by width tail", "[engine]") {
  check({ShiftLeft,
         {UInt64, {67}, {3,   8,   13,  18,  23,  28,  33,  38,  43,  48,  53,  58,  63,  68,  73,  78,  83,
                         88,  93,  98,  103, 108, 113, 118, 123, 128, 133, 138, 143, 148, 153, 158, 163, 168,
                         173, 178, 183, 188, 193, 198, 203, 208, 213, 218, 223, 228, 233, 238, 243, 248, 253,
                         258, 263, 268, 273, 278, 283, 288, 293, 298, 303, 308, 313, 318, 323, 328, 333}},
         {UInt64, {}, {64}},
         {UInt64, {67}, {0}}});
}

TEST_CASE("known fault: shl int32 tail", "[engine]") {
  check({ShiftLeft,
         {Int32, {67}, {5, -5}},
         {Int32, {67}, {32, 33, -2, 31, 0}},
         {Int32, {67}, {0, 0, 0, -2147483648.0L, 5, 0, 0, 0, -2147483648.0L, -5}}});
}

TEST_CASE("known fault: rotl int8 in range", "[engine]") {
  check({CyclicShiftLeft,
         {Int8, {4}, {-127, -127, -127, 77}},
         {Int8, {4}, {0, 1, 7, 4}},
         {Int8, {4}, {-127, 3, -64, -44}}});
}

TEST_CASE("known fault: rotr int64 in range", "[engine]") {
  check({CyclicShiftRight,
         {Int64, {3}, {-9223372036854775803.0L, -9223372036854775803.0L, -9223372036854775803.0L}},
         {Int64, {3}, {0, 1, 63}},
         {Int64, {3}, {-9223372036854775803.0L, -4611686018427387902.0L, 11}}});
}

TEST_CASE("known fault: rotl count mod width", "[engine]") {
  check({CyclicShiftLeft,
         {UInt32, {4}, {2147483667.0L}},
         {UInt32, {4}, {32, 33, 64, 100}},
         {UInt32, {4}, {2147483667.0L, 39, 2147483667.0L, 312}}});
}

TEST_CASE("known fault: max nan either side", "[engine]") {
  check({MaxPairwise,
         {Float32, {67}, {kNan, 8, kNan, -kInf, 2}},
         {Float32, {67}, {8, kNan, kInf, kNan, 5}},
         {Float32, {67}, {kNan, kNan, kNan, kNan, 5}}});
}

TEST_CASE("known fault: max signed zero", "[engine]") {
  check({MaxPairwise,
         {Float32, {67}, {0, -0.0, -0.0}},
         {Float32, {67}, {-0.0, 0, -0.0}},
         {Float32, {67}, {0, 0, -0.0}}});
}

TEST_CASE("known fault: min signed zero", "[engine]") {
  check({MinPairwise,
         {Float64, {67}, {0, -0.0, -0.0}},
         {Float64, {67}, {-0.0, 0, -0.0}},
         {Float64, {67}, {-0.0}}});
}

TEST_CASE("known fault: min f16 negative", "[engine]") {
  check({MinPairwise,
         {Float16, {4}, {7, -1.5, -20, 0.5}},
         {Float16, {4}, {-9, -8, -2, 3}},
         {Float16, {4}, {-9, -8, -20, 0.5}}});
}

TEST_CASE("known fault: mul bf16 nearest even", "[engine]") {
  check({Multiply,
         {BFloat16, {67}, {7, -7, 17, 3, 3}},
         {BFloat16, {67}, {37, 37, 31, 87, 89}},
         {BFloat16, {67}, {260, -260, 528, 260, 268}}});
}

TEST_CASE("known fault: add f16 nearest even", "[engine]") {
  check({Add,
         {Float16, {5}, {2048, 2050, 65504, 65504, 5.9604645e-08}},
         {Float16, {5}, {1, 1, 15, 16, 5.9604645e-08}},
         {Float16, {5}, {2048, 2052, 65504, kInf, 1.1920929e-07}}});
}

TEST_CASE("known fault: atan2 zeros and infs", "[engine]") {
  check({Atan2,
         {Float32, {9}, {-0.0, -0.0, 0, 0, -6, -0.0, -kInf, kInf, 0}},
         {Float32, {9}, {-0.0, 0, -0.0, 0, -0.0, kInf, -kInf, kInf, kNan}},
         {Float32, {9}, {-3.1415927, 3.1415927, -0.0, 0, -3.1415927, 1.5707964, -2.3561945, 0.7853982, kNan}},
         1});
}

TEST_CASE("known fault: igamma large a", "[engine]") {
  check({IGamma,
         {Float32, {4}, {30000, 250000, 2000000, 2000000}},
         {Float32, {4}, {30000, 250400, 2000000, 1998000}},
         {Float32, {4}, {0.50076777, 0.7882142, 0.50009406, 0.07861498}},
         4});
}

TEST_CASE("known fault: igammac large a", "[engine]") {
  check({IGammac,
         {Float32, {4}, {30000, 250000, 2000000, 2000000}},
         {Float32, {4}, {30000, 250400, 2000000, 1998000}},
         {Float32, {4}, {0.49923223, 0.2117858, 0.49990597, 0.92138505}},
         4});
}

TEST_CASE("known fault: igamma limits", "[engine]") {
  check({IGamma,
         {Float64, {4}, {2.5, 40, 3, kInf}},
         {Float64, {4}, {kInf, kInf, 0, 7}},
         {Float64, {4}, {1, 1, 0, 0}}});
}

TEST_CASE("known fault: igammac nan first", "[engine]") {
  check({IGammac,
         {Float32, {4}, {kNan, kNan, kInf, 2}},
         {Float32, {4}, {0, kInf, kNan, kNan}},
         {Float32, {4}, {kNan}}});
}

TEST_CASE("known fault: equalto int64 uint64", "[engine]") {
  check({EqualTo,
         {Int64,
          {6},
          {4611686018427387905.0L, 9007199254740992.0L, -1, -9223372036854775808.0L, 9223372036854775806.0L,
           42}},
         {UInt64,
          {6},
          {4611686018427387904.0L, 9007199254740993.0L, 18446744073709551615.0L, 9223372036854775808.0L,
           9223372036854775809.0L, 42}},
         {Bool, {6}, {0, 0, 0, 0, 0, 1}}});
}

TEST_CASE("known fault: lessthan int64 uint64", "[engine]") {
  check({LessThan,
         {Int64,
          {6},
          {4611686018427387905.0L, 9007199254740992.0L, -1, -9223372036854775808.0L, 9223372036854775806.0L,
           42}},
         {UInt64,
          {6},
          {4611686018427387904.0L, 9007199254740993.0L, 18446744073709551615.0L, 9223372036854775808.0L,
           9223372036854775809.0L, 42}},
         {Bool, {6}, {0, 1, 1, 1, 1, 0}}});
}

TEST_CASE("known fault: gte uint8 negative scalar", "[engine]") {
  check({GreaterThanOrEqual, {UInt8, {4}, {0, 100, 250, 255}}, {Int8, {}, {-6}}, {Bool, {4}, {1}}});
}

TEST_CASE("known fault: mul c by f square", "[engine]") {
  check({Multiply,
         {Float32, {4, 4}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
         {Float32, {4, 4}, {3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 33}, true},
         {Float32, {4, 4}, {3, 10, 21, 36, 55, 78, 105, 136, 171, 210, 253, 300, 351, 406, 465, 528}}});
}

TEST_CASE("known fault: pow of negative bases alone", "[engine]") {
  check({Pow,
         {Float32, {4}, {-2, -1.5, -1, -4}},
         {Float32, {4}, {5, 4, 7, -3}},
         {Float32, {4}, {-32, 5.0625, -1, -0.015625}}});
}

TEST_CASE("known fault: long plus float keeps its digits", "[engine]") {
  check({Add,
         {Int64, {2}, {1700000000123, 16777217}},
         {Float32, {2}, {1000, 0}},
         {Int64, {2}, {1700000001123, 16777217}}});
}

TEST_CASE("known fault: signed divided by uint64", "[engine]") {
  const Data dividends{Int64, {3}, {-12, -13, 13}};
  check({Divide, dividends, {UInt64, {}, {4}}, {Int64, {3}, {-3, -3, 3}}});
  check({FloorDiv, dividends, {UInt64, {}, {4}}, {Int64, {3}, {-3, -4, 3}}});
  check({FloorMod, {UInt64, {2}, {0x1p63L + 1, 8}}, {Int8, {}, {-4}}, {Int64, {2}, {-3, 0}}});
}

TEST_CASE("known fault: max of signed and uint64", "[engine]") {
  check({MaxPairwise, {Int64, {2}, {-12, 5}}, {UInt64, {2}, {4, 4}}, {Int64, {2}, {4, 5}}});
}

TEST_CASE("known fault: atan2 on the diagonals", "[engine]") {
  constexpr Value kQuarter = std::numbers::pi_v<Value> / 4;
  for (const DType type : {Float16, BFloat16, Float32, Float64}) {
    check({Atan2,
           {type, {4}, {kInf, -kInf, 3, -3}},
           {type, {4}, {kInf, kInf, -3, -3}},
           {type, {4}, {kQuarter, 3 * kQuarter, -kQuarter, -3 * kQuarter}}});
  }
}

TEST_CASE("known fault: add empty", "[engine]") {
  check({Add, {Float64, {0}, {}}, {Float64, {0}, {}}, {Float64, {0}, {}}});
}

TEST_CASE("known fault: add empty scalar", "[engine]") {
  check({Add, {Float32, {3, 0, 2}, {}}, {Float32, {}, {0}}, {Float32, {3, 0, 2}, {}}});
}

TEST_CASE("known fault: add zero is not copy", "[engine]") {
  check({Add, {Float32, {2}, {-0.0, 1}}, {Float32, {}, {0}}, {Float32, {2}, {0, 1}}});
}

}  // namespace
}  // namespace dyad::test::known_faults
