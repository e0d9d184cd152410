// The functions of dyad.h that take libnd4j's tables, typed extras and TADs.
#include <fmt/format.h>

#include "api/status.h"
#include "cpu/execute.h"
#include "cpu/tads.h"
#include "cuda/execute.h"
#include "engine/op_lookup.h"

namespace dyad::detail {
namespace {

static_assert(static_cast<int>(Table::Scalar) == DYAD_SCALAR_TABLE &&
              static_cast<int>(Table::Broadcast) == DYAD_BROADCAST_TABLE);

const int64_t* as_words(const void* buffer) { return static_cast<const int64_t*>(buffer); }

const Op& op_of_call(const dyad_legacy_call* call) {
  if (call == nullptr) refuse("the call is null");
  if (call->table < DYAD_PAIRWISE_TABLE || call->table > DYAD_BROADCAST_TABLE)
    refuse(fmt::format("unknown table {}; the tables are 0 (pairwise), 1 (scalar) and 2 (broadcast)",
                       call->table));
  if (call->op_num >= DYAD_TRANSFORM_NAMES && call->family == 0) {
    if (const Op* named = find_op(0, call->op_num); named != nullptr && named->arity == 2) return *named;
  }
  if (static_cast<size_t>(call->family) >= kFamilyCount) refuse_op_num(call->family, call->op_num);
  return require_op({static_cast<Table>(call->table), static_cast<Family>(call->family), call->op_num});
}

Request request_of_call(const Op& op, const dyad_legacy_call& call) {
  Request request = request_of({call.x, as_words(call.x_shape_info), call.y, as_words(call.y_shape_info),
                                call.z, as_words(call.z_shape_info)});
  if (op.extras.count == 0 && call.tads == nullptr) return request;
  for (int i = 0; i < kOperandCount; ++i) {
    ShapeRef shape{};
    throw_if(read_shape_info(request.shape_info[i], DType::None, i, shape), op.id);
    request.stated[i] = shape.type;
  }
  request.extras = {call.extra, GivenExtras::kAsManyAsNeeded,
                    request.stated[op.family == Family::Transform ? kZ : kX]};
  return request;
}

TadRequest tad_request_of(const Op& op, const dyad_legacy_call& call) {
  const dyad_tads& tads = *call.tads;
  if (call.table == DYAD_SCALAR_TABLE && tads.is_inverse != 0)
    refuse(op.id, "the scalar table has no inverse form");
  const TadForm form = call.table == DYAD_SCALAR_TABLE ? TadForm::Scalars
                       : tads.is_inverse != 0          ? TadForm::Inverse
                                                       : TadForm::Broadcast;
  return {request_of_call(op, call),
          form,
          tads.dimension,
          tads.dimension_length,
          {as_words(tads.shape_info), as_words(tads.offsets)},
          {as_words(tads.z_shape_info), as_words(tads.z_offsets)}};
}

}  // namespace
}  // namespace dyad::detail

int dyad_legacy_exec(const dyad_legacy_call* call) {
  using namespace dyad::detail;
  return guarded([&] {
    const Op& op = op_of_call(call);
    if (call->tads != nullptr) return run_tads(op, tad_request_of(op, *call), nullptr, cpu::tad_device());
    cpu::execute(op, request_of_call(op, *call));
  });
}

int dyad_legacy_exec_range(const dyad_legacy_call* call, int64_t start, int64_t stop) {
  using namespace dyad::detail;
  return guarded([&] {
    const Op& op = op_of_call(call);
    if (start < 0 || stop < 0) refuse(op.id, fmt::format("the range [{}, {}) is negative", start, stop));
    const Range range{static_cast<uint64_t>(start), static_cast<uint64_t>(stop)};
    if (call->tads != nullptr) return run_tads(op, tad_request_of(op, *call), &range, cpu::tad_device());
    cpu::execute(op, request_of_call(op, *call), range);
  });
}

int dyad_legacy_cuda_exec(const dyad_legacy_call* call, void* cuda_stream) {
  using namespace dyad::detail;
  return guarded([&] {
    const Op& op = op_of_call(call);
    auto* const stream = static_cast<cudaStream_t>(cuda_stream);
    if (call->tads != nullptr) return gpu::execute_tads(op, tad_request_of(op, *call), stream);
    const Request request = request_of_call(op, *call);
    // Only the legacy entry asks where the extras are, which takes time.
    if (op.extras.count == 0) return gpu::execute(op, request, stream);
    gpu::execute_legacy(op, request, stream, nullptr);
  });
}
