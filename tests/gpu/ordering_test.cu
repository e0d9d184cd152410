// Dyad's kernels may start before the work ahead of them has ended, and must still see all of its writes and
// disturb none of its reads. Each link of these chains changes a count, so one early access changes the
// total.
#include <dyad/dyad.h>
#include <loops/pairwise_transform.h>

#include "gpu/device.h"
#include "support/catch.h"

namespace dyad::test {
namespace {

using IntTransform = functions::pairwise_transforms::PairWiseTransform<int, int, int>;

// It lets the next kernel start at once, and is slow to begin its own work.
__device__ void dawdle() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  for (const auto start = clock64(); clock64() - start < 20'000;) {
  }
}

__global__ void add_one(const int* from, int* to, int64_t length) {
  dawdle();
  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x)
    to[i] = from[i] + 1;
}

__global__ void write_word(int64_t* word, int64_t value) {
  dawdle();
  *word = value;
}

template <class... Arguments>
void launch(void (*kernel)(Arguments...), unsigned blocks, unsigned threads, const Stream& stream,
            Arguments... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)...};
  require_cuda(cudaLaunchKernel(kernel, blocks, threads, addresses, 0, stream.get()));
}

class Chain {
 public:
  // Each link adds 1 to every element, except that a copy adds nothing.
  enum Link : uint8_t {
    kPlanned,
    kReversed,
    kStaged,
    kFused,
    kOnDevice,
    kFreshShapes,
    kForeign,
    kCopy,
    kOtherStream,
    kLinks
  };

  explicit Chain(int64_t length)
      : length_(length),
        info_(make_shape_info(DType::Int32, Shape{length})),
        device_info_(upload(info_)),
        from_(upload(std::vector<int>(length))),
        to_(upload(std::vector<int>(length))) {
    require_cuda(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming));
  }
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  ~Chain() { cudaEventDestroy(event_); }

  // Queues links in a random order, and returns what they add. The result is back where the input was.
  int queue(int pairs) {
    Random random(1);
    int added = 0;
    for (int i = 0; i < 2 * pairs; ++i) {
      const auto link = static_cast<Link>(below(random, kLinks));
      queue_link(link);
      added += link == kCopy ? 0 : 1;
      std::swap(from_, to_);
    }
    return added;
  }

  [[nodiscard]] int64_t count_equal_to(int wanted) const {
    return std::ranges::count(download<int>(from_.get(), length_), wanted);
  }

  Stream stream;

 private:
  void queue_link(Link link) {
    const int64_t backward = -1;
    const int64_t last = (length_ - 1) * int64_t{sizeof(int)};
    switch (link) {
      case kPlanned: return add(from_.get(), info_);
      // Other blocks wrote the elements that each block then reads.
      case kReversed:
        return add(from_.get() + last, make_shape_info(DType::Int32, Shape{length_}, &backward));
      case kStaged: return add_wide();
      case kFused: return add_fused();
      case kOnDevice: return add_with_device_shapes();
      case kFreshShapes:
        // The length is right only from just before the call until just after it.
        set_length(0);
        set_length(length_);
        add_with_device_shapes();
        set_length(1);
        return set_length(length_);
      case kForeign: return add_foreign(stream);
      case kCopy:
        return require_cuda(
            cudaMemcpyAsync(to_.get(), from_.get(), last + sizeof(int), cudaMemcpyDefault, stream.get()));
      default:
        order(stream, other_);
        add_foreign(other_);
        return order(other_, stream);
    }
  }

  void add(const char* x, const ShapeInfo& x_info) {
    require_ok(dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::Add, x, x_info.data(), one_.get(), scalar_.data(),
                              to_.get(), info_.data(), nullptr, 0, stream.get()));
  }

  // An operand that is wider than the op's type sends a call to tiles.
  void add_wide() {
    const ShapeInfo wide = make_shape_info(DType::Int64, Shape{});
    require_ok(dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::Add, from_.get(), info_.data(), one_.get(),
                              wide.data(), to_.get(), info_.data(), nullptr, 0, stream.get()));
  }

  void add_fused() {
    const dyad_input inputs[] = {{from_.get(), info_.data()}, {one_.get(), scalar_.data()}};
    const dyad_step step{DYAD_TRANSFORM, sd::pairwise::Add, 0, 1, nullptr, 0, 0};
    require_ok(dyad_cuda_exec_fused(inputs, 2, &step, 1, to_.get(), info_.data(), stream.get()));
  }

  void add_with_device_shapes() {
    dim3 dims;
    IntTransform::executeCudaShaped(dims, stream.address(), sd::pairwise::Add, from_.get(),
                                    words(device_info_), one_.get(), words(device_scalar_), to_.get(),
                                    words(device_info_), nullptr);
  }

  void add_foreign(const Stream& on) {
    launch(add_one, 64, 256, on, reinterpret_cast<const int*>(from_.get()), reinterpret_cast<int*>(to_.get()),
           length_);
  }

  void set_length(int64_t length) {
    launch(write_word, 1, 1, stream, reinterpret_cast<int64_t*>(device_info_.get()) + 1, length);
  }

  void order(const Stream& earlier, const Stream& later) {
    require_cuda(cudaEventRecord(event_, earlier.get()));
    require_cuda(cudaStreamWaitEvent(later.get(), event_));
  }

  int64_t length_;
  ShapeInfo info_, scalar_ = make_shape_info(DType::Int32, Shape{});
  DeviceBytes device_info_, from_, to_;
  DeviceBytes device_scalar_ = upload(scalar_), one_ = upload(std::array{1, 0});
  Stream other_;
  cudaEvent_t event_ = nullptr;
};

// These take one block, a part of the GPU, and many times the GPU.
constexpr int64_t kLengths[] = {1000, 300'001, 40'000'000};

TEST_CASE("a chain of Dyad's kernels, other kernels, copies and events keeps its order", "[large][order]") {
  for (const int64_t length : kLengths) {
    Chain chain(length);
    const int added = chain.queue(length > 1'000'000 ? 60 : 600);
    require_ok(dyad_cuda_synchronize(chain.stream.get()));
    CHECK(chain.count_equal_to(added) == length);
  }
}

TEST_CASE("such a chain keeps its order in a graph", "[large][order][graph]") {
  for (const int64_t length : kLengths) {
    Chain chain(length);
    int added = 0;
    Graph graph(chain.stream.get(), [&] { added = chain.queue(length > 1'000'000 ? 30 : 300); });
    for (int replay = 1; replay <= 3; ++replay) {
      CHECK(graph.run() == DYAD_OK);
      CHECK(chain.count_equal_to(replay * added) == length);
    }
  }
}

}  // namespace
}  // namespace dyad::test
