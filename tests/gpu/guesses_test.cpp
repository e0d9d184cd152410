// Calls that the host plans from what it remembers of shape infos on the device.
#include <cuda.h>
#include <loops/broadcasting.h>
#include <loops/cuda/job.h>
#include <loops/pairwise_transform.h>

#include <future>
#include <optional>

#include "cuda/tuning.h"
#include "gpu/device.h"
#include "support/catch.h"
#include "support/legacy_classes.h"

namespace dyad::test {
namespace {

using Floats = functions::pairwise_transforms::PairWiseTransform<float, float, float>;
using Broadcasts = functions::broadcast::Broadcast<float, float, float>;

// Subtractions on the same addresses, whatever the shapes. The arrays have room for a square of this side.
class Calls {
 public:
  explicit Calls(int64_t side = 40)
      : x_(View::random(random_, DType::Float32, {side * side})),
        y_(View::random(random_, DType::Float32, {side * side})),
        z_(View::dense(DType::Float32, {side * side})) {}

  [[nodiscard]] Job job(const Shape& shape, bool transposes_y = false) const {
    const Shape strides{shape[1], 1};
    return {OpId::Subtract, x_.with(shape, strides),
            y_.with(shape, transposes_y ? Shape{1, shape[0]} : strides), z_.with(shape, strides)};
  }

  // Clears z and rewrites the shape infos, in the stream's order.
  void set(const Job& next) {
    const std::array infos{next.x.shape_info(), next.y.shape_info(), next.z.shape_info()};
    require_cuda(cudaMemcpyAsync(infos_.get(), infos.data(), sizeof infos, cudaMemcpyDefault, stream.get()));
    require_cuda(
        cudaMemcpyAsync(data_[kZ].get(), z_.data(), z_.storage->size(), cudaMemcpyDefault, stream.get()));
  }

  [[nodiscard]] const LongType* info(ptrdiff_t operand) const {
    return words(infos_) + operand * kMaxShapeInfoWords;
  }

  void launch(const LongType* y_info = nullptr) {
    dim3 dims;
    Floats::executeCudaShaped(dims, stream.address(), sd::pairwise::Subtract, data_[kX].get(), info(kX),
                              data_[kY].get(), y_info != nullptr ? y_info : info(kY), data_[kZ].get(),
                              info(kZ), nullptr);
  }

  // Subtracts y's first row from each of x's TADs.
  void launch_by_tads(const DeviceBytes& row, const DeviceBytes& offsets) {
    Broadcasts::execBroadcast(dim3(), stream.address(), sd::broadcast::Subtract, data_[kX].get(), info(kX),
                              data_[kY].get(), words(row), data_[kZ].get(), info(kZ), nullptr, 0, words(row),
                              words(offsets), nullptr, nullptr);
  }

  void teach(const Job& usual) {
    set(usual);
    for (int call = 0; call < 2; ++call) {
      launch();
      require_ok(dyad_cuda_synchronize(stream.get()));
    }
  }

  // Whether z's storage holds the CPU's results for the job, or is untouched if there is none.
  [[nodiscard]] bool has_results_of(std::optional<Job> done) const {
    const View wanted = z_.cloned();
    if (done) {
      done->z.storage = wanted.storage;
      run_on_cpu(*done);
    }
    const View got = z_.cloned();
    *got.storage = download<char>(data_[kZ].get(), z_.storage->size());
    return find_difference(got, wanted).empty();
  }

  Stream stream;

 private:
  Random random_{1};
  View x_, y_, z_;
  DeviceBytes data_[kOperandCount] = {copy_of(x_), copy_of(y_), copy_of(z_)};
  DeviceBytes infos_ = allocate(kOperandCount * sizeof(ShapeInfo));

