// Four jobs that end in a sum or a maximum, and never leave Dyad.
#include <dyad/format.h>

#include <dyad/dyad.hpp>

namespace {

using dyad::Axes;

void show_basics() {
  const auto x = dyad::Array<float>::of({1, 2, 3, 5, 7, 9}).reshape({2, 3});
  fmt::print("{}\n", dyad::sum(x));                           // prints: 27
  fmt::print("{}\n", dyad::argmax(x, Axes{1}));               // prints: [2, 2]
  fmt::print("{}\n", dyad::var(x, Axes{-1}, dyad::Ddof{1}));  // prints: [1, 4]
  fmt::print("{}\n", dyad::mean(x, Axes{1}.kept()));          // prints: [[2], [7]]
}

void show_layers() {
  const auto softmax = dyad::fuse<float>([](auto x) {
    const auto e = exp(x - max(x, Axes{-1}.kept()));
    return e / sum(e, Axes{-1}.kept());
  });
  const auto layer_norm = dyad::fuse<float, float>([](auto x, auto gain) {
    return (x - mean(x, Axes{-1}.kept())) / sqrt(var(x, Axes{-1}.kept()) + 1e-9) * gain;
  });

  const auto scores = dyad::Array<float>::of({500, 500, -500, 500, 500, -500, 0, -500}).reshape({4, 2});
  fmt::print("{}\n", softmax(scores).select(1, 0));        // prints: [0.5, 0, 1, 1]
  fmt::print("{}\n", layer_norm(scores, 3).select(1, 0));  // prints: [0, -3, 3, 3]
}

// The points have the shape (count, 1, size), and the centres (clusters, size).
void show_k_means() {
  const auto move_centres = dyad::fuse<float, float, int64_t>([](auto points, auto centres, auto labels) {
    const auto distances = sum(square(points - centres), Axes{-1}.kept());
    const auto is_member = argmin(distances, Axes{1}.kept()) == labels;
    return sum(where(is_member, points, 0), Axes{0}) / dyad::cast<float>(sum(is_member, Axes{0}));
  });

  const auto points = dyad::Array<float>::of({0, 0, 2, 0, 10, 10, 10, 14}).reshape({4, 1, 2});
  const auto centres = dyad::Array<float>::of({0, 1, 9, 9}).reshape({2, 2});
  move_centres(points, centres, dyad::Array<int64_t>::of({0, 1}).reshape({2, 1}), centres);
  fmt::print("{}\n", centres.reshape({-1}));  // prints: [1, 0, 10, 12]
}

// A rod whose ends are held at 0 and 100 degrees.
void show_heat() {
  const auto relax = dyad::fuse<double, double, double>([](auto left, auto middle, auto right) {
    const auto next = middle + 0.4 * (left - 2 * middle + right);
    return std::tuple(next, max(abs(next - middle)));
  });

  const auto rod = dyad::Array<double>::of({0, 0, 0, 0, 100});
  const auto inside = rod.slice(0, 1, 4);
  const auto change = dyad::Array<double>::full({}, 1);
  while (change.at({}) > 1e-9) relax(rod.slice(0, 0, 3), inside, rod.slice(0, 2, 5), inside, change);
  fmt::print("{}\n", rint(rod));  // prints: [0, 25, 50, 75, 100]
}

}  // namespace

int main() try {
  show_basics();
  show_layers();
  show_k_means();
  show_heat();
} catch (const dyad::Error& error) {
  std::puts(error.what());
  return 1;
}
