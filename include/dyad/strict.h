// Two calls on arrays are allowed, as they are in ND4J, but are more often mistakes:
//   - an input has z's length but does not broadcast to z's shape, as (2, 3) beside (3, 2);
//   - an op that gives floats writes to an integer or bool z, as in `ints *= 0.5`.
// These settings hold for the whole process. They do not change the C and legacy interfaces.
#pragma once

#include <ops/attributes.h>

namespace dyad::inline DYAD_ABI {

// A strict process gets an Error for either call. It is not strict at first.
DYAD_EXPORT void set_strict(bool is_strict);
DYAD_EXPORT bool is_strict();

// Otherwise the calling thread passes the error's message to this function, if it is not null, and goes on.
DYAD_EXPORT void set_warning_handler(void (*handler)(const char* message));

}  // namespace dyad::inline DYAD_ABI
