// dyad::float16 and dyad::bfloat16, and the global names that libnd4j gives them. Define DYAD_NO_GLOBAL_NAMES
// if another library has those names.
#pragma once

#include <ops/float16.h>

#ifndef DYAD_NO_GLOBAL_NAMES
using dyad::float16;  // NOLINT(misc-unused-using-decls)
// OpenBLAS has a bfloat16 of its own.
#ifndef OPENBLAS_CONFIG_H
using dyad::bfloat16;  // NOLINT(misc-unused-using-decls)
#endif
#endif
