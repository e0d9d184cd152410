#include "support/tads.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <numeric>

#include "support/catch.h"

namespace dyad::test {
namespace {

struct Row {
  int number;
  OpId op;
};

std::vector<Row> table_of(Family family, bool is_scalar) {
#define DYAD_ROW(number, name) {number, OpId::name},
  if (family == Family::Int) return {DYAD_INT_OPS(DYAD_ROW)};
  if (family == Family::Bool) return {DYAD_BOOL_OPS(DYAD_ROW)};
  if (is_scalar) return {DYAD_SCALAR_OPS(DYAD_ROW)};
  return {DYAD_BROADCAST_OPS(DYAD_ROW)};
#undef DYAD_ROW
}

// Gives the array's TADs, in order.
std::vector<View> tads_of(const View& array, const std::vector<int>& dimension) {
  Shape extents[2];
  Shape strides[2];
  for (size_t axis = 0; axis < array.extents.size(); ++axis) {
    const auto is_inner = std::ranges::count(dimension, static_cast<int>(axis));
    extents[is_inner].push_back(array.extents[axis]);
    strides[is_inner].push_back(array.strides[axis]);
  }
  View starts = array;
  starts.extents = extents[0];
  starts.strides = strides[0];
  std::vector<View> tads;
  for (int64_t i = 0; i < starts.length(); ++i)
    tads.push_back({array.type, extents[1], strides[1],
                    array.offset + (starts.element(i) - array.data()) / size_of(array.type), array.storage});
  return tads;
}

void describe_in_buffers(const View& array, const std::vector<View>& tads, std::vector<int64_t>* buffers) {
  const ShapeInfo info = tads.front().shape_info();
  buffers[0].assign(info.begin(), info.end());
  for (const View& tad : tads) buffers[1].push_back(tad.offset - array.offset);
}

// Gives what z's storage should hold after a job on these TADs.
View wanted_by_tads(const TableJob& table_job, const std::vector<View>& inputs,
                    const std::vector<View>& outputs) {
  const Job& job = table_job.job;
  View wanted = job.z.cloned();
  for (size_t i = 0; i < outputs.size(); ++i) {
    View z = outputs[i];
    z.storage = wanted.storage;
    const View scalar{job.y.type, {}, {}, job.y.offset + static_cast<int64_t>(i), job.y.storage};
    const auto paired = [&](const View& input) { return input.paired_with(z.extents); };
    const bool is_inverse = table_job.form == Form::InverseByTads;
    run_on_cpu({job.op, paired(is_inverse ? job.x : inputs[i]),
                paired(is_inverse              ? inputs[i]
                       : table_job.is_scalar() ? scalar
                                               : job.y),
                z, job.extras});
  }
  return wanted;
}

enum class Naming { Axes, Buffers, BuffersAndAxes, Shuffled };

// Fills in the job's buffers, and gives what z's storage should hold afterwards.
View name_tads(Random& random, Naming naming, TableJob& job) {
  const View& large = job.form == Form::InverseByTads ? job.job.y : job.job.x;
  std::vector<View> inputs = tads_of(large, job.dimension);
  std::vector<View> outputs = tads_of(job.job.z, job.dimension);
  const bool has_one_layout = large.strides == job.job.z.strides;
  if (naming == Naming::Shuffled) {
    Random twin = random;
    std::ranges::shuffle(inputs, random);
    if (has_one_layout) std::ranges::shuffle(outputs, twin);
  }
  if (naming != Naming::Axes) describe_in_buffers(large, inputs, job.buffers.data());
  if (naming != Naming::Axes && !has_one_layout) describe_in_buffers(job.job.z, outputs, &job.buffers[2]);
  if (naming == Naming::Buffers || naming == Naming::Shuffled) job.dimension.clear();
  return wanted_by_tads(job, inputs, outputs);
}

void check_job(const TableEngine& engine, const TableJob& job, const View& wanted) {
  INFO(fmt::format("form {}, axes {}, offsets {}: {}", static_cast<int>(job.form), job.dimension,
                   job.buffers[1].size(), job.job.describe()));
  engine(job);
  CHECK_NOTHING_FOUND(find_difference(job.job.z, wanted));
}

void check_form(const TableEngine& engine, Random& random, Form form, Row row, Types types) {
  Shape shape(below(random, 5));
  for (int64_t& extent : shape) extent = 1 + below(random, shape.size() <= 2 ? 40 : 6);
  const auto view = [&](DType type, const Shape& extents) {
    return below(random, 2) == 0 ? View::random(random, type, extents)
                                 : View::scattered(random, type, extents);
  };
  TableJob job{{row.op, view(types.x, shape), view(types.y, shape), view(types.z, shape),
                pick(random, extras_to_try(op_of(row.op)))},
               form,
               row.number};
  job.job = with_legacy_extras(job.job);
  if (form != Form::InverseByTads && types.x == types.z && below(random, 3) == 0) job.job.z = job.job.x;
  if (!job.has_tads()) {
    job.job.y = view(types.y, form == Form::Scalar ? Shape{} : random_input_shape(random, shape));
    return check_same_bits([&](const Job& same) { engine({same, form, row.number}); }, job.job);
  }

  int64_t length = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (below(random, 2) == 0) continue;
    job.dimension.push_back(static_cast<int>(axis));
    length *= shape[axis];
  }
  std::ranges::shuffle(job.dimension, random);
  if (form == Form::ScalarByTads) job.job.y = View::random(random, types.y, {job.job.z.length() / length});
  if (form == Form::BroadcastByTads)
    job.job.y = view(
        types.y, below(random, 2) == 0 ? Shape{length} : tads_of(job.job.z, job.dimension).front().extents);
  if (form == Form::InverseByTads) job.job.x = view(types.x, {1, length});
  const View wanted = name_tads(random, static_cast<Naming>(below(random, 4)), job);
  check_job(engine, job, wanted);
}

TableJob subtract_rows(const View& x, const View& y, const View& z) {
  return {{OpId::Subtract, x, y, z}, Form::BroadcastByTads, sd::broadcast::Subtract, {1}};
}

}  // namespace

