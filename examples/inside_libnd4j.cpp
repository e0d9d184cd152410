// The three functions that would put Dyad under libnd4j's NativeOpExecutioner. It is C++11, and includes only
// dyad.h, whose names clash with none of libnd4j's.
#include <dyad/dyad.h>

#include <iostream>
#include <stdexcept>

namespace {

using LongType = long long;  // This is sd::LongType.

// libnd4j reports a failure by throwing on the thread that made the call, which this is.
void run(const dyad_legacy_call& call) {
  if (dyad_legacy_exec(&call) != DYAD_OK) throw std::runtime_error(dyad_last_error());
}

void execPairwiseTransform(int opNum, const void* x, const LongType* xInfo, const void* y,
                           const LongType* yInfo, void* z, const LongType* zInfo, void* extraParams) {
  run({DYAD_PAIRWISE_TABLE, DYAD_TRANSFORM, opNum, x, xInfo, y, yInfo, z, zInfo, extraParams, nullptr});
}

void execScalar(int opNum, const void* x, const LongType* xInfo, void* z, const LongType* zInfo,
                const void* scalar, const LongType* scalarInfo, void* extraParams) {
  run({DYAD_SCALAR_TABLE, DYAD_TRANSFORM, opNum, x, xInfo, scalar, scalarInfo, z, zInfo, extraParams,
       nullptr});
}

// The axes say all that libnd4j's TAD buffers do, so those need not be built.
void execBroadcast(int opNum, const void* x, const LongType* xInfo, const void* y, const LongType* yInfo,
                   void* z, const LongType* zInfo, const int* dimension, int dimensionLength) {
  const dyad_tads tads = {dimension, dimensionLength, 0, nullptr, nullptr, nullptr, nullptr};
  run({DYAD_BROADCAST_TABLE, DYAD_TRANSFORM, opNum, x, xInfo, y, yInfo, z, zInfo, nullptr, &tads});
}

void show(const float (&z)[4]) { std::cout << z[0] << ' ' << z[1] << ' ' << z[2] << ' ' << z[3] << '\n'; }

}  // namespace

int main() try {
  const LongType matrix[] = {2, 2, 2, 2, 1, DYAD_TYPE_FLOAT32, 1, 'c'};
  const LongType vector[] = {1, 2, 1, DYAD_TYPE_FLOAT32, 1, 'c'};
  const LongType scalar[] = {0, DYAD_TYPE_FLOAT32, 1, 'c'};
  const float x[] = {1, 2, 3, 4};
  const float y[] = {2, 10};
  const int columns[] = {0};
  float z[4];

  // Pow has another number in each table.
  execPairwiseTransform(4, x, matrix, x, matrix, z, matrix, nullptr);
  show(z);  // prints: 1 4 27 256
  execScalar(31, x, matrix, z, matrix, y, scalar, nullptr);
  show(z);  // prints: 1 4 9 16
  execBroadcast(7, x, matrix, y, vector, z, matrix, columns, 1);
  show(z);  // prints: 1 4 59049 1.04858e+06
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
