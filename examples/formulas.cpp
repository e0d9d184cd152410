// Three whole formulas: an AdamW step over a model's parameters, GELU, and the haversine distance.
#include <dyad/format.h>

#include <cmath>
#include <dyad/dyad.hpp>
#include <numbers>

namespace {

using Floats = dyad::Array<float>;

void adamw() {
  const auto step = dyad::fuse<float, float, float, float, float, float, float>(
      [](auto p, auto m, auto v, auto g, auto decay, auto step_size, auto correction) {
        m = m * 0.9 + g * 0.1;
        v = v * 0.999 + g * g * 0.001;
        return std::tuple(p * decay - step_size * m / (sqrt(v) * correction + 1e-8), m, v);
      });

  struct Parameter {
    Floats value, gradient;
    Floats m = Floats::full(value.shape(), 0), v = Floats::full(value.shape(), 0);
  };
  const Parameter model[] = {{Floats::of({1, -2}), Floats::of({0.5, -4})},
                             {Floats::of({3}), Floats::of({1})}};

  // The batch reads these three at each run.
  float decay = 0;
  float step_size = 0;
  float correction = 0;
  auto batch = step.batch();
  for (const auto& [p, g, m, v] : model)
    batch.add(p, m, v, g, dyad::View(&decay, {}), dyad::View(&step_size, {}), dyad::View(&correction, {}), p,
              m, v);

  constexpr double kRate = 0.1;
  for (int t = 1; t <= 2; ++t) {
    decay = static_cast<float>(1 - kRate * 0.01);
    step_size = static_cast<float>(kRate / (1 - std::pow(0.9, t)));
    correction = static_cast<float>(1 / std::sqrt(1 - std::pow(0.999, t)));
    batch.run();
  }
  fmt::print("{:.4f} {:.4f} {:.4f}\n", model[0].value.at({0}), model[0].value.at({1}),
             model[1].value.at({0}));  // prints: 0.7981 -1.7961 2.7941
}

void gelu() {
  const auto gelu = dyad::fuse<float>(
      [](auto x) { return 0.5 * x * (1 + tanh(0.7978845608 * (x + 0.044715 * x * x * x))); });
  const Floats y = gelu(Floats::of({-1, 2}));
  fmt::print("{:.4f} {:.4f}\n", y.at({0}), y.at({1}));  // prints: -0.1588 1.9546
}

void haversine() {
  const auto kilometres =
      dyad::fuse<double, double, double, double>([](auto lat1, auto lon1, auto lat2, auto lon2) {
        constexpr double kRadians = std::numbers::pi / 180;
        const auto north = sin((lat2 - lat1) * (kRadians / 2));
        const auto east = sin((lon2 - lon1) * (kRadians / 2));
        const auto a = north * north + cos(lat1 * kRadians) * cos(lat2 * kRadians) * east * east;
        return 2 * 6371 * atan2(sqrt(a), sqrt(1 - a));
      });
  // These are the North Pole and a point on the equator, seen from latitude 0 and longitude 0.
  const auto distance = kilometres(0, 0, dyad::Array<double>::of({90, 0}), dyad::Array<double>::of({0, 1}));
  fmt::print("{:.1f} {:.1f}\n", distance.at({0}), distance.at({1}));  // prints: 10007.5 111.2
}

}  // namespace

int main() try {
  adamw();
  gelu();
  haversine();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
