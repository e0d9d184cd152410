// Views, functions, the rules for types and shapes, formulas and batches.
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

void functions() {
  const auto x = dyad::Array<int>::of({7, -7});
  const auto z = dyad::Array<float>::empty({2});
  fmt::print("{}\n", x / 2);                 // prints: [3, -3]
  fmt::print("{}\n", dyad::clip(x, -1, 5));  // prints: [5, -1]
  dyad::divide(x, 2, z);
  fmt::print("{}\n", z);  // prints: [3.5, -3.5]
  dyad::exec<sd::pairwise::Axpy>(x, z, z, dyad::Extra{10});
  fmt::print("{}\n", z);  // prints: [73.5, -73.5]
}

void errors() {
  const auto pair = dyad::Array<float>::of({1, 2});
  try {
    pair += dyad::Array<float>::of({1, 2, 3});
  } catch (const dyad::Error& error) {
    std::puts(error.what());  // prints: y has shape (3,), which does not broadcast to z's shape (2,)
    fmt::print("{} {}\n", error.cause() == dyad::Error::Cause::Shape, error.operand());  // prints: true 1
  }
}

void compute_types() {
  const auto bytes = dyad::Array<uint8_t>::of({200, 100});
  const auto sums = dyad::Array<int>::empty({2});
  dyad::add(bytes, bytes, sums);
  fmt::print("{} {}\n", sums, bytes + bytes);  // prints: [400, 200] [144, 200]

  const auto start = dyad::Array<int64_t>::of({1'700'000'000'000'000'000});
  const auto elapsed = dyad::Array<float>::empty({1});
  dyad::subtract(start + 60, start, elapsed);
  fmt::print("{}\n", elapsed);  // prints: [60]
}

void result_types() {
  const auto pixels = dyad::Array<uint8_t>::of({1, 2});
  const dyad::Array<float> mixed = pixels * dyad::Array<float>::of({0.5, 2});
  const dyad::Array<uint8_t> brighter = pixels + 10;
  const dyad::Array<double> halved = pixels * 0.5;
  fmt::print("{} {} {}\n", mixed, brighter, halved);  // prints: [0.5, 4] [11, 12] [0.5, 1]
}

void shapes() {
  const auto table = dyad::Array<int>::of({1, 2, 3, 4, 5, 6}, {2, 3});
  table += dyad::Array<int>::of({10, 20, 30});     // a row
  table *= dyad::Array<int>::of({1, -1}, {2, 1});  // a column
  fmt::print("{}\n", table.reshape({6}));          // prints: [11, 22, 33, -14, -25, -36]

  const auto series = dyad::Array<int>::of({1, 2, 3, 4});
  series.slice(0, 1, 4) += series.slice(0, 0, 3);
  fmt::print("{}\n", series);  // prints: [1, 3, 5, 7]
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
  functions();
  errors();
  compute_types();
  result_types();
  shapes();
  fused();
  batch();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
