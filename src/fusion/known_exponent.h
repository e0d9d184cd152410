// A float power whose exponent is a plain number gets code for that kind of exponent. Pow takes no extras, so
// its Params carry the kind, and the kernels ignore it.
#pragma once

#include <ops/math/pow.h>
#include <ops/params.h>

#include <optional>

namespace dyad::detail {

// Gives the exponent itself if Pow has a formula for it, and otherwise one that stands for all the rest.
inline double kind_of_exponent(double exponent) {
  constexpr double kAnyOther = 7;
  return exponent == 1 || cheap_power_for(exponent) != CheapPower::None ? exponent : kAnyOther;
}

inline void set_known_exponent(Params& params, double kind) {
  params.extra[0] = ieee::bit_cast<uint64_t>(kind);
}

inline std::optional<double> known_exponent(const Params& params) {
  return params.extra[0] == 0 ? std::nullopt : std::optional(ieee::bit_cast<double>(params.extra[0]));
}

}  // namespace dyad::detail
