// An op of your own, and a call on the rows of a matrix.
#include <loops/broadcasting.h>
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
  const sd::LongType shape[] = {1, 3, 1, 0, 1, 'c'};

  float weight = 0.5;
  Floats::exec<Blend>(x, 1, y, 1, z, 1, &weight, 3, 0, 3);
  std::cout << z[0] << ' ' << z[1] << ' ' << z[2] << '\n';  // prints: 2.5 1.75 4.75

  // Adds y to each row of a matrix. A row spans axis 1, and the range counts rows.
  using Broadcast = functions::broadcast::Broadcast<float, float, float>;
  float table[] = {10, 20, 30, 40, 50, 60};
  const sd::LongType matrix[] = {2, 2, 3, 3, 1, 0, 1, 'c'};
  int dimension[] = {1};
  Broadcast::exec(sd::broadcast::Add, table, matrix, y, shape, table, matrix, dimension, 1, nullptr, nullptr,
                  nullptr, nullptr, sd::LoopKind::COMMON, 0, 2);
  std::cout << table[3] << ' ' << table[4] << ' ' << table[5] << '\n';  // prints: 43 49.5 60.5
}
