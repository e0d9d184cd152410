// A loop that is generated for a trace.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "cpu/elements.h"
#include "fusion/trace.h"

namespace dyad::detail::cpu {

struct Loop {
  // Each way with the caches has its own code, and the last also prefetches.
  enum class Caching : uint8_t { Plain, Prefetches, Streams };
  // `places` has the elements of each of the trace's places, and the loop moves them past its rows. `scratch`
  // is aligned to a cache line.
  using Function = void (*)(Elements* places, int64_t columns, int64_t rows, char* scratch, Caching caching);

  Function run;
  std::shared_ptr<const void> code;
  size_t scratch_bytes;
  int lanes;
};

// How a loop treats a place.
enum class PlaceUse : uint8_t {
  Near,    // Its elements are in cache.
  Far,     // It may be prefetched or streamed.
  PerRow,  // It has one element for each row.
  Single,  // It has one element for all.
  // It gets the sum of each vector, in the order of engine/domain.h. Its type is the trace's widest, and the
  // loop then takes only rows of whole groups of kMostVectorsInLoop vectors.
  TakesTotals,
};

constexpr bool is_constant(PlaceUse use) { return use == PlaceUse::PerRow || use == PlaceUse::Single; }

// Whether this process generates loops: it needs AVX2 and memory that it may execute.
bool generates_loops();
// Whether the instruction set has everything that the trace needs.
bool can_generate(const Trace& trace);
// Gives nothing if the system refuses the memory.
std::optional<Loop> generate_loop(const Trace& trace, std::span<const PlaceUse> uses);

}  // namespace dyad::detail::cpu
