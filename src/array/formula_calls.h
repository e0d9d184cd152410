// Runs a graph on arrays. Each function throws dyad::Error.
#pragma once

#include <dyad/any_calls.h>

#include "formula/graph.h"

namespace dyad::detail {

std::vector<AnyArray> run_graph(const Graph& graph, AnyFused::Arguments arguments,
                                const CallOptions& options);
void run_graph(const Graph& graph, const AnyFused::Call& call, const CallOptions& options);

}  // namespace dyad::detail
