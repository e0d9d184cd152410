// Views, fused expressions and batches.
#include <dyad/format.h>

#include <dyad/dyad.hpp>

namespace {

void views() {
  std::vector<float> memory{1, 2, 3, 4, 5, 6};
  const dyad::View matrix(memory, {2, 3});
  const dyad::View first_column(memory.data(), {2, 1}, {3, 1});

  const dyad::Array<float> scaled = dyad::ldexp(matrix, dyad::Array<int>::of({1, 0, -1}));
  dyad::divide(scaled, first_column, matrix);  // writes to memory
  fmt::print("{}\n", dyad::View(memory));      // prints: [2, 2, 1.5, 2, 1.25, 0.75]
}

void slices() {
  const auto grid = dyad::Array<int>::of({1, 2, 3, 4, 5, 6}).reshape({2, 3});
  grid.select(1, 0) = 0;
  grid.slice(1, 1, 3) *= 10;
  fmt::print("{}\n", grid.transposed().select(0, 2));  // prints: [30, 60]

  const dyad::AnyArray halves =
      dyad::apply(dyad::OpId::Divide, grid.any(), 2.0, {.type = dyad::DType::Float32});
  fmt::print("{}\n", halves.select(0, 0).to_string());  // prints: [0, 10, 15]
}

void fused() {
  const auto normalize = dyad::fuse<uint8_t, float, float>(
      [](auto pixel, auto mean, auto deviation) { return (pixel - mean) / deviation; });

  const auto pixel = dyad::Array<uint8_t>::of({10, 20, 30});
  const auto mean = dyad::Array<float>::of({8, 24, 29});
  fmt::print("{}\n", normalize(pixel, mean, 4));  // prints: [0.5, -1, 0.25]
}

void batch() {
  const auto weights = dyad::Array<float>::of({1, 2, 3});
  const auto bias = dyad::Array<float>::of({10});

  dyad::Batch descend(sd::pairwise::Axpy, dyad::Extra{-0.5});
  descend.add(weights, weights, weights).add(4, bias, bias);
  descend.run();
  fmt::print("{} {}\n", weights, bias);  // prints: [0.5, 1, 1.5] [8]
}

}  // namespace

int main() try {
  views();
  slices();
  fused();
  batch();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
