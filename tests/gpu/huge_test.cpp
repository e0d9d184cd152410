// Arrays of more than 2^32 elements, and shorter ones that are cut into the same tiles.
#include <dyad/dyad.h>
#include <loops/pairwise_transform.h>

#include "gpu/device.h"
#include "support/catch.h"

namespace dyad::test {
namespace {

using Bytes = functions::pairwise_transforms::PairWiseTransform<uint8_t, uint8_t, uint8_t>;

constexpr int64_t kColumns = 66001;

struct Layout {
  const DeviceBytes& data;
  Shape strides;
};

void subtract(int64_t rows, const Layout& x, const Layout& y, const DeviceBytes& z, bool resident) {
  const Shape shape{rows, kColumns};
  const std::array infos{make_shape_info(DType::UInt8, shape, x.strides.data()),
                         make_shape_info(DType::UInt8, shape, y.strides.data()),
                         make_shape_info(DType::UInt8, shape)};
  const DeviceBytes on_device = upload(infos);
  const auto* first = resident ? words(on_device) : reinterpret_cast<const sd::LongType*>(infos.data());
  dim3 dims;
  require_cuda(cudaMemset(z.get(), 0x5a, rows * kColumns));
  Bytes::executeCudaShaped(dims, nullptr, sd::pairwise::Subtract, x.data.get(), first, y.data.get(),
                           first + kMaxShapeInfoWords, z.get(), first + ptrdiff_t{2} * kMaxShapeInfoWords,
                           nullptr);
  require_ok(dyad_cuda_synchronize(nullptr));
}

// Checks rows from all over z, with those on either side of 2^31 and 2^32 and the last.
template <class Element>
void check_rows(int64_t rows, const DeviceBytes& z, Element element) {
  Shape sample{(int64_t{1} << 31) / kColumns, (int64_t{1} << 32) / kColumns,
               (int64_t{1} << 32) / kColumns + 1, rows - 1};
  std::erase_if(sample, [&](int64_t row) { return row >= rows; });
  for (int64_t row = 0; row < rows; row += rows / 132) sample.push_back(row);
  for (const int64_t row : sample) {
    std::vector<uint8_t> wanted;
    for (int64_t column = 0; column < kColumns; ++column)
      wanted.push_back(static_cast<uint8_t>(element(row, column)));
    const bool matches = download<uint8_t>(z.get() + row * kColumns, kColumns) == wanted;
    CAPTURE(row);
    CHECK(matches);
  }
}

void check_layouts(int64_t rows) {
  Random random(1);
  std::vector<uint8_t> u(rows);
  std::vector<uint8_t> v(kColumns);
  for (auto* line : {&u, &v}) std::ranges::generate(*line, [&] { return static_cast<uint8_t>(random()); });
  const DeviceBytes column = upload(u);
  const DeviceBytes row = upload(v);
  const DeviceBytes a = allocate(rows * kColumns);
  const DeviceBytes b = allocate(rows * kColumns);
  const DeviceBytes c = allocate(rows * kColumns);
  const auto straight = [&](int64_t i, int64_t j) { return u[i] - v[j]; };
  const auto crossed = [&](int64_t i, int64_t j) {
    const int64_t offset = i + j * rows;
    return straight(offset / kColumns, offset % kColumns);
  };

  for (const bool resident : {false, true}) {
    subtract(rows, {column, {1, 0}}, {row, {0, 1}}, a, resident);
    check_rows(rows, a, straight);
    subtract(rows, {a, {kColumns, 1}}, {a, {1, rows}}, b, resident);
    check_rows(rows, b, [&](int64_t i, int64_t j) { return straight(i, j) - crossed(i, j); });
    subtract(rows, {a, {kColumns, 1}}, {b, {kColumns, 1}}, c, resident);
    check_rows(rows, c, crossed);
  }
}

constexpr int64_t kHugeRows = kColumns;
static_assert(kHugeRows * kColumns > int64_t{1} << 32);

TEST_CASE("more than 2^32 elements are right: broadcast, transposed and dense", "[large][huge]") {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  require_cuda(cudaMemGetInfo(&free_bytes, &total_bytes));
  if (free_bytes < 3 * kHugeRows * kColumns + (1 << 28)) skip("this needs 13 GiB of GPU memory");
  check_layouts(kHugeRows);
}

// This one runs on any GPU. The remainder keeps the alignments and the edge tiles.
TEST_CASE("fewer rows of that length are right: broadcast, transposed and dense", "[large]") {
  check_layouts(kHugeRows % 4096);
}

}  // namespace
}  // namespace dyad::test
