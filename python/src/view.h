#pragma once

#include "library.h"

namespace dyad::python {

// The addresses from an array's first byte to just past its last.
struct Span {
  uintptr_t begin = 0, end = 0;

  // Strides count units of this many bytes.
  static Span of(const void* data, DType type, Extents shape, const int64_t* strides, int64_t unit);
  [[nodiscard]] bool overlaps(const Span& other) const { return begin < other.end && other.begin < end; }
};

// An AnyArray, with what its producer said about it. A dyad.Array holds one. It has no Python references, so
// whoever holds it must keep the producer's memory alive.
struct View {
  // The array is built in its place, since a copy of each operand would add a sixth to a small call.
  template <std::invocable Make>
  explicit View(Make make) : array(make()) {}

  // The array's own device has no stream, since the producer's may change from call to call.
  AnyArray array;
  // This is null for memory that Dyad allocated.
  const Library* library = nullptr;
  bool is_read_only = false;
  // The elements were big-endian or misaligned, so this is a copy. Only an input may be one.
  bool is_copy = false;
  Span original;  // This is what was copied.
  // The producer may reuse the memory on a stream that Dyad cannot know, so a call must finish before it
  // returns.
  bool needs_waiting = false;
  // The work that fills the array is on this stream, unless its library has a current one. A producer that
  // names no stream works on the legacy one.
  cudaStream_t stream = nullptr;

  // Gives the stream that the producer now queues this array's work on.
  [[nodiscard]] cudaStream_t current_stream() const;
};

// Dyad's own memory on a GPU belongs to the legacy stream, which is the only one that is sure to outlive it.
View own_view(const AnyArray& array);

void bind_view(nb::module_& module);

}  // namespace dyad::python
