// Dyad's C++ interface. To print with fmt, include dyad/format.h too.
#pragma once

#include <dyad/array.h>
#include <dyad/batch.h>
#include <dyad/functions.h>
#include <dyad/fused.h>
#include <dyad/npy.h>
#include <dyad/strict.h>
