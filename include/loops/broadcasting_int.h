// Broadcast shifts, rotations and other ops on integers. broadcasting.h has the members.
#pragma once

#include <loops/broadcasting.h>

namespace functions::broadcast {

// Runs sd::broadcast::IntOps on one integer type.
template <class X>
class BroadcastInt : public BroadcastMembers<dyad::Family::Int, X, X, X> {};

}  // namespace functions::broadcast
