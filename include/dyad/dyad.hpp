// Dyad's C++ interface. To print with fmt, include dyad/format.h too.
#pragma once

// clang-format off
#include <dyad/detail/hide_macros.h>
#include <dyad/array.h>
#include <dyad/batch.h>
#include <dyad/functions.h>
#include <dyad/fused.h>
#include <dyad/npy.h>
#include <dyad/reducing_functions.h>
#include <dyad/detail/restore_macros.h>
// clang-format on
