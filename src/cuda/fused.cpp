// Runs a fused call in one launch.
#include <fmt/format.h>

#include <list>

#include "core/errors.h"
#include "core/float_environment.h"
#include "core/input_copy.h"
#include "cuda/execute.h"
#include "cuda/interpreter/assembler.h"
#include "cuda/locator.h"

namespace dyad::detail::gpu {
namespace {

struct CopyOnDevice {
  CopyOnDevice(const ArrayRef& input, cudaStream_t stream) : copy(input), storage(copy.bytes(), stream) {
    execute(copy.request(storage.get()), stream);
  }

  InputCopy copy;
  StreamBuffer storage;
};

InputValues place_data(const Program& program, cudaStream_t stream) {
  Locator locator(stream);
  InputValues values;
  for (int i = 0; i < program.input_count(); ++i) {
    const auto& [array, given_as] = program.inputs[i];
    const Memory memory = locator.memory_of(array.data);
    if (is_reachable(memory)) continue;
    if (!can_travel(memory, array)) refuse(describe(memory, fmt::format("input {}", given_as)));
    values[i] = bits_at(array.data, array.type);
  }
  if (const Memory memory = locator.memory_of(program.z.data); !is_reachable(memory))
    refuse(describe(memory, "z"));
  return values;
}

}  // namespace

void execute(const FusedRequest& request, cudaStream_t stream) {
  const DefaultFloatEnvironment environment;
  Program program(request);
  if (program.z.length == 0) return;
  const InputValues values = place_data(program, stream);

  std::list<CopyOnDevice> copies;
  for (int i = 0; i < program.input_count(); ++i) {
    ArrayRef& array = program.inputs[i].array;
    if (values[i] || !must_copy(array, program.z)) continue;
    const auto& [copy, storage] = copies.emplace_back(array, stream);
    array = copy.array(storage.get());
  }
  FusedPlan plan;
  program.plan(plan);
  Assembler(program, plan, values, false, stream).launch();
}

}  // namespace dyad::detail::gpu
