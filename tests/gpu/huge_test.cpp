// Arrays of more than 2^32 elements.
#include <dyad/dyad.h>
#include <loops/pairwise_transform.h>

#include "gpu/device.h"
#include "support/catch.h"

namespace dyad::test {
namespace {

using Bytes = functions::pairwise_transforms::PairWiseTransform<uint8_t, uint8_t, uint8_t>;

constexpr int64_t kSide = 66001;
constexpr int64_t kLength = kSide * kSide;
static_assert(kLength > int64_t{1} << 32);

struct Layout {
  const DeviceBytes& data;
  Shape strides;
};

void subtract(const Layout& x, const Layout& y, const DeviceBytes& z, bool resident) {
  const Shape shape{kSide, kSide};
  const std::array infos{make_shape_info(DType::UInt8, shape, x.strides.data()),
                         make_shape_info(DType::UInt8, shape, y.strides.data()),
                         make_shape_info(DType::UInt8, shape)};
  const DeviceBytes on_device = upload(infos);
  const auto* first = resident ? words(on_device) : reinterpret_cast<const sd::LongType*>(infos.data());
  dim3 dims;
  require_cuda(cudaMemset(z.get(), 0x5a, kLength));
  Bytes::executeCudaShaped(dims, nullptr, sd::pairwise::Subtract, x.data.get(), first, y.data.get(),
                           first + kMaxShapeInfoWords, z.get(), first + ptrdiff_t{2} * kMaxShapeInfoWords,
                           nullptr);
  require_ok(dyad_cuda_synchronize(nullptr));
}

// Checks rows from all over z, with those on either side of 2^31 and 2^32 and the last.
template <class Element>
void check_rows(const DeviceBytes& z, Element element) {
  Shape rows{(int64_t{1} << 31) / kSide, (int64_t{1} << 32) / kSide, (int64_t{1} << 32) / kSide + 1,
             kSide - 1};
  for (int64_t row = 0; row < kSide; row += 499) rows.push_back(row);
  for (const int64_t row : rows) {
    std::vector<uint8_t> wanted;
    for (int64_t column = 0; column < kSide; ++column)
      wanted.push_back(static_cast<uint8_t>(element(row, column)));
    const bool matches = download<uint8_t>(z.get() + row * kSide, kSide) == wanted;
    CAPTURE(row);
    CHECK(matches);
  }
}

TEST_CASE("more than 2^32 elements are right: broadcast, transposed and dense", "[large]") {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  require_cuda(cudaMemGetInfo(&free_bytes, &total_bytes));
  if (free_bytes < 3 * kLength + (1 << 28)) {
    WARN("not run: it needs 13 GiB of GPU memory");
    return;
  }
  Random random(1);
  std::vector<uint8_t> u(kSide);
  std::vector<uint8_t> v(kSide);
  for (auto* line : {&u, &v}) std::ranges::generate(*line, [&] { return static_cast<uint8_t>(random()); });
  const DeviceBytes column = upload(u);
  const DeviceBytes row = upload(v);
  const DeviceBytes a = allocate(kLength);
  const DeviceBytes b = allocate(kLength);
  const DeviceBytes c = allocate(kLength);

  for (const bool resident : {false, true}) {
    subtract({column, {1, 0}}, {row, {0, 1}}, a, resident);
    check_rows(a, [&](int64_t i, int64_t j) { return u[i] - v[j]; });
    subtract({a, {kSide, 1}}, {a, {1, kSide}}, b, resident);
    check_rows(b, [&](int64_t i, int64_t j) { return u[i] - v[j] - (u[j] - v[i]); });
    subtract({a, {kSide, 1}}, {b, {kSide, 1}}, c, resident);
    check_rows(c, [&](int64_t i, int64_t j) { return u[j] - v[i]; });
  }
}

}  // namespace
}  // namespace dyad::test
