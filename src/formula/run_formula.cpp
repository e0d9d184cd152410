#include "formula/run_formula.h"

#include <fmt/format.h>

#include "array/shapes.h"
#include "array/storage.h"
#include "engine/batch.h"
#include "engine/shared_elements.h"

namespace dyad::detail {
namespace {

// Lists the addresses of a pass's operands.
void find_operands(const FormulaCall& call, const Pass& pass, char* temporaries, const void** data) {
  for (const auto [kind, index] : pass.sources()) {
    switch (kind) {
      case Pass::Source::Kind::Caller: *data++ = call.operands[index]; break;
      case Pass::Source::Kind::Constant: *data++ = &call.constants[index].bits; break;
      case Pass::Source::Kind::Temporary: *data++ = temporaries + index; break;
    }
  }
}

// A pass numbers its operands in its own way, which means nothing to the caller.
[[noreturn]] void rethrow_for_caller(const Error& error, const std::string& prefix, const FormulaCall& call,
                                     const Pass& pass) {
  rethrow_reworded(error, prefix, [&](int operand, std::string_view /*name*/) {
    const auto [kind, index] = pass.sources()[operand];
    return kind == Pass::Source::Kind::Caller ? mention(call.formula.graph().name_of_operand(index))
                                              : "an intermediate value";
  });
}

// A pass checks its own outputs against each other, but does not see those of other passes.
void require_separate_outputs(const FormulaCall& call, const std::string& prefix) {
  const Graph& graph = call.formula.graph();
  const std::span<const ShapeRef> operands = call.formula.operands();
  for (size_t first = graph.input_count(); first < operands.size(); ++first) {
    for (size_t second = first + 1; second < operands.size(); ++second) {
      if (operands[first].length > 0 && operands[second].length > 0 &&
          share_elements(operands[first], operands[second],
                         distance_between(call.operands[second], call.operands[first])))
        refuse_overlap(prefix + mention(graph.name_of_operand(first)),
                       mention(graph.name_of_operand(second)));
    }
  }
}

// The passes of all the calls are the items of one batch, which checks every item before it runs any. Calls
// that have several passes share their temporary arrays, so the batch runs them in order.
void run_passes(std::span<const FormulaCall> calls, std::optional<cudaStream_t> stream, bool is_batch) {
  const auto prefix = [&](const FormulaCall& call) {
    return is_batch ? fmt::format("item {}: ", &call - calls.data()) : "";
  };
  std::vector<std::pair<const FormulaCall*, const Pass*>> passes;
  size_t pointer_count = 0;
  int64_t temporary_bytes = 0;
  for (const FormulaCall& call : calls) {
    const Passes& own = call.formula.passes(stream.has_value());
    for (const Pass& pass : own.list) {
      passes.emplace_back(&call, &pass);
      pointer_count += pass.sources().size();
    }
    if (own.list.size() > 1) require_separate_outputs(call, prefix(call));
    temporary_bytes = std::max(temporary_bytes, own.temporary_bytes);
  }
  const AnyArray::Owner temporaries = temporary_bytes == 0
                                          ? nullptr
                                          : allocate_elements(DType::UInt8, std::array{temporary_bytes},
                                                              stream ? Device::gpu(*stream) : Device::cpu());

  std::vector<const void*> pointers(pointer_count);
  std::vector<cpu::FusedItem> on_cpu;
  std::vector<gpu::FusedItem> on_gpu;
  for (const void** data = pointers.data(); const auto& [call, pass] : passes) {
    find_operands(*call, *pass, static_cast<char*>(temporaries.get()), data);
    if (stream) {
      on_gpu.push_back({&pass->on_gpu(), data, call->trusts_devices});
    } else {
      on_cpu.push_back({&pass->on_cpu(), data});
    }
    data += pass->sources().size();
  }
  try {
    stream ? gpu::execute_batch(on_gpu, *stream) : cpu::execute_batch(on_cpu);
  } catch (const ItemError& error) {
    const auto [call, pass] = passes[error.item];
    rethrow_for_caller(error, prefix(*call), *call, *pass);
  }
}

}  // namespace

void run_formula(const FormulaCall& call, std::optional<cudaStream_t> stream) {
  const std::deque<Pass>& passes = call.formula.passes(stream.has_value()).list;
  if (passes.size() > 1) return run_passes({&call, 1}, stream, false);
  const Pass& pass = passes.front();
  const void* data[FusedTask::kMaxOperands];
  find_operands(call, pass, nullptr, data);
  try {
    stream ? gpu::execute({&pass.on_gpu(), data, call.trusts_devices}, *stream) : pass.on_cpu().run(data);
  } catch (const Error& error) {
    rethrow_for_caller(error, "", call, pass);
  }
}

void run_formulas(std::span<const FormulaCall> calls, std::optional<cudaStream_t> stream) {
  run_passes(calls, stream, true);
}

}  // namespace dyad::detail
