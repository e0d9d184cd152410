#include "cpu/pipeline.h"

namespace dyad::detail::cpu {
namespace {

// Typical of one core with its data in L2. They only decide when threads pay.
constexpr double kNanosecondsPerByte = 0.015;
constexpr double kNanosecondsPerAddedByte = 0.012;

// Past this many bytes in all, z is unlikely to be in a cache when it is next read.
constexpr double kStreamingBytes = 32 << 20;

}  // namespace

Pipeline make_pipeline(const Call& call, RowKernel custom) {
  const Target& code = target();
  const DType y = call.array[call.operand_at(kY)].type;
  const DType x = call.reads(kX) ? call.array[call.operand_at(kX)].type : y;
  const Types types{x, y, call.array[kZ].type};
  const Kernel kernel =
      custom != nullptr ? Kernel{custom, types, 1} : code.find_kernel(call.op.kernel, call.compute, types);

  const auto stage = [&](DType in_memory, DType in_kernel, bool is_input) {
    const RowKernel convert = share_bits(in_memory, in_kernel) ? nullptr
                              : is_input                       ? code.find_converter(in_kernel, in_memory)
                                                               : code.find_converter(in_memory, in_kernel);
    return Stage{size_of(in_memory), size_of(in_kernel), convert, code.find_copy(size_of(in_memory))};
  };
  double bytes = 0;
  for (const Array& array : call.array) bytes += static_cast<double>(array.length) * size_of(array.type);
  return {kernel.run,
          &call.params,
          {stage(x, kernel.stored.x, true), stage(y, kernel.stored.y, true),
           stage(types.z, kernel.stored.z, false)},
          (size_of(x) + size_of(y) + size_of(types.z)) * kNanosecondsPerByte +
              (kernel.cost - 1) * size_of(call.compute) * kNanosecondsPerAddedByte,
          bytes > kStreamingBytes};
}

}  // namespace dyad::detail::cpu
