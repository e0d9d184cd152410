// Every op and type against the reference.
#include <dyad/dyad.h>

#include <cfenv>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/float_environment.h"
#include "support/catch.h"
#include "support/properties.h"

extern const bool tests_need_a_gpu = false;
void dyad::test::run_on_tested_device(const Job& job) { run_on_cpu(job); }

namespace dyad::test {
namespace {

void check_values(const Job& job) {
  run_on_cpu(job);
  CHECK_NOTHING_FOUND(find_wrong_value(job));
}

TEST_CASE("every op is right on every type's edges and on random values", "[engine]") {
  for_each_dense_job(uniform_signatures(), 1500, check_values);
}

TEST_CASE("every op is right on random mixes of types", "[engine]") {
  Random random(1);
  const auto signatures = all_signatures();
  for (int trial = 0; trial < 8000; ++trial) check_values(random_dense_job(random, signatures, 150));
}

TEST_CASE("every conversion is right on every edge", "[engine]") {
  Random random(1);
  for (const DType from : all_types()) {
    Values values = View::random(random, from, {500}).values();
    for (const DType other : all_types()) {
      for (const Value edge : edge_values(other)) {
        // The edges of the other types, and the rounding ties beside them.
        const Value tie = edge + (is_float(other) ? ulp_at(edge, other) / 2 : 0.5L);
        values.insert(values.end(),
                      {edge, tie, tie * (1 + 0x1p-45L), tie * (1 - 0x1p-45L), tie * (1 + 0x1p-22L)});
      }
    }
    const View y = View::of(from, values);
    for (const DType to : all_types()) check_values({OpId::CopyPws, y, y, View::dense(to, y.extents)});
  }
}

// A register that holds only small integers takes a shorter way.
TEST_CASE("64-bit integers become floats on both sides of 32 bits, with no others beside them", "[engine]") {
  for (const DType type : {DType::Int64, DType::UInt64}) {
    Values values;
    for (const int64_t edge : {int64_t{0}, int64_t{1} << 24, int64_t{1} << 31, int64_t{1} << 32}) {
      for (const int step : {-129, -1, 0, 1, 129}) {
        for (const int sign : {1, -1})
          values.insert(values.end(), 128, wrap(Int128{sign} * (edge + step), type));
      }
    }
    const View y = View::of(type, values);
    check_values({OpId::CopyPws, y, y, View::dense(DType::Float32, y.extents)});
  }
}

TEST_CASE("every pair of 8-bit integers is right", "[engine]") {
  for (const DType type : {DType::Int8, DType::UInt8}) {
    Values values;
    for (int i = 0; i < 256; ++i) values.push_back(wrap(i, type));
    for (const OpId op : {OpId::Multiply, OpId::Divide, OpId::FloorMod, OpId::Remainder, OpId::Pow,
                          OpId::ShiftLeft, OpId::ShiftRight, OpId::CyclicShiftRight}) {
      check_values(
          {op, View::of(type, values, {256, 1}), View::of(type, values), View::dense(type, {256, 256})});
    }
  }
}

TEST_CASE("integer quotients are right beside exact multiples", "[engine]") {
  for_each_hard_quotient_job(check_values);
}

TEST_CASE("integer division by a constant is right for every kind of divisor", "[engine]") {
  Random random(1);
  for (const DType type : all_types()) {
    if (!is_integer(type)) continue;
    Values divisors = edge_values(type);
    for (int bit = 1; bit < 8 * size_of(type); ++bit) {
      for (const int step : {-1, 0, 1}) divisors.push_back(wrap((Int128{1} << bit) + step, type));
      divisors.push_back(random_value(random, type));
    }
    for (const Value y : divisors) {
      Values xs = edge_values(type);
      for (size_t i = 0; xs.size() < 256; ++i) {
        const auto x = static_cast<Int128>(i < 30 ? xs[i] : wrap(random(), type));
        const Int128 multiple = y == 0 ? x : x / static_cast<Int128>(y) * static_cast<Int128>(y);
        xs.insert(xs.end(), {wrap(multiple - 1, type), wrap(multiple, type), wrap(multiple + 1, type)});
      }
      for (const OpId op : {OpId::Divide, OpId::FloorDiv, OpId::FMod, OpId::FloorMod}) {
        check_values({op, View::of(type, xs), View::of(type, {y}, {}), View::dense(type, {std::ssize(xs)})});
      }
    }
  }
}

TEST_CASE("float quotients are right beside rounding ties, at every scale", "[engine]") {
  Random random(1);
  for (const DType type : {DType::Float32, DType::Float64}) {
    const FloatFormat format = format_of(type);
    const Int128 modulus = Int128{1} << (format.precision + 1);
    Values xs;
    Values ys;
    int x_scale = 0;
    int y_scale = 0;
    while (xs.size() < 200'000) {
      // With tie * y = x * modulus + gap, x / y is as near a tie as a quotient can be.
      const Int128 y = (modulus / 4 + below(random, static_cast<int64_t>(modulus / 4))) | 1;
      const int gap = 2 * static_cast<int>(below(random, 4)) - 3;
      auto inverse = static_cast<uint64_t>(y);
      for (int i = 0; i < 5; ++i) inverse *= 2 - static_cast<uint64_t>(y) * inverse;
      const Int128 tie = Int128{inverse} * gap & (modulus - 1);
      if (tie < modulus / 2) continue;
      if (xs.size() % 64 == 0) {
        for (int* scale : {&x_scale, &y_scale})
          *scale = static_cast<int>(below(random, 2 * format.max_exponent)) - format.max_exponent -
                   format.precision;
      }
      const Int128 x = (tie * y - gap) / modulus;
      xs.push_back(std::ldexp(static_cast<Value>(x), x_scale));
      ys.push_back(std::ldexp(static_cast<Value>(y), y_scale));
    }
    check_values({OpId::Divide, View::of(type, xs), View::of(type, ys), View::dense(type, {std::ssize(xs)})});
  }
}

TEST_CASE("float16 quotients are those of float32, rounded", "[engine]") {
  const View all = View::dense(DType::Float16, {1 << 16});
  std::iota(reinterpret_cast<uint16_t*>(all.data()), reinterpret_cast<uint16_t*>(all.data()) + (1 << 16),
            uint16_t{0});
  const View wide = View::dense(DType::Float32, all.extents);
  run_on_cpu({OpId::CopyPws, all, all, wide});
  // Every significand, zero and infinity meets every divisor of two binades, in both halves of a batch.
  for (const int64_t x : {0, 0x3c00, 0xf900}) {
    for (const int64_t y : {0, 0x4410, 0x7810}) {
      const auto divide = [&](const View& from) {
        View z = View::dense(DType::Float16, {1024, 2048});
        run_on_cpu({OpId::Divide, from.with({1024, 1}, {1, 1}, x), from.with({2048}, {1}, y), z});
        return z;
      };
      CHECK_NOTHING_FOUND(find_difference(divide(all), divide(wide)));
    }
  }
}

TEST_CASE("powers near 1 are right with the largest exponents, across the log table's entries", "[engine]") {
  for (const DType type : {DType::Float32, DType::Float64}) {
    Values xs;
    Values ys;
    for (int i = -4000; i <= 4000; ++i) {
      xs.push_back(from_real(1 + (i + 0.37L) / 65536, type));
      ys.push_back((i % 2 == 0 ? 0.98L : -0.98L) * format_of(type).max_exponent / std::log2(xs.back()));
    }
    check_values({OpId::Pow, View::of(type, xs), View::of(type, ys), View::dense(type, {std::ssize(xs)})});
  }
}

TEST_CASE("the exponents that have a formula of their own are right for bases of every size", "[engine]") {
  Random random(1);
  for (const DType type : {DType::Float16, DType::BFloat16, DType::Float32, DType::Float64}) {
    const auto format = format_of(type);
    Values bases = edge_values(type);
    for (int exponent = format.min_exponent - format.precision; exponent <= format.max_exponent; ++exponent) {
      for (const Value significand : {1.0L, uniform(random, 1, 2), uniform(random, -2, -1)})
        bases.push_back(from_real(std::ldexp(significand, exponent), type));
    }
    for (const Value y : {2.0L, 3.0L, 0.5L, -1.0L, -2.0L, -0.5L})
      check_values({OpId::Pow, View::of(type, bases), View::of(type, {y}, {}),
                    View::dense(type, {std::ssize(bases)})});
  }
}

TEST_CASE("powers that a float holds are exact", "[engine]") {
  Values bases;
  Values exponents;
  for (int i = -60; i <= 300; ++i)
    bases.insert(bases.end(), {static_cast<Value>(i), i / 64.0L, std::ldexp(1.0L, i * 3)});
  for (int i = -40; i <= 140; ++i) exponents.push_back(i / 4.0L);
  const Shape shape{std::ssize(bases), std::ssize(exponents)};
  for (const DType type : {DType::Float16, DType::BFloat16, DType::Float32, DType::Float64}) {
    check_values({OpId::Pow, View::of(type, bases, {shape[0], 1}), View::of(type, exponents),
                  View::dense(type, shape)});
  }
}

Values results_of(OpId op, DType type, const Values& xs, const Values& ys) {
  const Job job{op, View::of(type, xs), View::of(type, ys), View::dense(type, {std::ssize(xs)})};
  run_on_cpu(job);
  return job.z.values();
}

Values results_of(OpId op, DType type, const Values& xs) { return results_of(op, type, xs, xs); }

TEST_CASE("functions of one operand are right at every size, and where they change method", "[engine]") {
  Random random(1);
  for (const DType type : {DType::Float32, DType::Float64}) {
    const FloatFormat format = format_of(type);
    Values sizes;
    for (int exponent = format.min_exponent - format.precision; exponent <= format.max_exponent; ++exponent)
      sizes.push_back(std::ldexp(uniform(random, 1, 2), exponent));
    for (int i = 1; i <= 1024; ++i) sizes.push_back(i / 256.0L);
    const Value overflow = format.max_exponent + 1;
    const Value ln2 = std::numbers::ln2_v<Value>;
    for (const Value border : {0.5L, 1.0L, overflow, overflow * ln2, (overflow + 1) * ln2}) {
      for (int bit = 1; bit <= format.precision; ++bit)
        sizes.insert(sizes.end(), {border - std::ldexp(border, -bit), border + std::ldexp(border, -bit)});
    }
    Values xs;
    for (const Value size : sizes) xs.insert(xs.end(), {size, -size});
    const View x = View::of(type, xs);
    for (const Op& op : kCatalogue) {
      if (op.arity == 1) check_values({op.id, x, x, View::dense(type, x.extents)});
    }
  }
}

TEST_CASE("sines, cosines and tangents are right beside multiples of pi / 2", "[engine]") {
  for (const DType type : {DType::Float32, DType::Float64}) {
    // Of all floats and of all doubles, these two come closest to a multiple.
    Values xs{std::ldexp(16367173.0L, 72), std::ldexp(6381956970095103.0L, 797)};
    for (int64_t count = 1; count < int64_t{1} << 32; count += 1 + count / 200)
      xs.push_back(static_cast<Value>(count) * std::numbers::pi_v<Value> / 2);
    const View x = View::of(type, xs);
    for (const OpId op : {OpId::Sin, OpId::Cos, OpId::Tan})
      check_values({op, x, x, View::dense(type, x.extents)});
  }
}

TEST_CASE("Exp2, Log2, Log10 and Cbrt are exact where the result is an integer", "[engine]") {
  for (const DType type : {DType::Float16, DType::BFloat16, DType::Float32, DType::Float64}) {
    const FloatFormat format = format_of(type);
    Values exponents;
    Values powers;
    for (int i = format.min_exponent - format.precision + 1; i <= format.max_exponent; ++i) {
      exponents.push_back(i);
      powers.push_back(std::ldexp(1.0L, i));
    }
    CHECK(results_of(OpId::Exp2, type, exponents) == powers);
    CHECK(results_of(OpId::Log2, type, powers) == exponents);

    // The type holds 10^i as long as its precision holds 5^i.
    for (int i = 0; std::pow(5, i) < std::exp2(format.precision); ++i)
      CHECK(results_of(OpId::Log10, type, {std::pow(10.0L, i)}) == Values{static_cast<Value>(i)});

    Values roots;
    Values cubes;
    for (int whole = 1; std::pow(whole, 3) < std::exp2(format.precision); ++whole) {
      for (const int scale : {0, (format.max_exponent - format.precision) / 3}) {
        const Value root = std::ldexp(static_cast<Value>(whole % 3 == 0 ? -whole : whole), scale);
        roots.push_back(root);
        cubes.push_back(root * root * root);
      }
    }
    CHECK(results_of(OpId::Cbrt, type, cubes) == roots);
  }
}

TEST_CASE("Hypot neither overflows nor underflows on the way", "[engine]") {
  for (const DType type : {DType::Float32, DType::Float64}) {
    const FloatFormat format = format_of(type);
    const auto at_every_scale = [&](Value side) {
      Values sides;
      for (int i = format.min_exponent - format.precision + 1; i <= format.max_exponent - 2; ++i)
        sides.push_back(std::ldexp(side, i));
      return sides;
    };
    CHECK(results_of(OpId::Hypot, type, at_every_scale(3), at_every_scale(-4)) == at_every_scale(5));
  }
}

TEST_CASE("LogAddExp of 0 and a very negative number keeps the digits of its tiny result", "[engine]") {
  for (const DType type : {DType::Float32, DType::Float64}) {
    for (const Value y : {-5.0L, -17.0L, -37.0L, -80.0L, -100.0L, -740.0L}) {
      const Value wanted = std::log1p(std::exp(y));
      CHECK(std::abs(results_of(OpId::LogAddExp, type, {0}, {y})[0] - wanted) <= 2 * ulp_at(wanted, type));
    }
  }
}

TEST_CASE("any non-zero bool byte is true", "[engine]") {
  const View flags = View::dense(DType::Bool, {256});
  for (int i = 0; i < 256; ++i) *flags.element(i) = static_cast<char>(i);
  for (const DType z : {DType::Bool, DType::UInt8, DType::Float32})
    check_values({OpId::Add, flags, flags, View::dense(z, {256})});
  check_values({OpId::EqualTo, flags, View::of(DType::Bool, {1}, {}), View::dense(DType::Bool, {256})});
}

TEST_CASE("the caller's rounding and flush-to-zero modes neither matter nor change", "[engine]") {
  Random random(1);
  for (const int64_t length : {40, 1 << 20}) {
    const View x = View::random(random, DType::Float32, {length});
    const View y = View::random(random, DType::Float32, {length});
    const auto in_odd_mode = [](const Job& job) {
      std::fenv_t saved;
      std::fegetenv(&saved);
      std::fesetround(FE_UPWARD);
      FloatModes flushing;
#ifdef __x86_64__
      flushing.mxcsr |= 0x8040;
#elif defined(__aarch64__)
      flushing.fpcr |= 1 << 24;
#endif
      flushing.restore();
      const auto flushes = [] { return std::bit_cast<uint32_t>(settled(settled(0x1p-126F) / 2)) == 0; };
      const bool flushed = flushes();
      run_on_cpu(job);
      CHECK(flushes() == flushed);
      CHECK(settled(settled(1.0F) + 0x1p-30F) > 1);
      std::fesetenv(&saved);
    };
    check_same_bits(in_odd_mode, {OpId::Multiply, x, y, View::dense(DType::Float32, {length})});
  }
}

}  // namespace
}  // namespace dyad::test
