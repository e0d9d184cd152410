#include "support/programs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ops/promotion.h>

#include <map>

#include "support/catch.h"
#include "support/properties.h"

namespace dyad::test {
namespace {

struct TestStep {
  OpId op;
  int x, y;
  DType type = DType::None;
  std::vector<double> extras{};
};

struct TestProgram {
  std::vector<View> inputs;
  std::vector<TestStep> steps;
  View z;

  int add(OpId op, int x, int y) {
    steps.push_back({op, x, y});
    return static_cast<int>(inputs.size() + steps.size()) - 1;
  }

  [[nodiscard]] std::string describe() const {
    std::string text;
    for (const View& input : inputs) text += input.describe() + "\n";
    for (const TestStep& step : steps)
      text += fmt::format("{}{} of {}, {} as {}\n", name_of(step.op), step.extras, step.x, step.y,
                          name_of(step.type));
    return text + z.describe();
  }
};

std::vector<ShapeInfo> shape_infos(const std::vector<View>& views) {
  std::vector<ShapeInfo> infos;
  infos.reserve(views.size());
  for (const View& view : views) infos.push_back(view.shape_info());
  return infos;
}

void run_fused(const Backend& backend, const TestProgram& program) {
  std::vector<View> views = program.inputs;
  views.push_back(program.z);
  const auto infos = shape_infos(views);
  std::vector<dyad_step> steps;
  for (const TestStep& step : program.steps) {
    steps.push_back({static_cast<int>(op_of(step.op).family), op_num_of(step.op), step.x, step.y,
                     step.extras.data(), static_cast<int>(step.extras.size()), shape_info_bits(step.type)});
  }
  backend.reach(views, [&](const Addresses& data) {
    std::vector<dyad_input> inputs;
    for (size_t i = 0; i < program.inputs.size(); ++i) inputs.push_back({data[i], infos[i].data()});
    require_ok(backend.fused(inputs.data(), static_cast<int>(inputs.size()), steps.data(),
                             static_cast<int>(steps.size()), data.back(), infos.back().data()));
  });
}

// The jobs have one op and the same extras.
void run_batch(const Backend& backend, const std::vector<Job>& jobs) {
  std::vector<View> views;
  for (const Job& job : jobs) views.insert(views.end(), {job.x, job.y, job.z});
  const auto infos = shape_infos(views);
  backend.reach(views, [&](const Addresses& data) {
    std::vector<dyad_operands> items;
    for (size_t i = 0; i < views.size(); i += 3)
      items.push_back(
          {data[i], infos[i].data(), data[i + 1], infos[i + 1].data(), data[i + 2], infos[i + 2].data()});
    const Job& first = jobs.front();
    require_ok(backend.batch(first.family(), first.op_num(), items.data(), static_cast<int>(items.size()),
                             first.extras.data(), static_cast<int>(first.extras.size())));
  });
}

void check_program(const Backend& backend, const TestProgram& program) {
  std::vector<View> values;
  for (const View& input : program.inputs) values.push_back(input.paired_with(program.z.extents));
  for (const TestStep& step : program.steps) {
    const View x = values[step.x];
    const View y = values[step.y];
    const DType type = &step == &program.steps.back() ? program.z.type
                       : step.type != DType::None     ? step.type
                                                      : result_type(op_of(step.op), x.type, y.type);
    values.push_back(View::dense(type, x.extents));
    run_on_cpu({step.op, x, y, values.back(), step.extras});
  }
  const View wanted = program.z.holding(values.back());
  run_fused(backend, program);
  INFO(program.describe());
  CHECK_NOTHING_FOUND(find_difference(program.z, wanted));
}

TestProgram random_program(Random& random) {
  using enum DType;
  using enum OpId;
  static const std::vector<std::vector<DType>> kMixes{{Float32},
                                                      {Float32},
                                                      {Float64},
                                                      {Float16},
                                                      {Int32},
                                                      {Float32, BFloat16, Float16, UInt8, Int16},
                                                      {Int8, UInt16, Int64, Bool},
                                                      all_types(),
                                                      all_types()};
  static const std::vector kCommon{Add,    Add,           Subtract, ReverseSubtract, Multiply,
                                   Divide, ReverseDivide, Axpy,     MaxPairwise};
  const auto& mix = pick(random, kMixes);
  const bool is_long = below(random, 2) == 0;
  const bool is_packed = below(random, 2) == 0;
  const Shape shape = random_shape(random);
  const auto view = [&](DType type, const Shape& extents) {
    return is_packed ? View::random(random, type, extents) : View::scattered(random, type, extents);
  };

  TestProgram program;
  std::vector<DType> types(1 + below(random, is_long ? 10 : 4));
  for (DType& type : types) {
    const View input = view(type = pick(random, mix), random_input_shape(random, shape));
    program.inputs.push_back(is_long ? with_plain_values(random, input) : input);
  }
  for (const int64_t count = 1 + below(random, is_long ? 40 : 4); std::ssize(program.steps) < count;) {
    const Op& row =
        below(random, is_long ? 8 : 1) == 0 ? pick(random, kCatalogue) : op_of(pick(random, kCommon));
    if (row.arity > 2) continue;
    const auto recent =
        static_cast<int>(std::ssize(types) - 1 - below(random, std::min<int64_t>(std::ssize(types), 2)));
    const auto any = static_cast<int>(below(random, std::ssize(types)));
    TestStep step{row.id, recent, any, below(random, 5) == 0 ? pick(random, mix) : None,
                  pick(random, extras_to_try(row))};
    if (below(random, 2) == 0) std::swap(step.x, step.y);
    if (row.arity == 1) step.y = step.x;
    const DType type = step.type != None ? step.type : result_type(row, types[step.x], types[step.y]);
    if (!accepts(row.family, {types[step.x], types[step.y], type})) continue;
    program.steps.push_back(step);
    types.push_back(type);
  }
  const View& first = program.inputs.front();
  const bool in_place = first.type == types.back() && first.extents == shape && below(random, 2) == 0;
  program.z = in_place ? first : view(types.back(), shape);
  return program;
}

// Makes a value of each input, and only then uses them up, so that all are live at once.
TestProgram widest_program(std::vector<View> inputs, const View& z) {
  TestProgram program{std::move(inputs), {}, z};
  const auto count = static_cast<int>(program.inputs.size());
  for (int i = 0; i < count; ++i) program.add(OpId::Multiply, i, (i + 1) % count);
  int total = 0;
  for (int i = 0; i < count; ++i) total = program.add(OpId::Subtract, count + i, total);
  return program;
}

}  // namespace

View with_plain_values(Random& random, View view) {
  Values values(std::min<size_t>(view.storage->size() / size_of(view.type), 1009));
  std::ranges::generate(values, [&] { return uniform(random, 0.5L, is_float(view.type) ? 2 : 90); });
  view.storage = View::of(view.type, values, {std::ssize(*view.storage) / size_of(view.type)}).storage;
  return view;
}

Engine as_fused(const Backend& backend) {
  return [&backend](const Job& job) {
    run_fused(backend, {{job.x, job.y}, {{job.op, 0, 1, DType::None, job.extras}}, job.z});
  };
}

Engine as_batch(const Backend& backend) {
  return [&backend](const Job& job) { run_batch(backend, {job}); };
}

void check_random_programs(const Backend& backend, int trials) {
  Random random(7);
  for (int trial = 0; trial < trials; ++trial) check_program(backend, random_program(random));
}

void check_largest_programs(const Backend& backend) {
  Random random(8);
  for (const DType type : {DType::Int8, DType::Float32, DType::Float64}) {
    // Rank 12 has more strides than a kernel's arguments hold.
    for (const Shape& shape : {Shape{301, 270}, Shape(12, 2)}) {
      std::vector<View> inputs(32);  // This many fill one pass.
      for (View& input : inputs) input = with_plain_values(random, View::scattered(random, type, shape));
      check_program(backend, widest_program(inputs, View::scattered(random, type, shape)));
    }
  }
}

void check_long_programs(const Backend& backend) {
  Random random(9);
  for (const int64_t columns : {768, 1001}) {
    constexpr int64_t kRows = 2800;  // past the size at which the CPU streams z
    const auto floats = [&](const Shape& shape) {
      return with_plain_values(random, View::dense(DType::Float32, shape));
    };
    const View x = floats({kRows, columns});
    const View crossed = floats({columns, kRows}).with(x.extents, {1, kRows});
    for (const View& last : {x.cloned(), crossed}) {
      TestProgram program{
          {x, floats({kRows, 1}), floats({columns}), View::of(DType::Float32, {0.5}, {}), last}, {}, x};
      const int scaled =
          program.add(OpId::Divide, program.add(OpId::Subtract, 0, 1), program.add(OpId::Pow, 2, 3));
      program.add(OpId::Add, program.add(OpId::Multiply, scaled, 4), program.add(OpId::Pow, 4, 3));
      check_program(backend, program);
    }
  }
}

void check_program_refusals(const Backend& backend) {
  using enum OpId;
  const View x = View::of(DType::Float32, {1, 2, 3, 4, 5, 6}, {2, 3});
  const View z = View::dense(DType::Float32, {2, 3});
  const View untouched = z.cloned();
  const auto refuses = [&](const std::vector<View>& inputs, const std::vector<TestStep>& steps,
                           const char* message) {
    CHECK_THROWS_WITH(run_fused(backend, {inputs, steps, z}), says(message));
    CHECK_NOTHING_FOUND(find_difference(z, untouched));
  };
  refuses({x}, {{Add, 0, 0}, {Add, 1, 2}},
          "step 1: Add: y is value 2, but the inputs and earlier steps are values 0 to 1");
  refuses({x}, {{Add, -1, 0}}, "step 0: Add: x is value -1");
  refuses({x}, {{Add, 0, 0}, {Axpy, 1, 0}}, "step 1: Axpy: needs 1 extra parameter, but got 0");
  refuses({x}, {{CompareAndSet, 0, 0, DType::None, {0, 0, 0, 99}}},
          "step 0: CompareAndSet: the last extra parameter is 99");
  refuses({x}, {{ShiftLeft, 0, 0}, {Add, 0, 0}},
          "step 0: ShiftLeft: x is float32, but an int op takes integers");
  refuses({x}, {{Add, 0, 0}, {LessThan, 0, 1}}, "step 1: LessThan: z is float32, but must be bool");
  refuses({x}, std::vector<TestStep>(DYAD_MAX_STEPS + 1, {Add, 0, 0}),
          "step 10000: a formula takes up to 10000 steps");
  refuses(std::vector(DYAD_MAX_INPUTS + 1, x), {{Add, 0, 0}}, "takes up to 1000 inputs");
  refuses({x}, {}, "needs a step");
  refuses({}, {{Add, 0, 0}}, "step 0: Add: x is value 0");
  refuses({x, View::dense(DType::Int8, {4})}, {{Add, 0, 0}},
          "input 1 has shape (4,), which neither broadcasts to z's shape (2, 3)");

  backend.reach({x, z}, [&](const Addresses& data) {
    const ShapeInfo info = z.shape_info();
    const dyad_input input{data[0], info.data()};
    const auto message = [&](const dyad_input* inputs, std::vector<dyad_step> steps, const int64_t* z_info) {
      CHECK(backend.fused(inputs, 1, steps.empty() ? nullptr : steps.data(), 2, data[1], z_info) ==
            DYAD_BAD_ARGUMENT);
      return std::string(dyad_last_error());
    };
    const dyad_step add{};
    CHECK_THAT(message(&input, {add, {0, 77, 0, 0, nullptr, 0, 0}}, info.data()),
               says("step 1: unknown opNum 77"));
    CHECK_THAT(message(&input, {{0, 0, 0, 0, nullptr, 0, 1 << 9}, add}, info.data()),
               says("step 0: Add: its type 0x200"));
    CHECK_THAT(message(nullptr, {add, add}, info.data()), says("inputs is null"));
    CHECK_THAT(message(&input, {}, info.data()), says("steps is null"));
    CHECK_THAT(message(&input, {add, add}, nullptr), says("z's shape info is null"));
  });
  CHECK_NOTHING_FOUND(find_difference(z, untouched));
}

void check_random_batches(const Backend& backend) {
  Random random(10);
  const std::vector<Signature> signatures = all_signatures();
  const auto check_batch = [&](const std::vector<Job>& jobs) {
    std::map<const void*, View> twins;
    const auto twin = [&](View view) {
      view.storage = twins.try_emplace(view.storage.get(), view.cloned()).first->second.storage;
      return view;
    };
    std::vector<Job> one_by_one;
    one_by_one.reserve(jobs.size());
    for (const Job& job : jobs)
      one_by_one.push_back({job.op, twin(job.x), twin(job.y), twin(job.z), job.extras});
    std::ranges::for_each(one_by_one, run_on_cpu);
    run_batch(backend, jobs);
    for (size_t i = 0; i < jobs.size(); ++i) {
      INFO(jobs[i].describe());
      CHECK_NOTHING_FOUND(find_difference(jobs[i].z, one_by_one[i].z));
    }
  };

  for (int trial = 0; trial < 40; ++trial) {
    const Job model = random_dense_job(random, signatures, 0);
    std::vector<Job> jobs(trial < 2 ? 700 : 1 + below(random, 20), model);
    for (Job& job : jobs) {
      const Shape shape{below(random, 3) + below(random, 2),
                        below(random, below(random, 9) == 0 ? 5000 : 70)};
      const bool is_scattered = shape[0] * shape[1] > 0 && below(random, 5) == 0;
      const auto view = [&](DType type, const Shape& extents) {
        return is_scattered ? View::scattered(random, type, extents) : View::random(random, type, extents);
      };
      const bool mixes_types = model.entry().family != Family::Int && below(random, 6) == 0;
      job.x = view(model.x.type, below(random, 8) == 0 ? Shape{} : shape);
      job.y = view(mixes_types ? DType::Int16 : model.y.type, below(random, 4) == 0 ? Shape{} : shape);
      job.z = job.x.extents == shape && job.x.type == model.z.type && below(random, 2) == 0
                  ? job.x
                  : view(model.z.type, shape);
    }
    check_batch(jobs);
  }

  // Pieces of one buffer, at every alignment. The second time, each item reads what the one before wrote.
  for (const int64_t lag : {0, 1}) {
    const View all = with_plain_values(random, View::dense(DType::Float32, {600 * 999}));
    std::vector<Job> jobs;
    const auto piece = [&](int64_t index) { return all.with({999}, {1}, index * 999); };
    for (int64_t i = 1; i < 600; ++i)
      jobs.push_back({OpId::Subtract, piece(i), piece(lag * (i - 1)), piece(i)});
    check_batch(jobs);
  }
}

void check_batch_refusals(const Backend& backend) {
  const View x = View::of(DType::Float32, {1, 2, 3});
  const View z = View::dense(DType::Float32, {3});
  const View untouched = z.cloned();
  CHECK_THROWS_WITH(
      run_batch(backend, {{OpId::Add, x, x, z}, {OpId::Add, x, View::dense(DType::Int8, {2}), x.cloned()}}),
      says("item 1: y has shape (2,)"));
  CHECK_THROWS_WITH(run_batch(backend, {{OpId::Axpy, x, x, z}}), says("Axpy: needs 1 extra parameter"));
  CHECK_NOTHING_FOUND(find_difference(z, untouched));

  CHECK(backend.batch(0, 0, nullptr, 0, nullptr, 0) == DYAD_OK);
  for (const auto& [op_num, count, message] :
       {std::tuple{77, 0, "unknown opNum 77"}, {0, -1, "cannot be -1 items"}, {0, 1, "items is null"}}) {
    CHECK(backend.batch(0, op_num, nullptr, count, nullptr, 0) == DYAD_BAD_ARGUMENT);
    CHECK_THAT(dyad_last_error(), says(message));
  }
}

}  // namespace dyad::test
