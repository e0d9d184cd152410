// Lays a trace out for a loop. An operation's result takes several cycles, so the loop interleaves a few
// vectors.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "cpu/fused/tuning.h"
#include "fusion/trace.h"

namespace dyad::detail::cpu::x86 {

// The trace has each node that varies along a row once for each vector. The three lists have nodes in order.
struct Unrolled {
  Trace trace;
  int vectors;
  std::vector<int> vector_of;  // This says which vector each node computes.
  std::vector<int> per_row, per_vector, per_group;

  Unrolled(const Trace& given, const std::vector<bool>& is_constant, int registers)
      : trace{{}, given.places} {
    std::vector<bool> varies;
    for (const TraceNode& node : given.nodes) {
      varies.push_back(
          node.code == Code::Store || (node.code == Code::Load && !is_constant[node.detail]) ||
          std::ranges::any_of(node.operand, [&](int operand) { return operand >= 0 && varies[operand]; }));
    }
    vectors = static_cast<int>(std::bit_floor(
        std::clamp<unsigned>(registers / (most_alive(given, varies) + 1), 1, kMostVectorsInLoop)));

    std::vector<int> first_copy;
    for (size_t i = 0; i < given.nodes.size(); ++i) {
      first_copy.push_back(static_cast<int>(trace.nodes.size()));
      (varies[i] ? per_vector : per_row).push_back(first_copy.back());
      for (int vector = 0; vector < (varies[i] ? vectors : 1); ++vector) {
        if (varies[i]) per_group.push_back(static_cast<int>(trace.nodes.size()));
        vector_of.push_back(vector);
        for (int& operand : trace.nodes.emplace_back(given.nodes[i]).operand)
          operand = operand < 0 ? -1 : first_copy[operand] + (varies[operand] ? vector : 0);
      }
    }
  }

 private:
  // Counts the most values that vary and are needed at once.
  static int most_alive(const Trace& trace, const std::vector<bool>& varies) {
    std::vector<bool> is_alive(trace.nodes.size());
    int alive = 0;
    int most = 0;
    for (size_t i = trace.nodes.size(); i-- > 0;) {
      alive -= is_alive[i] ? 1 : 0;
      for (const int operand : trace.nodes[i].operand) {
        if (operand < 0 || !varies[operand] || is_alive[operand]) continue;
        is_alive[operand] = true;
        most = std::max(most, ++alive);
      }
    }
    return most;
  }
};

}  // namespace dyad::detail::cpu::x86
