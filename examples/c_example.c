#include <dyad/dyad.h>
#include <stdio.h>

int main(void) {
  enum { kLdexp = 100, kFloat32 = 1 << 13, kInt32 = 1 << 17 };
  const float x[] = {1, 2, 3, 4, 5, 6};
  const int32_t y[] = {-1, 0, 3};
  float z[6];
  const int64_t matrix[] = {2, 2, 3, 3, 1, kFloat32, 1, 'c'};
  const int64_t row[] = {1, 3, 1, kInt32, 1, 'c'};

  if (dyad_exec(DYAD_TRANSFORM, kLdexp, x, matrix, y, row, z, matrix, NULL, 0) != DYAD_OK) {
    puts(dyad_last_error());
    return 1;
  }
  printf("%g %g %g %g %g %g\n", z[0], z[1], z[2], z[3], z[4], z[5]); /* 0.5 2 24 2 5 48 */
  return 0;
}