  static DeviceBytes copy_of(const View& view) { return upload(*view.storage); }
};

// Whether the work would launch a kernel from a plan of the host's. Any other has all the shared memory that
// tiles can need, or is the splitter, which has none.
bool is_guessed(cudaStream_t stream, const std::function<void()>& work) {
  cudaGraph_t graph = nullptr;
  require_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  work();
  require_cuda(cudaStreamEndCapture(stream, &graph));
  std::array<cudaGraphNode_t, 8> nodes{};
  size_t count = nodes.size();
  require_cuda(cudaGraphGetNodes(graph, nodes.data(), &count));
  const bool found = std::any_of(nodes.begin(), nodes.begin() + count, [](cudaGraphNode_t node) {
    cudaGraphNodeType type{};
    require_cuda(cudaGraphNodeGetType(node, &type));
    CUDA_KERNEL_NODE_PARAMS kernel{};
    if (type == cudaGraphNodeTypeKernel)
      require_cuda(static_cast<cudaError_t>(DYAD_DRIVER(cuGraphKernelNodeGetParams)(node, &kernel)));
    return kernel.sharedMemBytes != 0 && kernel.sharedMemBytes != gpu::kMaxSharedBytes;
  });
  require_cuda(cudaGraphDestroy(graph));
  return found;
}

bool is_guessed(Calls& calls) {
  return is_guessed(calls.stream.get(), [&] { calls.launch(); });
}

TEST_CASE_METHOD(Calls, "the third call with the same shape infos is planned on the host", "[guesses]") {
  for (const Shape& shape : {Shape{37, 39}, Shape{5, 38}}) {
    set(job(shape));
    launch();
    require_ok(dyad_cuda_synchronize(stream.get()));
    CHECK_FALSE(is_guessed(*this));
    launch();
    require_ok(dyad_cuda_synchronize(stream.get()));
    CHECK(is_guessed(*this));
  }
}

TEST_CASE_METHOD(Calls, "shape infos that change at every call get no guess", "[guesses]") {
  for (int64_t call = 0; call < 8; ++call) {
    set(job({11, 12 + call % 2}));
    launch();
    require_ok(dyad_cuda_synchronize(stream.get()));
    CHECK_FALSE(is_guessed(*this));
  }
}

TEST_CASE("shape infos may be rewritten in stream order, and between a graph's replays", "[guesses][graph]") {
  Calls calls(1000);
  // These get a small grid, a large one, and tiles.
  const Job jobs[] = {calls.job({2, 3}), calls.job({1000, 999}), calls.job({999, 1000}, true)};
  for (const Job& usual : jobs) {
    for (const Job& actual : jobs) {
      calls.teach(usual);
      REQUIRE(is_guessed(calls));
      Graph graph(calls.stream.get(), [&] { calls.launch(); });
      calls.set(actual);
      calls.launch();
      CHECK(dyad_cuda_synchronize(calls.stream.get()) == DYAD_OK);
      CHECK(calls.has_results_of(actual));

      for (const Job& replayed : {actual, usual}) {
        calls.set(replayed);
        CHECK(graph.run() == DYAD_OK);
        CHECK(calls.has_results_of(replayed));
      }
    }
  }
}

TEST_CASE("a guess at a long array gives each thread several packs", "[guesses][large]") {
  Calls calls(3500);
  const Job long_job = calls.job({3499, 3499});
  REQUIRE(long_job.z.length() > 2 * gpu::kLeastLoopingThreads * 4);
  calls.teach(long_job);
  REQUIRE(is_guessed(calls));
  calls.set(long_job);
  calls.launch();
  CHECK(dyad_cuda_synchronize(calls.stream.get()) == DYAD_OK);
  CHECK(calls.has_results_of(long_job));
}

TEST_CASE("bad shapes after a good guess write nothing, and report a fault once", "[guesses][graph]") {
  Calls calls(1000);
  for (const Job& usual : {calls.job({2, 3}), calls.job({999, 1000}, true)}) {
    calls.teach(usual);
    Graph graph(calls.stream.get(), [&] { calls.launch(); });
    Job bad = usual;
    bad.y = bad.y.with({5}, {1});
    calls.set(bad);
    // The host comes to guess the bad shapes, and must still leave them to the kernel.
    for (int call = 0; call < 4; ++call) {
      calls.launch();
      CHECK(dyad_cuda_synchronize(calls.stream.get()) == DYAD_BAD_ARGUMENT);
      CHECK_THAT(dyad_last_error(), says("y (5 elements) neither broadcasts"));
      CHECK(dyad_cuda_synchronize(calls.stream.get()) == DYAD_OK);
    }
    CHECK(graph.run() == DYAD_BAD_ARGUMENT);
    CHECK(calls.has_results_of({}));

    calls.set(usual);
    calls.launch();
    CHECK(dyad_cuda_synchronize(calls.stream.get()) == DYAD_OK);
    CHECK(calls.has_results_of(usual));
  }
}

TEST_CASE_METHOD(Calls, "a shape info may be freed, and its address reused for another", "[guesses]") {
  const Job usual = job({6, 7});
  Job by_row = usual;
  by_row.y = usual.y.with({7}, {1});
  const void* first_address = nullptr;
  // Each buffer is just long enough, so memcheck would see a guess that reads past a shorter one.
  for (const Job& each : {usual, job({6, 7}, true), by_row, usual}) {
    const size_t bytes = words_read(std::ssize(each.y.extents)) * sizeof(int64_t);
    const DeviceBytes y_info = allocate(bytes);
    if (first_address == nullptr) first_address = y_info.get();
    REQUIRE(y_info.get() == first_address);
    require_cuda(
        cudaMemcpyAsync(y_info.get(), each.y.shape_info().data(), bytes, cudaMemcpyDefault, stream.get()));
    for (int call = 0; call < 3; ++call) {
      set(each);
      launch(words(y_info));
      CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
      CHECK(has_results_of(each));
    }
    CHECK(is_guessed(stream.get(), [&] { launch(words(y_info)); }));
  }
}

TEST_CASE_METHOD(Calls, "TAD buffers may change between a graph's replays", "[guesses][tads][graph]") {
  Job by_rows = job({3, 8});
  by_rows.y = by_rows.y.with({8}, {1});
  Job by_columns = by_rows;
  by_columns.y = by_rows.y.with({3, 1}, {8, 1});
  const DeviceBytes row = allocate(sizeof(ShapeInfo));
  const DeviceBytes offsets = allocate(8 * sizeof(int64_t));
  const auto describe = [&](int64_t length, int64_t stride, const Shape& starts) {
    set(by_rows);
    const ShapeInfo info = make_shape_info(DType::Float32, Shape{length}, &stride);
    require_cuda(cudaMemcpyAsync(row.get(), info.data(), sizeof info, cudaMemcpyDefault, stream.get()));
    require_cuda(cudaMemcpyAsync(offsets.get(), starts.data(), starts.size() * sizeof(int64_t),
                                 cudaMemcpyDefault, stream.get()));
  };
  const auto subtract = [&] { launch_by_tads(row, offsets); };
  for (int call = 0; call < 2; ++call) {
    describe(8, 1, {0, 8, 16});
    subtract();
    require_ok(dyad_cuda_synchronize(stream.get()));
  }
  REQUIRE(is_guessed(stream.get(), subtract));
  Graph graph(stream.get(), subtract);
  const auto replay = [&](int64_t length, int64_t stride, const Shape& starts) {
    describe(length, stride, starts);
    return graph.run();
  };
  CHECK(replay(8, 1, {0, 8, 16}) == DYAD_OK);
  CHECK(has_results_of(by_rows));
  CHECK(replay(8, 1, {16, 0, 8}) == DYAD_OK);
  CHECK(has_results_of(by_rows));
  CHECK(replay(3, 8, {0, 1, 2, 3, 4, 5, 6, 7}) == DYAD_OK);
  CHECK(has_results_of(by_columns));
  CHECK(replay(8, 1, {0, 8, 17}) == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("outside its array"));
  CHECK(has_results_of({}));
  CHECK(replay(5, 1, {0, 8, 16}) == DYAD_BAD_ARGUMENT);
  CHECK(has_results_of({}));
}

TEST_CASE_METHOD(Calls, "the oldest addresses are forgotten", "[guesses][large]") {
  const Job usual = job({4, 5});
  teach(usual);
  REQUIRE(is_guessed(*this));
  const DeviceBytes others = upload(std::vector(gpu::kRememberedLists, usual.y.shape_info()));
  for (size_t i = 0; i < gpu::kRememberedLists; ++i) launch(words(others) + i * kMaxShapeInfoWords);
  require_ok(dyad_cuda_synchronize(stream.get()));
  CHECK_FALSE(is_guessed(*this));
  CHECK(has_results_of(usual));
}

TEST_CASE("threads share a shape info, and rewrite their own", "[guesses][threads]") {
  std::vector<Calls> calls(8);
  const DeviceBytes scalar = upload(make_shape_info(DType::Float32, Shape{}));
  std::vector<std::future<int>> mistakes;
  mistakes.reserve(calls.size());
  for (Calls& own : calls) {
    mistakes.push_back(std::async(std::launch::async, [&] {
      int count = 0;
      for (int64_t call = 0; call < 40; ++call) {
        Job next = own.job({1 + call / 4, 33});
        next.y = next.y.with({}, {});
        own.set(next);
        own.launch(words(scalar));
        count += dyad_cuda_synchronize(own.stream.get()) == DYAD_OK && own.has_results_of(next) ? 0 : 1;
      }
      return count;
    }));
  }
  for (auto& count : mistakes) CHECK(count.get() == 0);
}

}  // namespace
}  // namespace dyad::test
