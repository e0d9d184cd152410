#include <dyad/dyad.hpp>
#include <iostream>

int main() try {
  const auto x = dyad::Array<float>::of({2, 4, 9});
  const auto y = dyad::Array<float>::of({3, -0.5, 0.5});
  std::cout << 12 / dyad::pow(x, y) << '\n';  // prints: [1.5, 24, 4]

  // A formula runs all of its steps in one pass over memory.
  const auto blend = dyad::fuse<float, float>([](auto a, auto b) { return a + 0.5 * (b - a); });
  std::cout << blend(x, y) << '\n';  // prints: [2.5, 1.75, 4.75]
} catch (const dyad::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
