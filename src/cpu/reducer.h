// What a reduction asks of an instruction set's code. Each function combines its elements in the one order
// that engine/domain.h describes.
#pragma once

#include <cstdint>

namespace dyad::detail::cpu {

// Lines of adjacent elements. Neither count is 0.
struct Lines {
  const char* data;
  int64_t pitch;  // This many bytes lead from a line to the next.
  int64_t length, count;
  int64_t bytes_ahead = 0;  // The elements this far on are prefetched.
};

struct Reducer {
  // It gives a result for each line. A line has at most kLongestReducedLine elements.
  void (*along)(const Lines& lines, void* results);
  // It gives a line of results, each from the elements at that place in all the lines.
  void (*across)(const Lines& lines, void* results);
};

inline constexpr int64_t kLongestReducedLine = 4096;
inline constexpr int64_t kMostReducedLines = 4096;

}  // namespace dyad::detail::cpu
