// Measures the worst error of each inexact op, on inputs aimed at its hard regions. It exits 1 if one is
// outside its bound.
//   dyad_accuracy_sweep [share of the full sweep, by default 1] [op...]
#include <dyad/dyad.h>
#include <fmt/format.h>

#include <bit>
#include <cmath>

#include <mutex>
#include <numbers>
#include <numeric>

#include "cpu/pool/cores.h"
#include "cpu/pool/pool.h"
#include "support/job.h"
#include "support/reference.h"

namespace dyad::test {
namespace {

using Pair = std::pair<Value, Value>;
constexpr int64_t kBatch = 1 << 16;

// Draws inputs for one float type.
class Sampler {
 public:
  Sampler(DType type, uint64_t seed) : type_(type), format_(format_of(type)), random_(seed) {}

  Pair draw(OpId op) {
    if (one_in(8)) return {random_value(random_, type_), random_value(random_, type_)};
    switch (op) {
      case OpId::Pow:
      case OpId::PowDerivative: return power();
      case OpId::Atan2: return in_ratio(one_in(2) ? between(0.1, 1) : sized(-40, 0));
      case OpId::FloorDiv: return in_ratio(std::floor(sized(0, format_.precision + 8)));
      case OpId::Xlogy: return {sign() * sized(-20, 20), base()};
      case OpId::Xlog1py: return {sign() * sized(-20, 20), one_in(2) ? base() - 1 : sign() * any_size()};
      case OpId::IGamma:
      case OpId::IGammac: return gamma();
      case OpId::ELU:
      case OpId::ELUDerivative: return {argument(), sign() * sized(-20, 20)};
      case OpId::LogX: return {base(), base()};
      case OpId::Hypot: return in_ratio(one_in(2) ? between(0, 1) : sized(-40, 0));
      case OpId::LogAddExp: return close_pair();
      case OpId::Log:
      case OpId::Log2:
      case OpId::Log10: return {base(), 0};
      case OpId::Asin:
      case OpId::Acos:
      case OpId::Atanh: return {sign() * below_one(), 0};
      case OpId::Acosh: return {1 + (one_in(4) ? any_size() : sized(-format_.precision, 5)), 0};
      case OpId::Exp2: return {one_in(2) ? exponent_of_result() : argument(), 0};
      case OpId::Sin:
      case OpId::Cos:
      case OpId::Tan:
        return {one_in(4)   ? std::floor(sized(0, 30)) * std::numbers::pi_v<Value> / 2
                : one_in(2) ? sized(0, 30)
                            : argument(),
                0};
      default:
        if (op_of(op).arity == 1) return {argument(), 0};
        return {one_in(2) ? between(0, 4) : sized(-30, 30),
                one_in(2) ? between(-4, 4) : exponent_of_result() * std::log(2.0)};
    }
  }

 private:
  bool one_in(int64_t count) { return below(random_, count) == 0; }
  Value between(double low, double high) { return uniform(random_, low, high); }
  Value sign() { return one_in(2) ? 1 : -1; }
  Value sized(double least_log2, double most_log2) {
    return std::exp2(static_cast<double>(between(least_log2, most_log2)));
  }
  Value any_size() { return sized(format_.min_exponent - format_.precision, format_.max_exponent + 1); }

  Value argument() {
    switch (below(random_, 4)) {
      case 0: return sign() * any_size();
      case 1: return between(-2, 2);
      case 2: return sign() * sized(-8, 5);
      default: return sign() * exponent_of_result() * std::log(2.0);
    }
  }

  // Often near 1, where a log's relative error is worst.
  Value base() {
    switch (below(random_, 4)) {
      case 0: return any_size();
      case 1: return between(0.5, 2);
      case 2: return between(0.94, 1.06);
      default: return 1 + sign() * sized(-format_.precision, -4);
    }
  }

  Value below_one() {
    const Value size = sized(-format_.precision, 0);
    return one_in(2) ? between(0, 1) : one_in(2) ? size : 1 - size;
  }

