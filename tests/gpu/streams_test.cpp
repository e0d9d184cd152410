// Errors, graphs, streams and host memory.
#include <dyad/dyad.h>
#include <loops/pairwise_transform.h>

#include <dyad/dyad.hpp>
#include <future>
#include <numeric>

#include "gpu/device.h"
#include "support/catch.h"
#include "support/refusals.h"

namespace dyad::test {
namespace {

using Floats = functions::pairwise_transforms::PairWiseTransform<float, float, float>;
using Numbers = std::vector<float>;

struct Arrays {
  DeviceBytes x = upload(Numbers{1, 2, 3, 4, 5, 6, 0});
  DeviceBytes y = upload(Numbers{10, 20, 30, 40, 50, 60, 0});
  DeviceBytes z = upload(Numbers(7));
  DeviceBytes matrix = upload(RawCall().shape_info[kZ]);
  DeviceBytes too_short = upload(make_shape_info(DType::Float32, Shape{5}));
  Stream stream;
  dim3 dims;

  void launch(int op, const DeviceBytes& y_info, void* extras = nullptr) {
    Floats::executeCudaShaped(dims, stream.address(), op, x.get(), words(matrix), y.get(), words(y_info),
                              z.get(), words(matrix), extras);
  }

  [[nodiscard]] Numbers result() const { return download<float>(z.get(), 6); }
};

void overwrite(const DeviceBytes& buffer, const auto& items) {
  require_cuda(
      cudaMemcpy(buffer.get(), items.data(), items.size() * sizeof items[0], cudaMemcpyHostToDevice));
}

TEST_CASE_METHOD(Arrays, "a captured call reads its shape infos and extras anew at each replay", "[graph]") {
  const DeviceBytes y_info = upload(make_shape_info(DType::Float32, Shape{2, 3}));
  const DeviceBytes alpha = upload(Numbers{2});
  Graph graph(stream.get(), [&] { launch(sd::pairwise::Axpy, y_info, alpha.get()); });
  CHECK(result() == Numbers(6));
  CHECK(graph.run() == DYAD_OK);
  CHECK(result() == Numbers{12, 24, 36, 48, 60, 72});

  overwrite(y_info, make_shape_info(DType::Float32, Shape{3}));
  overwrite(alpha, Numbers{-1});
  CHECK(graph.run() == DYAD_OK);
  CHECK(result() == Numbers{9, 18, 27, 6, 15, 24});

  overwrite(y_info, make_shape_info(DType::Float32, Shape{4}));
  CHECK(graph.run() == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("Axpy: y (4 elements) neither broadcasts"));
}

TEST_CASE_METHOD(Arrays, "a captured call covers an array that is longer than its grid", "[large][graph]") {
  Numbers counting(10'000'001);
  std::iota(counting.begin(), counting.end(), 0.0F);
  x = z = upload(counting);
  matrix = upload(make_shape_info(DType::Float32, Shape{std::ssize(counting)}));
  const DeviceBytes scalar = upload(make_shape_info(DType::Float32, Shape{}));
  Graph graph(stream.get(), [&] { launch(sd::pairwise::Add, scalar); });
  CHECK(graph.run() == DYAD_OK);
  std::iota(counting.begin(), counting.end(), 10.0F);
  const bool matches = download<float>(z.get(), counting.size()) == counting;
  CHECK(matches);
}

TEST_CASE_METHOD(Arrays, "a call that copies an overlapping input can be captured", "[graph]") {
  const ShapeInfo five = make_shape_info(DType::Float32, Shape{5});
  Graph graph(stream.get(), [&] {
    require_ok(dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::Add, x.get(), five.data(), x.get(), five.data(),
                              x.get() + sizeof(float), five.data(), nullptr, 0, stream.get()));
  });
  CHECK(graph.run() == DYAD_OK);
  CHECK(download<float>(x.get(), 6) == Numbers{1, 2, 4, 6, 8, 10});
}

TEST_CASE_METHOD(Arrays, "under capture, the graph's own memory is told from host memory", "[graph]") {
  const ShapeInfo six = make_shape_info(DType::Float32, Shape{6});
  const auto add = [&](const void* input, void* output) {
    return dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::Add, input, six.data(), y.get(), six.data(), output,
                          six.data(), nullptr, 0, stream.get());
  };
  Graph graph(stream.get(), [&] {
    void* temporary = nullptr;
    require_cuda(cudaMallocAsync(&temporary, 6 * sizeof(float), stream.get()));
    CHECK(add(Numbers(6).data(), temporary) == DYAD_BAD_ARGUMENT);
    CHECK(add(x.get(), temporary) == DYAD_OK);
    CHECK(add(temporary, z.get()) == DYAD_OK);
    require_cuda(cudaFreeAsync(temporary, stream.get()));
  });
  CHECK(graph.run() == DYAD_OK);
  CHECK(result() == Numbers{21, 42, 63, 84, 105, 126});
}

