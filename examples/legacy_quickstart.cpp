#include <loops/pairwise_transform.h>

#include <iostream>

int main() {
  using Floats = functions::pairwise_transforms::PairWiseTransform<float, float, float>;
  const float x[] = {2, 4, 9};
  const float y[] = {3, -0.5, 0.5};
  float z[3];
  const sd::LongType shape[] = {1, 3, 1, 0, 1, 'c'};  // rank 1, extent 3, stride 1, and three words of flags
  Floats::exec(sd::pairwise::Pow, x, shape, y, shape, z, shape, nullptr, 0, 3);
  std::cout << z[0] << ' ' << z[1] << ' ' << z[2] << '\n';  // prints: 8 0.5 3
}