  // Neither of the two is negligible beside the other as an exponent.
  Pair close_pair() {
    const Value x = one_in(2) ? between(-2, 2) : argument();
    return {x, x + sign() * sized(-12, 6)};
  }

  // Often near overflow, or among the subnormals.
  Value exponent_of_result() {
    const int lowest = format_.min_exponent - format_.precision - 1;
    switch (below(random_, 3)) {
      case 0: return between(format_.max_exponent - 3, format_.max_exponent + 1.1);
      case 1: return between(lowest, format_.min_exponent + 3);
      default: return between(lowest, format_.max_exponent + 1);
    }
  }

  Pair power() {
    if (one_in(8)) {
      const Value y = pick(random_, std::array{-3.0, -2.0, -1.0, -0.5, 0.5, 2.0, 3.0, 3.0, 4.0, 7.0});
      return {sign() * std::exp2(exponent_of_result() / y), y};
    }
    const Value x = from_real(base(), type_);
    const Value y = exponent_of_result() / std::log2(static_cast<double>(x));
    return one_in(8) ? Pair{-x, std::rint(y)} : Pair{x, y};
  }

  Pair in_ratio(Value ratio) {
    const Value size = from_real(one_in(4) ? any_size() : sized(-4, 4), type_);
    const Pair pair{sign() * size * ratio, sign() * size};
    return one_in(4) ? Pair{pair.second, pair.first} : pair;
  }

  Pair gamma() {
    const Value a = one_in(8)    ? sized(format_.min_exponent, 0)
                    : one_in(64) ? sized(10, 34)
                    : one_in(2)  ? sized(-8, 12)
                                 : between(0, 1000);
    if (one_in(8)) return {a, one_in(2) ? any_size() : between(0, 750)};
    if (one_in(2)) return {a, std::abs(a + std::sqrt(a) * sign() * sized(-12, 5.3))};
    return {a, one_in(2) ? a * sized(-3, 2) : sized(-6, 3)};
  }

  DType type_;
  FloatFormat format_;
  Random random_;
};

struct Tally {
  Value worst = 0;
  Pair where{};
  int64_t count = 0, failures = 0;