TEST_CASE_METHOD(Arrays, "dyad_cuda_exec refuses a bad call before it launches") {
  for (const auto& list : {operand_refusals(), op_refusals()}) {
    for (const auto& [message, call] : list) {
      CHECK(dyad_cuda_exec(call.family, call.op_num, call.pointer(kX, x.get()), call.info(kX),
                           call.pointer(kY, y.get()), call.info(kY), call.pointer(kZ, z.get()), call.info(kZ),
                           call.extras.data(), static_cast<int>(call.extras.size()),
                           stream.get()) == DYAD_BAD_ARGUMENT);
      CHECK_THAT(dyad_last_error(), says(message));
    }
  }
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
  CHECK(result() == Numbers(6));
}

TEST_CASE_METHOD(Arrays, "a kernel that finds a fault writes nothing, and the fault is reported once") {
  for (const Refusal& refusal : operand_refusals()) {
    const RawCall& call = refusal.call;
    const std::array infos{upload(call.shape_info[kX]), upload(call.shape_info[kY]),
                           upload(call.shape_info[kZ])};
    const DeviceBytes extras = upload(Numbers(call.extras.begin(), call.extras.end()));
    const auto launch_and_wait = [&] {
      Floats::executeCudaShaped(dims, stream.address(), call.op_num, call.pointer(kX, x.get()),
                                words(infos[kX]), call.pointer(kY, y.get()), words(infos[kY]),
                                call.pointer(kZ, z.get()), words(infos[kZ]), extras.get());
      require_ok(dyad_cuda_synchronize(stream.get()));
    };
    CHECK_THROWS_WITH(launch_and_wait(), says(refusal.message));
    CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
  }
  Floats::executeCudaShaped(dims, stream.address(), 0, x.get(), words(too_short), z.get(), words(too_short),
                            z.get() + sizeof(float), words(too_short), nullptr);
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("y overlaps z"));
  CHECK(result() == Numbers(6));
}

TEST_CASE_METHOD(Arrays, "one element may be on the host, and no more") {
  const ShapeInfo scalar = make_shape_info(DType::Float32, Shape{});
  const RawCall call;
  Numbers host(6, 60);
  const auto divide = [&](const int64_t* y_info, void* result_data) {
    return dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::ReverseDivide, x.get(), call.info(kX), host.data(),
                          y_info, result_data, call.info(kZ), nullptr, 0, stream.get());
  };
  CHECK(divide(call.info(kY), z.get()) == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("y is in pageable host memory"));
  CHECK(divide(scalar.data(), host.data()) == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("z is in pageable host memory"));

  CHECK(divide(scalar.data(), z.get()) == DYAD_OK);
  host[0] = 1;  // it was read during the call
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
  CHECK(result() == Numbers{60, 30, 20, 15, 12, 10});

  Floats::executeCudaShaped(dims, stream.address(), sd::pairwise::ReverseSubtract, host.data(),
                            reinterpret_cast<const sd::LongType*>(scalar.data()), y.get(), words(matrix),
                            z.get(), words(matrix), nullptr);
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
  CHECK(result() == Numbers{9, 19, 29, 39, 49, 59});
}

TEST_CASE("arrays of different streams need a stream, and calls on them can be captured", "[graph]") {
  const Stream first;
  const Stream second;
  const auto x = dyad::Array<float>::of({1, 2}).to(Device::gpu(first.get()));
  const auto y = x.to(Device::gpu(second.get()));
  const auto none = dyad::Array<float>::empty({0}, x.device());
  CHECK_THROWS_WITH(x + y, says("different streams"));
  const auto fused = dyad::fuse<float, float>([](auto a, auto b) { return a * a + b; });
  Graph graph(first.get(), [&] {
    fused(none + 1, none);
    fused(x + 1, y, x, first.get());
    dyad::Batch(sd::pairwise::Add).add(x, 1, x).add(y, y, y).run(first.get());
  });
  CHECK(graph.run() == DYAD_OK);
  CHECK(x.to_vector() == Numbers{6, 12});
  CHECK(y.to_vector() == Numbers{2, 4});
}

TEST_CASE_METHOD(Arrays, "a fault belongs to a stream, whichever handle names it") {
  Floats::executeCudaShaped(dims, nullptr, 0, x.get(), words(matrix), y.get(), words(too_short), z.get(),
                            words(matrix), nullptr);
  CHECK(dyad_cuda_synchronize(cudaStreamPerThread) == DYAD_OK);
  CHECK(dyad_cuda_synchronize(cudaStreamLegacy) == DYAD_BAD_ARGUMENT);
}

TEST_CASE_METHOD(Arrays, "the null stream waits for the faults of a non-blocking one") {
  launch(sd::pairwise::Add, matrix);
  delay(stream.get());
  launch(sd::pairwise::Add, too_short);
  CHECK(dyad_cuda_synchronize(nullptr) == DYAD_BAD_ARGUMENT);
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
}

