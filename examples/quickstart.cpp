#include <dyad/dyad.hpp>
#include <iostream>

int main() try {
  const auto x = dyad::Array<float>::of({2, 4, 9});
  const auto y = dyad::Array<float>::of({3, -0.5, 0.5});
  std::cout << 12 / dyad::pow(x, y) << '\n';  // prints: [1.5, 24, 4]
} catch (const dyad::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
