#include "support/properties.h"

#include <cmath>
#include <numeric>

#include "support/catch.h"

namespace dyad::test {
namespace {

Job edge_job(Random& random, Types types, int64_t count) {
  Values xs;
  Values ys;
  for (const Value x : edge_values(types.x)) {
    for (const Value y : edge_values(types.y)) {
      xs.push_back(x);
      ys.push_back(y);
    }
  }
  for (int64_t i = 0; i < count; ++i) {
    xs.push_back(random_value(random, types.x));
    ys.push_back(random_value(random, types.y));
  }
  return {OpId::Add, View::of(types.x, xs), View::of(types.y, ys), View::dense(types.z, {std::ssize(xs)})};
}

template <class MakeJob>
void check_views_of_one_matrix(const Engine& engine, MakeJob make_jobs) {
  Random random(6);
  for (const int64_t n : {4, 6, 70, 400}) {
    for (const Job& job : make_jobs(View::random(random, DType::Float32, {n, n}), n))
      check_same_bits(engine, job);
  }
}

void check_scalars_of(DType type, const Engine& engine) {
  Random random(4);
  for (const Signature& signature : uniform_signatures()) {
    const auto [x_type, unused, z_type] = signature.types;
    if (x_type != type) continue;
    const View array = View::random(random, type, {203});
    for (const Op& row : kCatalogue) {
      if (!signature.has(row)) continue;
      for (const Value value : {0.0L, 1.0L, -1.0L, 2.0L, 3.0L, 0.5L, -2.0L, -0.5L, -7.0L, kInf, kNan}) {
        const View scalar = View::of(type, {value}, {});
        const auto extras = pick(random, extras_to_try(row));
        check_same_bits(engine, {row.id, array, scalar, View::dense(z_type, {203}), extras});
        check_same_bits(engine, {row.id, scalar, array, View::dense(z_type, {203}), extras});
      }
    }
  }
}

}  // namespace

Shape random_shape(Random& random) {
  const int rank = pick(random, std::array{0, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 9});
  const Value length = pick(random, std::array<Value, 8>{20, 20, 700, 700, 700, 9000, 9000, 80000});
  std::vector<Value> shares(static_cast<size_t>(rank));
  std::ranges::generate(shares, [&] { return uniform(random, 0.05L, 1); });
  const Value total = std::accumulate(shares.begin(), shares.end(), Value{0});
  Shape shape;
  for (const Value share : shares) {
    const auto extent = static_cast<int64_t>(std::ceil(std::pow(rank > 4 ? 300 : length, share / total)));
    shape.push_back(extent > 16 && below(random, 3) == 0 ? extent / 16 * 16 : extent);
  }
  return shape;
}

Shape random_input_shape(Random& random, Shape shape) {
  switch (below(random, 8)) {
    case 0: return {};
    case 1: std::ranges::shuffle(shape, random); return shape;
    case 2:
    case 3:
      for (int64_t& extent : shape) extent = below(random, 2) == 0 ? 1 : extent;
      return {shape.begin() + below(random, std::ssize(shape) + 1) / 2, shape.end()};
    default: return shape;
  }
}

std::vector<Signature> uniform_signatures() {
  std::vector<Signature> signatures = all_signatures();
  std::erase_if(signatures, [](const Signature& s) {
    return s.types.x != s.types.y || (s.family == Family::Transform && s.types.z != s.types.x);
  });
  return signatures;
}

std::vector<Signature> all_signatures() {
  std::vector<Signature> signatures;
  for (const DType x : all_types()) {
    for (const DType y : all_types()) {
      for (const DType z : all_types()) signatures.push_back({Family::Transform, {x, y, z}});
      signatures.push_back({Family::Bool, {x, y, DType::Bool}});
      if (is_integer(x) && is_integer(y)) signatures.push_back({Family::Int, {x, y, x}});
    }
  }
  return signatures;
}

void for_each_dense_job(const std::vector<Signature>& signatures, int64_t count, const Engine& visit) {
  Random random(1);
  for (const Signature& signature : signatures) {
    const Job job = edge_job(random, signature.types, count);
    for (const Op& row : kCatalogue) {
      if (!signature.has(row)) continue;
      for (const auto& extras : extras_to_try(row)) {
        visit({row.id, job.x, job.y, job.z.cloned(), extras});
      }
    }
  }
}

Job random_dense_job(Random& random, const std::vector<Signature>& signatures, int64_t length) {
  Op row = pick(random, kCatalogue);
  while (row.arity < signatures.front().least_arity || row.arity > 2) row = pick(random, kCatalogue);
  const Signature* signature = &pick(random, signatures);
  while (!signature->has(row)) signature = &pick(random, signatures);
  const Types types = signature->types;
  return {row.id, View::random(random, types.x, {length}), View::random(random, types.y, {length}),
          View::dense(types.z, {length}), pick(random, extras_to_try(row))};
}

void for_each_hard_quotient_job(const Engine& visit) {
  Random random(1);
  for (const DType type : all_types()) {
    if (!is_integer(type)) continue;
    Values xs;
    Values ys;
    for (int i = 0; i < 20000; ++i) {
      const auto x = static_cast<Int128>(wrap(random(), type));
      const auto y = static_cast<Int128>(random_value(random, type));
      xs.push_back(wrap((y == 0 ? x : x / y * y) + below(random, 3) - 1, type));
      ys.push_back(static_cast<Value>(y));
    }
    visit({OpId::FloorDiv, View::of(type, xs), View::of(type, ys), View::dense(type, {std::ssize(xs)})});
  }
}

void check_same_bits(const Engine& engine, const Job& job) {
  const Job dense{job.op, job.x.paired_with(job.z.extents), job.y.paired_with(job.z.extents),
                  View::dense(job.z.type, {job.z.length()}), job.extras};
  run_on_cpu(dense);
  const View wanted = job.z.holding(dense.z);

  INFO(job.describe());
  engine(job);
  CHECK_NOTHING_FOUND(find_difference(job.z, wanted));
}

void for_each_scattered_job(const std::vector<Signature>& signatures, int trials, const Engine& visit) {
  Random random(2);
  for (int trial = 0; trial < trials; ++trial) {
    Job job = random_dense_job(random, signatures, 0);
    const Shape shape = random_shape(random);
    job.x = View::scattered(random, job.x.type, random_input_shape(random, shape));
    job.y = View::scattered(random, job.y.type, random_input_shape(random, shape));
    job.z = View::scattered(random, job.z.type, shape);
    visit(job);
  }
}

void check_large_layouts(const Engine& engine) {
  Random random(3);
  // Each is past the size at which the CPU streams z and the GPU uses full tiles.
  for (const auto& [type, n] : std::initializer_list<std::pair<DType, int64_t>>{{DType::Int8, 4352},
                                                                                {DType::UInt8, 4353},
                                                                                {DType::Float16, 3001},
                                                                                {DType::Float32, 2304},
                                                                                {DType::Float64, 1601}}) {
    const View x = View::random(random, type, {n + 1, n});
    const View straight = x.with({n, n}, {n, 1});
    const View crossed = x.with({n, n}, {1, n});
    const auto z = [&, type = type, n = n] { return View::dense(type, {n + 1, n}); };
    check_same_bits(engine, {OpId::Subtract, straight, crossed, z().with({n, n}, {n, 1})});
    check_same_bits(
        engine, {OpId::Subtract, x.with({n, n}, {n, 1}, 1), x.with({n}, {1}), z().with({n, n}, {n, 1}, 3)});
    check_same_bits(engine, {OpId::Subtract, straight, x.with({n, 1}, {1, 1}), z().with({n, n}, {1, n})});
  }
}

void check_unaligned_rows(const Engine& engine) {
  Random random(7);
  for (const DType type : {DType::Int8, DType::Float16, DType::Float32}) {
    for (int64_t skew = 0; skew < 16; ++skew) {
      for (const auto& [rows, columns] : {std::pair<int64_t, int64_t>{1, 4096}, {96, 128}, {3, 1500}}) {
        // Each ends where its storage does.
        const auto window = [&](int64_t count, int64_t length, int64_t offset) {
          const int64_t pitch = length + skew;
          return View::random(random, type, {offset + (count - 1) * pitch + length})
              .with({count, length}, {pitch, 1}, offset);
        };
        const View straight = window(rows, columns, skew);
        const View other = window(columns, rows, 15 - skew);
        const View crossed = other.with({rows, columns}, {1, other.strides[0]}, 15 - skew);
        check_same_bits(engine, {OpId::Subtract, straight, crossed, window(rows, columns, skew / 4)});
        check_same_bits(engine,
                        {OpId::Subtract, straight, window(rows, columns, 1), window(rows, columns, skew)});
      }
    }
  }
}

void check_scalar_operands(const Engine& engine) {
  for (const DType type : all_types()) {
    DYNAMIC_SECTION(name_of(type)) { check_scalars_of(type, engine); }
  }
}

void check_overlaps(const Engine& engine) {
  check_views_of_one_matrix(engine, [](const View& m, int64_t n) {
    const auto flat = [&](int64_t offset) { return m.with({n * n - 1}, {1}, offset); };
    const View transposed = m.with({n, n}, {1, n});
    const View as_halves{DType::Float16, {n, n}, {n, 1}, 0, m.storage};
    return std::vector<Job>{
        {OpId::Subtract, m, transposed, m},
        {OpId::Subtract, transposed, m.with({n}, {1}, n), m},
        {OpId::Divide, m, m.with({n, 1}, {n, 1}, 1), m},
        {OpId::ReverseSubtract, m, m.with({}, {}, 2), m},
        {OpId::Subtract, flat(0), flat(1), flat(1)},
        {OpId::Subtract, flat(0), flat(1), flat(0)},
        {OpId::CopyPws, m, m.with({n, n}, {-n, -1}, n * n - 1), m},
        {OpId::Add, as_halves, m, m},
    };
  });

  Random random(5);
  for (int trial = 0; trial < 300; ++trial) {
    const View all = View::random(random, DType::Int16, {1200});
    const Shape shape{1 + below(random, 9), 1 + below(random, 9)};
    const auto view = [&] {
      return all.with(shape, {pick(random, std::array{20, -20, 40, 30}), 1 + below(random, 2)},
                      400 + below(random, 40));
    };
    check_same_bits(engine, {OpId::Subtract, view(), view(), view()});
  }
}

void check_aliases(const Engine& engine) {
  check_views_of_one_matrix(engine, [](const View& m, int64_t n) {
    const auto column = [&](int64_t index) { return m.with({n}, {n}, index); };
    const auto half = [&](int64_t index) { return m.with({n, n / 2}, {n, 1}, index * n / 2); };
    return std::vector<Job>{
        {OpId::Subtract, m, m.cloned().with({n, n}, {1, n}), m},
        {OpId::Add, m, m, m},
        {OpId::Multiply, m.with({n * n}, {1}), m.cloned(), m},
        {OpId::Subtract, column(0), column(1), column(0)},
        {OpId::Subtract, half(1), half(0), half(1)},
    };
  });
}

}  // namespace dyad::test
