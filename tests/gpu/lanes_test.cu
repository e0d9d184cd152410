// The words of the lane vocabulary that a GPU computes in its own way.
#include <ops/lanes/scalar.h>

#include "gpu/device.h"
#include "support/catch.h"

namespace dyad::test {
namespace {

constexpr unsigned kSignificands = 1 << 23;
constexpr unsigned kThreads = 256;

__global__ void count_wrong_inverses(unsigned exponent, unsigned* wrong) {
  const float value = __uint_as_float(exponent * kSignificands + blockIdx.x * kThreads + threadIdx.x);
  if (inverse_of_ordinary(detail::Scalar<float>(value)).value != __fdiv_rn(1, value)) atomicAdd(wrong, 1);
}

TEST_CASE("the inverse of an ordinary float is the correctly rounded one") {
  const unsigned biased_exponent = GENERATE(1, 127, 128, 252);
  const DeviceBytes wrong = upload(std::array{0U});
  count_wrong_inverses<<<kSignificands / kThreads, kThreads>>>(biased_exponent,
                                                               reinterpret_cast<unsigned*>(wrong.get()));
  require_cuda(cudaGetLastError());
  CHECK(download<unsigned>(wrong.get(), 1)[0] == 0);
}

}  // namespace
}  // namespace dyad::test