TEST_CASE_METHOD(Arrays, "the next call on a stream reports its fault, once, and writes nothing",
                 "[faults]") {
  const ShapeInfo six = make_shape_info(DType::Float32, Shape{6});
  const auto add_on = [&](cudaStream_t chosen, void* output) {
    return dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::Add, x.get(), six.data(), y.get(), six.data(), output,
                          six.data(), nullptr, 0, chosen);
  };
  const auto cause_fault = [&] {
    launch(sd::pairwise::Subtract, too_short);
    require_cuda(cudaStreamSynchronize(stream.get()));
  };
  const auto view = AnyArray::view(z.get(), DType::Float32, Shape{6}, Device::gpu(stream.get()));
  const DeviceBytes elsewhere = allocate(6 * sizeof(float));
  const Stream other;

  cause_fault();
  CHECK(add_on(other.get(), elsewhere.get()) == DYAD_OK);
  CHECK(add_on(stream.get(), z.get()) == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("Subtract: an earlier call wrote nothing, because y (5 elements)"));
  cause_fault();
  CHECK_THROWS_WITH(launch(sd::pairwise::Add, matrix), says("an earlier call"));
  cause_fault();
  CHECK_THROWS_WITH(view.copy(DType::Float32, Device::cpu()), says("an earlier call"));
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
  CHECK(result() == Numbers(6));

  CHECK(add_on(stream.get(), z.get()) == DYAD_OK);
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
  CHECK(result() == Numbers{11, 22, 33, 44, 55, 66});
  require_ok(dyad_cuda_synchronize(other.get()));
}

TEST_CASE_METHOD(Arrays, "a call reports a fault without waiting for its stream", "[faults]") {
  launch(sd::pairwise::Add, too_short);
  require_cuda(cudaStreamSynchronize(stream.get()));
  delay(stream.get());
  CHECK_THROWS_WITH(launch(sd::pairwise::Add, matrix), says("an earlier call"));
  CHECK(cudaStreamQuery(stream.get()) == cudaErrorNotReady);
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
}

TEST_CASE_METHOD(Arrays, "a graph's fault reaches the next call that is not captured", "[faults][graph]") {
  Graph graph(stream.get(), [&] { launch(sd::pairwise::Add, too_short); });
  graph.launch();
  require_cuda(cudaDeviceSynchronize());
  CHECK_NOTHROW(Graph(stream.get(), [&] { launch(sd::pairwise::Add, matrix); }));
  CHECK_THROWS_WITH(launch(sd::pairwise::Add, matrix), says("an earlier call"));
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_OK);
}

TEST_CASE_METHOD(Arrays, "the faults of streams that are gone are kept apart, up to a limit",
                 "[faults][large]") {
  constexpr int kLimit = 1024;
  // A call may report a fault that was past the limit, and then launches nothing.
  const auto leave_faults = [&](int count) {
    int reported = 0;
    while (count > 0) {
      Stream gone;
      try {
        Floats::executeCudaShaped(dims, gone.address(), 0, x.get(), words(matrix), y.get(), words(too_short),
                                  z.get(), words(matrix), nullptr);
        --count;
      } catch (const std::runtime_error&) {
        ++reported;
      }
      require_cuda(cudaStreamSynchronize(gone.get()));
    }
    return reported;
  };
  CHECK(leave_faults(kLimit - 1) == 0);
  launch(sd::pairwise::Subtract, too_short);
  require_cuda(cudaDeviceSynchronize());
  CHECK(dyad_cuda_synchronize(Stream().get()) == DYAD_OK);
  CHECK(dyad_cuda_synchronize(stream.get()) == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("Subtract"));

  const int reported = leave_faults(100);
  int collected = 0;
  while (dyad_cuda_synchronize(nullptr) == DYAD_BAD_ARGUMENT) ++collected;
  CHECK(collected <= kLimit + 1);
  CHECK(reported + collected == kLimit - 1 + 100);
}

void check_threads(size_t calls) {
  std::vector<Arrays> arrays(12);
  std::vector<std::future<int>> mistakes;
  for (size_t i = 0; i < arrays.size(); ++i) {
    // Each thread's first CUDA call is Dyad's.
    mistakes.push_back(std::async(std::launch::async, [&own = arrays[i], i, calls] {
      int count = 0;
      for (size_t call = 0; call < calls; ++call) {
        const bool is_bad = (call + i) % 3 == 0;
        own.launch(sd::pairwise::Add, is_bad ? own.too_short : own.matrix);
        count += dyad_cuda_synchronize(own.stream.get()) == (is_bad ? DYAD_BAD_ARGUMENT : DYAD_OK) ? 0 : 1;
      }
      return count;
    }));
  }
  for (size_t i = 0; i < arrays.size(); ++i) {
    CHECK(mistakes[i].get() == 0);
    CHECK(arrays[i].result() == Numbers{11, 22, 33, 44, 55, 66});
  }
}

TEST_CASE("threads on their own streams get their own results and faults", "[threads]") { check_threads(3); }

TEST_CASE("threads keep their results and faults apart over many calls", "[large]") { check_threads(40); }

}  // namespace
}  // namespace dyad::test
