// The members of the scalar and broadcast classes, for types chosen at run time.
#include <loops/broadcasting.h>
#include <loops/broadcasting_bool.h>
#include <loops/broadcasting_int.h>
#include <loops/scalar.h>
#include <loops/scalar_bool.h>
#include <loops/scalar_int.h>

#include "support/tads.h"

namespace dyad::test {
namespace {

using namespace functions::broadcast;
using namespace functions::scalar;

struct MemberCall {
  const TableJob& job;
  const TableArguments& given;
  Range range;
  dim3* dims;  // It is null on the CPU.
  cudaStream_t* stream;

  template <Family kFamily, class Scalar, class Broadcast>
  void run() const {
    const auto words = [](const int64_t* buffer) { return reinterpret_cast<const LongType*>(buffer); };
    const int op = job.op_num;
    const void* x = given.data[kX];
    const void* y = given.data[kY];
    void* z = given.data[kZ];
    const LongType* x_info = words(given.info[kX]);
    const LongType* z_info = words(given.info[kZ]);
    const auto tads =
        std::tuple(given.dimension, static_cast<int>(job.dimension.size()), words(given.buffers[0]),
                   words(given.buffers[1]), words(given.buffers[2]), words(given.buffers[3]));
    const auto plain = std::tuple(op, x, x_info, y, words(given.info[kY]), z, z_info);
    const auto arrays = [&] {
      if constexpr (kFamily == Family::Bool) {
        return std::tuple_cat(plain, std::tuple(given.extras));
      } else {
        return plain;
      }
    }();
    const auto span = std::tuple(range.start, range.stop);
#define DYAD_CALL(member, ...) \
  return std::apply([&](auto&&... all) { member(all...); }, std::tuple_cat(__VA_ARGS__))
    if (dims == nullptr) {
      switch (job.form) {
        case Form::Scalar:
          return Scalar::transform(op, x, x_info, z, z_info, y, given.extras, range.start, range.stop);
        case Form::ScalarByTads:
          DYAD_CALL(Scalar::transform, std::tuple(op, x, x_info, given.extras, z, z_info, y), tads, span);
        case Form::Broadcast: DYAD_CALL(Broadcast::exec, arrays);
        case Form::BroadcastByTads: DYAD_CALL(Broadcast::exec, arrays, tads, span);
        case Form::InverseByTads: DYAD_CALL(Broadcast::execInverse, arrays, tads, span);
      }
    }
    const auto launch = std::tuple<dim3&, cudaStream_t*>(*dims, stream);
    switch (job.form) {
      case Form::Scalar:
        if constexpr (kFamily == Family::Transform) {
          return Scalar::executeCudaShaped(*dims, stream, op, x, x_info, nullptr, z, z_info, nullptr, y,
                                           given.extras);
        } else {
          return Scalar::executeCudaShaped(*dims, stream, op, x, x_info, z, z_info, y, given.extras);
        }
      case Form::ScalarByTads:
        DYAD_CALL(Scalar::executeCudaAlongDimension, launch,
                  std::tuple(op, x, x_info, z, z_info, y, given.extras), tads);
      case Form::Broadcast: DYAD_CALL(Broadcast::execBroadcast, launch, arrays);
      case Form::BroadcastByTads: DYAD_CALL(Broadcast::execBroadcast, launch, arrays, tads);
      case Form::InverseByTads: DYAD_CALL(Broadcast::execInverseBroadcast, launch, arrays, tads);
    }
#undef DYAD_CALL
  }

  // The types are those of legacy_signatures.
  void run() const {
    visit(job.job.x.type, [&](auto tag) {
      constexpr int kIndex = static_cast<int>(decltype(tag)::kValue);
      using X = TypeOf<decltype(tag)::kValue>;
      using Y = TypeOf<static_cast<DType>((kIndex + 3) % kDTypeCount)>;
      using Z = TypeOf<static_cast<DType>((kIndex + 7) % kDTypeCount)>;
      const Family family = job.job.entry().family;
      if (family == Family::Bool)
        return run<Family::Bool, ScalarBoolTransform<X, bool>, BroadcastBool<X, bool>>();
      if constexpr (is_integer(kDType<X>)) {
        if (family == Family::Int) return run<Family::Int, ScalarIntTransform<X>, BroadcastInt<X>>();
      }
      if (job.job.y.type == kDType<X>)
        return run<Family::Transform, ScalarTransform<X, X, X>, Broadcast<X, X, X>>();
      run<Family::Transform, ScalarTransform<X, Y, Z>, Broadcast<X, Y, Z>>();
    });
  }
};

}  // namespace

void call_class(const TableJob& job, const TableArguments& arguments, Range range) {
  MemberCall{job, arguments, range, nullptr, nullptr}.run();
}

void call_class_on_gpu(const TableJob& job, const TableArguments& arguments, dim3& dims,
                       cudaStream_t* stream) {
  MemberCall{job, arguments, {}, &dims, stream}.run();
}

void call_c(const TableJob& job, const TableArguments& given,
            const std::function<int(const dyad_legacy_call&)>& use) {
  const dyad_tads tads{given.dimension,
                       static_cast<int>(job.dimension.size()),
                       job.form == Form::InverseByTads ? 1 : 0,
                       given.buffers[0],
                       given.buffers[1],
                       given.buffers[2],
                       given.buffers[3]};
  require_ok(use({job.is_scalar() ? DYAD_SCALAR_TABLE : DYAD_BROADCAST_TABLE, job.job.family(), job.op_num,
                  given.data[kX], given.info[kX], given.data[kY], given.info[kY], given.data[kZ],
                  given.info[kZ], given.extras, job.has_tads() ? &tads : nullptr}));
}

}  // namespace dyad::test
