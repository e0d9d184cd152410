// What a reduction asks of an instruction set's code. Both functions keep to the tree of engine/domain.h.
#pragma once

#include <cstdint>

namespace dyad::detail::cpu {

inline constexpr int64_t kLongestReducedLine = 4096;
inline constexpr int64_t kLinesCombined = 8;

// Evenly spaced lines of adjacent elements. Neither count is 0.
struct Lines {
  const char* data;
  int64_t pitch;  // This many bytes lead from a line to the next.
  int64_t length, count;
  int64_t bytes_ahead = 0;  // The elements this far on are prefetched, unless it is 0.
};

struct Reducer {
  // Gives a result for each line, which has at most kLongestReducedLine elements.
  void (*along)(const Lines& lines, uint64_t identity, char* results);
  // Gives a line of results for each kLinesCombined lines, and one for any that are left.
  void (*across)(const Lines& lines, uint64_t identity, char* results);
  // Gives the first position at which a line has the wanted element, or else its length. Any NaN matches
  // another.
  int64_t (*search)(const char* line, int64_t length, const char* wanted, int64_t bytes_ahead);
};

}  // namespace dyad::detail::cpu