  void add(const Tally& other) {
    if (other.worst > worst) std::tie(worst, where) = std::tie(other.worst, other.where);
    count += other.count;
    failures += other.failures;
  }
};

Tally judge(const Job& job) {
  run_on_cpu(job);
  Tally tally;
  const auto* const xs = reinterpret_cast<const float*>(job.x.data());
  const auto* const zs = reinterpret_cast<const float*>(job.z.data());
  const bool is_quick = job.entry().arity == 1 && job.z.type == DType::Float32;
  for (int64_t i = 0; i < kBatch; ++i) {
    // Most results are correctly rounded, and their errors are then not measured.
    if (const float nearest = is_quick ? rounded_function(job.op, xs[i]) : 0;
        is_quick && (std::bit_cast<uint32_t>(nearest) == std::bit_cast<uint32_t>(zs[i]) ||
                     (std::isnan(nearest) && std::isnan(zs[i])))) {
      ++tally.count;
      continue;
    }
    const Pair input{job.x.at(i), job.y.at(i)};
    const Expected wanted = expected(job.entry(), job.types(), input.first, input.second, {});
    if (std::isinf(wanted.bound)) continue;
    const Value error = error_of(wanted, job.z.at(i), job.z.type);
    tally.add({error, input, 1, error <= wanted.bound ? 0 : 1});
  }
  return tally;
}

Job sampled_batch(OpId op, DType type, int64_t index) {
  Sampler sampler(type, static_cast<uint64_t>(index));
  Values xs(kBatch);
  Values ys(kBatch);
  for (size_t i = 0; i < kBatch; ++i) std::tie(xs[i], ys[i]) = sampler.draw(op);
  return {op, View::of(type, xs), View::of(type, ys), View::dense(type, {kBatch})};
}

// One 16-bit x against every y. The odd multiplier spreads a partial sweep over all of x's range.
Job exhaustive_batch(OpId op, DType type, int64_t index) {
  Job job{op, View::dense(type, {kBatch}), View::dense(type, {kBatch}), View::dense(type, {kBatch})};
  for (int64_t i = 0; i < kBatch; ++i) {
    reinterpret_cast<uint16_t*>(job.x.data())[i] = static_cast<uint16_t>(index * 40503);
    reinterpret_cast<uint16_t*>(job.y.data())[i] = static_cast<uint16_t>(i);
  }
  return job;
}

// These are 2^16 of an op's possible operands, which are all of them in a 16-bit type.
Job one_operand_batch(OpId op, DType type, int64_t index) {
  const View x = View::dense(type, {kBatch});
  if (type == DType::Float32) {
    std::iota(reinterpret_cast<uint32_t*>(x.data()), reinterpret_cast<uint32_t*>(x.data()) + kBatch,
              static_cast<uint32_t>(index * 40503 << 16));
  } else {
    std::iota(reinterpret_cast<uint16_t*>(x.data()), reinterpret_cast<uint16_t*>(x.data()) + kBatch, 0);
  }
  return {op, x, x, View::dense(type, {kBatch})};
}

Job batch_of(OpId op, DType type, int64_t index) {
  if (op_of(op).arity == 1 && type != DType::Float64) return one_operand_batch(op, type, index);
  return is_short_float(type) ? exhaustive_batch(op, type, index) : sampled_batch(op, type, index);
}

// Returns whether every error was inside its bound.
bool sweep(OpId op, DType type, double inputs) {
  Tally total;
  std::mutex one_adder;
  static auto& pool = *new detail::cpu::Pool;
  const auto batches = static_cast<int64_t>(std::ceil(inputs / kBatch));
  pool.run(batches, detail::cpu::count_cores().of_caller, [&](int64_t index) {
    const Tally tally = judge(batch_of(op, type, index));
    const std::lock_guard lock(one_adder);
    total.add(tally);
  });
  fmt::print("| {} | {} | {} | {:.3g} | {} | {:.17g}, {:.17g} |\n", name_of(op), name_of(type), total.count,
             total.worst, total.failures, total.where.first, total.where.second);
  static_cast<void>(std::fflush(stdout));
  return total.failures == 0;
}

bool sweep_all(double share, const std::vector<std::string_view>& only) {
  using enum OpId;
  bool passed = true;
  const auto run = [&](OpId op, DType type, double inputs) {
    if (only.empty() || std::ranges::count(only, name_of(op)) > 0)
      passed = sweep(op, type, inputs * share) && passed;
  };
  fmt::print(
      "| op | type | inputs judged | worst error, in the bound's unit | outside the bound | worst at x, y "
      "|\n|---|---|---|---|---|---|\n");
  // Inputs for which nothing is promised are not judged, so spare ones are drawn.
  for (const OpId op : {Pow, PowDerivative, Atan2, FloorDiv, Xlogy, Xlog1py, LogPoissonLoss,
                        LogPoissonLossFull, ELU, ELUDerivative, LogX, Hypot, LogAddExp, IGamma, IGammac}) {
    const bool is_gamma = op == IGamma || op == IGammac;
    const double spare = op == PowDerivative ? 2 : 1;
    run(op, DType::Float32, is_gamma ? 2e6 : 1.5e8 * spare);
    run(op, DType::Float64, is_gamma ? 2e6 : 3e7 * spare);
  }
  for (const Op& op : kCatalogue) {
    if (op.arity != 1) continue;
    for (const DType type : {DType::Float16, DType::BFloat16}) run(op.id, type, kBatch);
    run(op.id, DType::Float32, 0x1p32);
    run(op.id, DType::Float64, 3e7);
  }
  for (const OpId op : {Pow, Divide}) {
    for (const DType type : {DType::Float16, DType::BFloat16}) run(op, type, 0x1p32);
  }
  return passed;
}

}  // namespace
}  // namespace dyad::test

int main(int argc, char** argv) try {
  dyad_set_threads(1);
  return dyad::test::sweep_all(argc > 1 ? std::stod(argv[1]) : 1, {argv + std::min(argc, 2), argv + argc})
             ? 0
             : 1;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "dyad_accuracy_sweep: %s\n", error.what()));
  return 2;
}
