// dyad::float16 and dyad::bfloat16.
#pragma once

#include <ops/float16.h>