int64_t TableJob::parts() const {
  int64_t each = 1;
  for (const int axis : dimension)
    each *= static_cast<size_t>(axis) < job.z.extents.size() ? job.z.extents[axis] : 1;
  return buffers[1].empty() ? std::max<int64_t>(1, job.z.length() / each) : std::ssize(buffers[1]);
}

void check_tables(const TableEngine& engine) {
  Random random(14);
  for (const Signature& signature : legacy_signatures()) {
    for (const Form form :
         {Form::Scalar, Form::ScalarByTads, Form::Broadcast, Form::BroadcastByTads, Form::InverseByTads}) {
      for (const Row row : table_of(signature.family, form <= Form::ScalarByTads))
        check_form(engine, random, form, row, signature.types);
    }
  }
}

void check_tad_overlap(const TableEngine& engine) {
  Random random(15);
  for (const Naming naming : {Naming::Axes, Naming::Buffers, Naming::Shuffled}) {
    const View x = View::random(random, DType::Int32, {9, 70});
    TableJob job = subtract_rows(x, x.with({70}, {1}), x);
    const View wanted = name_tads(random, naming, job);
    check_job(engine, job, wanted);
  }
}

void check_tad_refusals(const TableEngine& engine) {
  Random random(16);
  const TableJob good =
      subtract_rows(View::random(random, DType::Float32, {2, 3}), View::random(random, DType::Float32, {3}),
                    View::dense(DType::Float32, {2, 3}));
  const View untouched = good.job.z.cloned();
  const auto refuses = [&](const char* message, auto spoil) {
    TableJob bad = good;
    spoil(bad);
    CHECK_THROWS_WITH(engine(bad), says(message));
    CHECK_NOTHING_FOUND(find_difference(good.job.z, untouched));
  };
  refuses("unknown opNum 8 in the broadcast transform table", [](TableJob& bad) { bad.op_num = 8; });
  refuses("unknown opNum 9 in the scalar transform table",
          [](TableJob& bad) { bad = {bad.job, Form::Scalar, 9}; });
  refuses("dimension has axis 2, but x has rank 2", [](TableJob& bad) { bad.dimension = {2}; });
  refuses("dimension has axis -1", [](TableJob& bad) { bad.dimension = {-1}; });
  refuses("dimension has axis 1 twice", [](TableJob& bad) { bad.dimension = {1, 1}; });
  refuses("dimension must list from 0 to 2 axes of x, but has 3",
          [](TableJob& bad) { bad.dimension = {0, 1, 0}; });
  refuses("y has 3 elements, but a TAD has 2", [](TableJob& bad) { bad.dimension = {0}; });
  refuses("x and z differ in the number or the length of their TADs",
          [](TableJob& bad) { bad.job.z = bad.job.z.with({3, 2}, {2, 1}); });
  refuses("their length does not divide",
          [](TableJob& bad) { bad.buffers = {{{1, 4, 1, 0, 1, 'c'}, {0, 3}}}; });
  refuses("a TAD's offset puts it outside its array",
          [](TableJob& bad) { bad.buffers = {{{1, 3, 1, 0, 1, 'c'}, {4, 0}}}; });
}

}  // namespace dyad::test
