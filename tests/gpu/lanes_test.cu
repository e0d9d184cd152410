// The words of the lane vocabulary that a GPU computes in its own way.
#include <ops/lanes/scalar.h>

#include "gpu/device.h"
#include "support/catch.h"

namespace dyad::test {
namespace {

constexpr unsigned kSignificands = 1 << 23;
constexpr unsigned kThreads = 256;

__global__ void find_wrong_inverse(unsigned exponent, unsigned* wrong) {
  const unsigned bits = exponent * kSignificands + blockIdx.x * kThreads + threadIdx.x;
  const detail::Scalar<float> value = detail::ieee::bit_cast<float>(bits);
  if (inverse_of_ordinary(value) != detail::Scalar<float>(1) / value) *wrong = bits;
}

TEST_CASE("the inverse of an ordinary float is the correctly rounded one") {
  unsigned biased_exponent = GENERATE(1, 127, 128, 252);
  const DeviceBytes wrong = upload(std::array{0U});
  char* address = wrong.get();
  void* arguments[] = {&biased_exponent, &address};
  require_cuda(cudaLaunchKernel(reinterpret_cast<const void*>(find_wrong_inverse),
                                dim3(kSignificands / kThreads), dim3(kThreads), arguments, 0, nullptr));
  CHECK(download<unsigned>(wrong.get(), 1)[0] == 0);
}

}  // namespace
}  // namespace dyad::test
