// Calls on the caller's own memory.
#include <loops/legacy_ops.h>

#include <algorithm>

#include "heap_call.h"
#include "methods.h"
#include "region.h"

namespace dyad::jvm {
namespace {

jlongArray shape_info(JNIEnv* env, jint type, jlongArray shape, jlongArray strides) {
  return to_java(env, make_shape_info(to_type(type), to_vector(env, shape),
                                      strides == nullptr ? nullptr : to_vector(env, strides).data()));
}

jint family_of(JNIEnv* /*env*/, jint op) { return static_cast<jint>(all_ops()[op].family); }

// Gives the pairwise opNum of an op of the scalar or the broadcast table. Those take typed extras with no
// count, so this lets every form keep the exact extras, and the checks, of dyad_exec.
jint pairwise_op_num(JNIEnv* /*env*/, jint table, jint op_num) {
#define DYAD_ROW(number, name) \
  if (op_num == (number)) return all_ops()[static_cast<size_t>(OpId::name)].op_num;
  if (table == DYAD_SCALAR_TABLE) {
    DYAD_SCALAR_OPS(DYAD_ROW)
  } else {
    DYAD_BROADCAST_OPS(DYAD_ROW)
  }
#undef DYAD_ROW
  refuse(fmt::format("unknown opNum {} in the {} table", op_num,
                     table == DYAD_SCALAR_TABLE ? "scalar" : "broadcast"));
}

// Gives extras the type that libnd4j has for them. The engine reads as many as the op takes, so those must be
// there.
AnyArray typed_extras(const NumberedOp& op, const dyad_operands& arrays) {
  const auto is_op = [&](const OpInfo& row) {
    return static_cast<int>(row.family) == op.family && row.op_num == op.op_num;
  };
  const auto row = std::ranges::find_if(all_ops(), is_op);
  if (row != all_ops().end() && std::ssize(op.extras) < row->extra_count)
    refuse(fmt::format("{}: needs {} extra parameters, but got {}", row->name, row->extra_count,
                       op.extras.size()));
  const Layout typed = op.family == DYAD_TRANSFORM ? read_layout(arrays.z_shape_info, "z")
                                                   : read_layout(arrays.x_shape_info, "x");
  return AnyArray::view(op.extras.data(), DType::Float64, std::array{std::ssize(op.extras)})
      .copy(typed.type, Device::cpu());
}

// Pairs y with each sub-array of x that spans these axes.
void exec_along(const NumberedOp& op, const dyad_operands& arrays, std::span<const int> axes, Device device) {
  const std::optional<AnyArray> extras =
      op.extras.empty() ? std::nullopt : std::optional(typed_extras(op, arrays));
  static constexpr int kUnread = 0;  // A null list would not mean an empty one.
  const dyad_tads tads{axes.empty() ? &kUnread : axes.data(),
                       static_cast<int>(axes.size()),
                       0,
                       nullptr,
                       nullptr,
                       nullptr,
                       nullptr};
  const dyad_legacy_call call{DYAD_PAIRWISE_TABLE,
                              op.family,
                              op.op_num,
                              arrays.x,
                              arrays.x_shape_info,
                              arrays.y,
                              arrays.y_shape_info,
                              arrays.z,
                              arrays.z_shape_info,
                              extras ? extras->data() : nullptr,
                              &tads};
  throw_unless_ok(device.is_gpu() ? dyad_legacy_cuda_exec(&call, device.stream()) : dyad_legacy_exec(&call));
}

// `dimension` is null unless the call is a broadcast along axes.
void exec_in_place(JNIEnv* env, const NumberedOp& op, const dyad_operands& arrays, jintArray dimension,
                   Device device) {
  if (dimension != nullptr) return exec_along(op, arrays, to_vector(env, dimension), device);
  const auto call = [&](auto function, auto... stream) {
    return function(op.family, op.op_num, arrays.x, arrays.x_shape_info, arrays.y, arrays.y_shape_info,
                    arrays.z, arrays.z_shape_info, op.extras.data(), static_cast<int>(op.extras.size()),
                    stream...);
  };
  throw_unless_ok(device.is_gpu() ? call(dyad_cuda_exec, device.stream()) : call(dyad_exec));
}

void exec_buffers(JNIEnv* env, jint family, jint op_num, jobject x, jobject y, jobject z, jlongArray words,
                  jintArray dimension, jdoubleArray extras) {
  const Regions in(env, words);
  in.check();
  exec_in_place(env, {family, op_num, to_vector(env, extras)},
                {in.x.first_in(env, x), in.x.shape_info(), in.y.first_in(env, y), in.y.shape_info(),
                 in.z.first_in(env, z), in.z.shape_info()},
                dimension, Device::cpu());
}

void exec_arrays(JNIEnv* env, jint family, jint op_num, jobject x, jobject y, jobject z, jlongArray words,
                 jdoubleArray extra_values) {
  const Regions in(env, words);
  const std::vector<double> extras = to_vector(env, extra_values);
  run_on_heap({family, op_num, extras},
              {in.x.check_in(env, x), in.y.check_in(env, y), in.z.check_in(env, z)});
}

// Each region's origin is its address.
void exec_addresses(JNIEnv* env, jint family, jint op_num, jlongArray words, jintArray dimension,
                    jdoubleArray extras, jboolean on_gpu, jlong cuda_stream) {
  const Regions in(env, words);
  const auto data = [](const Region& region) { return pointer_at<void>(region.origin()); };
  exec_in_place(env, {family, op_num, to_vector(env, extras)},
                {data(in.x), in.x.shape_info(), data(in.y), in.y.shape_info(), data(in.z), in.z.shape_info()},
                dimension,
                on_gpu == JNI_TRUE ? Device::gpu(pointer_at<CUstream_st>(cuda_stream)) : Device::cpu());
}

}  // namespace

void bind_native_ops_methods(JNIEnv* env, jclass jni) {
  bind<shape_info>(env, jni, "shapeInfo");
  bind<family_of>(env, jni, "family");
  bind<pairwise_op_num>(env, jni, "pairwiseOpNum");
  bind<exec_buffers>(env, jni, "execBuffers");
  bind<exec_arrays>(env, jni, "execArrays");
  bind<exec_addresses>(env, jni, "execAddresses");
}

}  // namespace dyad::jvm
