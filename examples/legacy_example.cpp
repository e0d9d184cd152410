#include <loops/pairwise_transform.h>

#include <iostream>

struct Blend {
  static float op(float x, float y, float* params) { return x + params[0] * (y - x); }
};

int main() {
  using Floats = functions::pairwise_transforms::PairWiseTransform<float, float, float>;
  const float x[] = {2, 4, 9};
  const float y[] = {3, -0.5, 0.5};
  float z[3];
  const sd::LongType shape[] = {1, 3, 1, 0, 1, 'c'};  // rank, extent, stride, flags, ews, order

  Floats::exec(sd::pairwise::Pow, x, shape, y, shape, z, shape, nullptr, 0, 3);
  std::cout << z[0] << ' ' << z[1] << ' ' << z[2] << '\n';  // prints: 8 0.5 3

  float weight = 0.5;
  Floats::exec<Blend>(x, 1, y, 1, z, 1, &weight, 3, 0, 3);
  std::cout << z[0] << ' ' << z[1] << ' ' << z[2] << '\n';  // prints: 2.5 1.75 4.75
}
