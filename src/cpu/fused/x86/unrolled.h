// Lays a trace out for a loop. An operation's result takes several cycles, so the loop interleaves a few
// vectors.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "cpu/fused/loop.h"
#include "cpu/fused/tuning.h"
#include "fusion/trace.h"

namespace dyad::detail::cpu::x86 {

// The trace has each node that varies along a row once for each vector. The four lists have nodes in order.
struct Unrolled {
  Trace trace;
  int vectors;
  bool has_totals;
  std::vector<int> vector_of;  // This says which vector each node computes.
  std::vector<int> per_call, per_row, per_vector, per_group;

  Unrolled(const Trace& given, std::span<const PlaceUse> uses, int registers, int vector_bytes)
      : trace{{}, given.places}, has_totals(std::ranges::count(uses, PlaceUse::TakesTotals) > 0) {
    std::vector<bool> varies;
    std::vector<bool> is_per_row;
    for (const TraceNode& node : given.nodes) {
      is_per_row.push_back((node.code == Code::Load && uses[node.detail] == PlaceUse::PerRow) ||
                           std::ranges::any_of(node.operand, [&](int operand) {
                             return operand >= 0 && is_per_row[operand];
                           }));
      varies.push_back(
          node.code == Code::Store || (node.code == Code::Load && !is_constant(uses[node.detail])) ||
          std::ranges::any_of(node.operand, [&](int operand) { return operand >= 0 && varies[operand]; }));
    }
    vectors = static_cast<int>(std::bit_floor(
        std::clamp<unsigned>(registers / (most_alive(given, varies) + 1), 1, kMostVectorsInLoop)));
    if (has_totals) vectors = kMostVectorsInLoop;

    std::vector<int> first_copy;
    for (size_t i = 0; i < given.nodes.size(); ++i) {
      first_copy.push_back(static_cast<int>(trace.nodes.size()));
      if (const TraceNode& node = given.nodes[i];
          node.code == Code::Store && uses[node.detail] == PlaceUse::TakesTotals) {
        add_totals(node, first_copy[node.operand[0]], varies[node.operand[0]],
                   vector_bytes / size_of(node.type));
        continue;
      }
      (varies[i] ? per_vector : is_per_row[i] ? per_row : per_call).push_back(first_copy.back());
      for (int vector = 0; vector < (varies[i] ? vectors : 1); ++vector) {
        if (varies[i]) per_group.push_back(static_cast<int>(trace.nodes.size()));
        vector_of.push_back(vector);
        for (int& operand : trace.nodes.emplace_back(given.nodes[i]).operand)
          operand = operand < 0 ? -1 : first_copy[operand] + (varies[operand] ? vector : 0);
      }
    }
  }

 private:
  // Each round halves the vectors until one is left, and that then halves its lanes.
  void add_totals(TraceNode store, int first_copy, bool varies, int lanes) {
    const auto add = [&](const TraceNode& node) {
      vector_of.push_back(0);
      trace.nodes.push_back(node);
      return per_group.emplace_back(static_cast<int>(trace.nodes.size()) - 1);
    };
    std::vector<int> left(vectors);
    for (int i = 0; i < vectors; ++i) left[i] = first_copy + (varies ? i : 0);
    for (uint64_t round = 0; 1 << round < lanes; ++round) {
      std::vector<int> pairs;
      for (size_t i = 0; i < left.size(); i += 2)
        pairs.push_back(add({Code::Pairs,
                             store.type,
                             store.type,
                             {left[i], left[std::min(i + 1, left.size() - 1)], -1},
                             round}));
      left = pairs;
    }
    store.operand[0] = left.front();
    add(store);
  }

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
