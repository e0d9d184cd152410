// Runs a task of common float steps in registers, so that its arithmetic hides behind its memory traffic.
#include "cpu/target.h"

#if DYAD_HAS_VECTORS
#include "cpu/kernels/prefetch.h"
#include "cpu/kernels/vector_cast.h"
#endif

namespace dyad::detail::cpu::DYAD_TARGET {

#if DYAD_HAS_VECTORS
namespace {

// A group has enough registers to repay choosing an instruction.
constexpr size_t kGroupBytes = 8 * kRegisterBytes;

static_assert(kGroupBytes <= kMaxGroupBytes);

template <DType kType>
using VectorGroup = Vector<TypeOf<kType>, kGroupBytes / size_of(kType)>;

DYAD_INLINE void resolve(const Instruction* next, const Operation* operations, const Elements* inputs,
                         bool is_tail, InterpreterScratch& scratch) {
  for (ResolvedInstruction* resolved = scratch.instructions;; ++next) {
    if (next->code == Opcode::Take && next->origin == Origin::A) continue;  // the caller converts z
    *resolved = {scratch.spare,
                 0,
                 &operations[next->operation].params,
                 0,
                 next->code,
                 takes_b(next->code) && next->origin == Origin::A};
    if (next->code == Opcode::Finish) return;
    if (next->code == Opcode::Keep || next->origin == Origin::Slot)
      resolved->data = scratch.slots[next->index];
    if (next->origin == Origin::Input) {
      const Elements& input = inputs[next->index];
      resolved->data = scratch.inputs[next->index];
      if (!input.is_constant && !is_tail) {
        resolved->data = static_cast<char*>(const_cast<void*>(input.data));
        resolved->mask = ~size_t{0};
        resolved->bytes_ahead = input.lines_ahead * int32_t{kCacheLine};
      }
    }
    ++resolved;
  }
}

template <DType kType>
__attribute__((noinline)) void run_groups(const ResolvedInstruction* instructions, char* z, size_t bytes,
                                          bool stream) {
  using V = VectorGroup<kType>;
  using Register = Vector<TypeOf<kType>, V::kLanesPerRegister>;
  for (size_t offset = 0; offset < bytes; offset += kGroupBytes) {
    V a = 0;
    for (const ResolvedInstruction* next = instructions; next->code != Opcode::Finish; ++next) {
      char* const b = next->data + (offset & next->mask);
      if (next->bytes_ahead != 0) prefetch_burst<kGroupBytes>(b + next->bytes_ahead);
      if (next->code == Opcode::Keep || next->b_is_a) a.store(b);
      const auto run = [&](auto function) __attribute__((always_inline)) {
        DYAD_UNROLL
        for (size_t i = 0; i < V::kRegisters; ++i) {
          Register one;
          one.reg[0] = a.reg[i];
          a.reg[i] = function(one, Register::load(b + i * kRegisterBytes)).reg[0];
        }
      };
      if (next->code == Opcode::Take) {
        a = V::load(b);
      } else if (next->code != Opcode::Keep) {
        visit_arithmetic<kType>(next->code, *next->params, run);
      }
    }
    if (stream) {
      a.stream(z + offset);
    } else {
      a.store(z + offset);
    }
  }
}

template <DType kType>
void interpret(const Instruction* instructions, const Operation* operations, const Elements* inputs,
               int input_count, void* z, size_t count, bool stream, InterpreterScratch& scratch) {
  using T = TypeOf<kType>;
  const size_t tail = count * sizeof(T) % kGroupBytes;
  const size_t body = count * sizeof(T) - tail;
  for (int i = 0; i < input_count; ++i) {
    if (inputs[i].is_constant || tail != 0)
      VectorGroup<kType>(Scalar<T>::load(inputs[i].data).value).store(scratch.inputs[i]);
    if (!inputs[i].is_constant && tail != 0)
      __builtin_memcpy(scratch.inputs[i], static_cast<const char*>(inputs[i].data) + body, tail);
  }
  if (body != 0) {
    resolve(instructions, operations, inputs, false, scratch);
    run_groups<kType>(scratch.instructions, static_cast<char*>(z), body, stream);
  }
  if (tail != 0) {
    resolve(instructions, operations, inputs, true, scratch);
    run_groups<kType>(scratch.instructions, scratch.spare, kGroupBytes, false);
    __builtin_memcpy(static_cast<char*>(z) + body, scratch.spare, tail);
  }
}

}  // namespace

Interpreter find_interpreter(DType compute) {
  if (compute == DType::Float32) return interpret<DType::Float32>;
  return compute == DType::Float64 ? interpret<DType::Float64> : nullptr;
}
#else
Interpreter find_interpreter(DType /*compute*/) { return nullptr; }
#endif

}  // namespace dyad::detail::cpu::DYAD_TARGET
