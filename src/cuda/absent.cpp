// Takes the place of this folder in a build without nvcc.

#include "cuda/device_scope.h"
#include "cuda/execute.h"
#include "cuda/fused.h"
#include "cuda/memory.h"
#include "cuda/runtime.h"
#include "cuda/streams.h"

namespace dyad::detail::gpu {
namespace {

[[noreturn]] void report_absence() {
  throw Error(DYAD_DEVICE_ERROR,
              "this build of Dyad has no CUDA support; build it again with nvcc on the PATH");
}

}  // namespace

void execute(const Op& /*op*/, const Request& /*request*/, cudaStream_t /*stream*/, KnownMemory /*known*/) {
  report_absence();
}

bool generates_kernels() { report_absence(); }
FusedRunner::FusedRunner(const Prepared<FusedTask>& prepared) : prepared_(prepared) {}
void execute(const FusedItem& /*item*/, cudaStream_t /*stream*/) { report_absence(); }
void execute_batch(std::span<const FusedItem> /*items*/, cudaStream_t /*stream*/) { report_absence(); }

void execute_legacy(const Op& /*op*/, const Request& /*request*/, cudaStream_t /*stream*/,
                    const GpuKernels* /*custom*/) {
  report_absence();
}

void execute_tads(const Op& /*op*/, const TadRequest& /*request*/, cudaStream_t /*stream*/,
                  const GpuKernels* /*custom*/) {
  report_absence();
}

void synchronize(cudaStream_t /*stream*/) { report_absence(); }
void load_all_kernels() { report_absence(); }

Block allocate_block(size_t /*bytes*/, cudaStream_t /*stream*/) { report_absence(); }
void release_block(const Block& /*block*/, cudaStream_t /*stream*/) { report_absence(); }
void release_block_later(const Block& /*block*/) { report_absence(); }
void release_orphan(const Block& /*block*/) { report_absence(); }
void trim_pool() { report_absence(); }
void copy_bytes(void* /*to*/, const void* /*from*/, size_t /*bytes*/, cudaStream_t /*stream*/) {
  report_absence();
}

CreatedStream create_stream(int /*ordinal*/) { report_absence(); }
void destroy_stream(CreatedStream /*stream*/) noexcept {}
void order_streams(cudaStream_t /*earlier*/, cudaStream_t /*later*/) { report_absence(); }
cudaStream_t anchor_stream(int /*anchor*/) { report_absence(); }
bool is_capturing(cudaStream_t /*stream*/) { report_absence(); }
int current_device() { report_absence(); }

bool is_current(ContextId /*context*/) { report_absence(); }
DeviceScope::Open::Open() { report_absence(); }
DeviceScope::Open::~Open() {}  // NOLINT(modernize-use-equals-default): the real one is not trivial
DeviceScope::DeviceScope(int /*ordinal*/) {}
DeviceScope::DeviceScope(ContextId /*context*/) {}
DeviceScope::~DeviceScope() = default;

}  // namespace dyad::detail::gpu

std::vector<std::string> dyad::describe_gpus() { detail::gpu::report_absence(); }
