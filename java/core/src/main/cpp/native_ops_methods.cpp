// Calls on the caller's own memory.
#include <loops/legacy_ops.h>

#include "methods.h"
#include "region.h"

namespace dyad::jvm {
namespace {

jlongArray shape_info(JNIEnv* env, jint type, jlongArray shape, jlongArray strides) {
  return to_java(env, make_shape_info(to_type(type), to_vector(env, shape),
                                      strides == nullptr ? nullptr : to_vector(env, strides).data()));
}

// Gives each opNum of one of libnd4j's tables, followed by its op's id. The tables are in dyad.Table's order.
jlongArray op_table(JNIEnv* env, jint table) {
#define DYAD_ROW(number, name) number, static_cast<int64_t>(OpId::name),
  const std::vector<int64_t> tables[] = {{DYAD_TRANSFORM_OPS(DYAD_ROW) DYAD_FORMULA_OPS(DYAD_ROW)},
                                         {DYAD_INT_OPS(DYAD_ROW)},
                                         {DYAD_BOOL_OPS(DYAD_ROW)},
                                         {DYAD_SCALAR_OPS(DYAD_ROW)},
                                         {DYAD_BROADCAST_OPS(DYAD_ROW)}};
#undef DYAD_ROW
  return to_java(env, tables[table]);
}

// Gives extras the type that libnd4j has for them. The engine reads as many as the op takes, so they must all
// be there.
AnyArray typed_extras(const OpInfo& op, std::span<const double> extras, const dyad_operands& arrays) {
  if (std::ssize(extras) < op.extra_count)
    refuse(fmt::format("{}: needs {} extra parameters, but got {}", op.name, op.extra_count, extras.size()));
  const Layout typed = op.family == Family::Transform ? read_layout(arrays.z_shape_info, "z")
                                                      : read_layout(arrays.x_shape_info, "x");
  return AnyArray::view(extras.data(), DType::Float64, std::array{std::ssize(extras)})
      .copy(typed.type, Device::cpu());
}

// Pairs y with each sub-array of x that spans these axes.
void exec_along(const OpInfo& op, std::span<const double> extras, const dyad_operands& arrays,
                std::span<const int> axes, Device device) {
  const std::optional<AnyArray> typed =
      extras.empty() ? std::nullopt : std::optional(typed_extras(op, extras, arrays));
  static constexpr int kUnread = 0;  // A null list would not mean an empty list.
  const dyad_tads tads{axes.empty() ? &kUnread : axes.data(),
                       static_cast<int>(axes.size()),
                       0,
                       nullptr,
                       nullptr,
                       nullptr,
                       nullptr};
  const dyad_legacy_call call{DYAD_PAIRWISE_TABLE,
                              static_cast<int>(op.family),
                              op.op_num,
                              arrays.x,
                              arrays.x_shape_info,
                              arrays.y,
                              arrays.y_shape_info,
                              arrays.z,
                              arrays.z_shape_info,
                              typed ? typed->data() : nullptr,
                              &tads};
  throw_unless_ok(device.is_gpu() ? dyad_legacy_cuda_exec(&call, device.stream()) : dyad_legacy_exec(&call));
}

// `dimension` is null unless the call is a broadcast along axes.
void exec_in_place(JNIEnv* env, jint op, const dyad_operands& arrays, jintArray dimension,
                   jdoubleArray extras, Device device) {
  if (dimension == nullptr) return exec(all_ops()[op], to_vector(env, extras), arrays, device);
  exec_along(all_ops()[op], to_vector(env, extras), arrays, to_vector(env, dimension), device);
}

void exec_buffers(JNIEnv* env, jint op, jobject x, jobject y, jobject z, jlongArray words,
                  jintArray dimension, jdoubleArray extras) {
  const Regions in(env, words);
  in.check();
  exec_in_place(env, op,
                {in.x.first_in(env, x), in.x.shape_info(), in.y.first_in(env, y), in.y.shape_info(),
                 in.z.first_in(env, z), in.z.shape_info()},
                dimension, extras, Device::cpu());
}

void exec_arrays(JNIEnv* env, jint op, jobject x, jobject y, jobject z, jlongArray words,
                 jdoubleArray extras) {
  const Regions in(env, words);
  const HeapOperand first = in.x.check_in(env, x);
  const HeapOperand second = in.y.check_in(env, y);
  const bool ignores_y = all_ops()[op].arity == 1;
  exec_staged(all_ops()[op], to_vector(env, extras),
              {first, ignores_y ? first : second, in.z.check_in(env, z)});
}

// Each region's origin is its address.
void exec_addresses(JNIEnv* env, jint op, jlongArray words, jintArray dimension, jdoubleArray extras,
                    jboolean on_gpu, jlong cuda_stream) {
  const Regions in(env, words);
  const auto data = [](const Region& region) { return pointer_at<void>(region.origin()); };
  exec_in_place(env, op,
                {data(in.x), in.x.shape_info(), data(in.y), in.y.shape_info(), data(in.z), in.z.shape_info()},
                dimension, extras,
                on_gpu == JNI_TRUE ? Device::gpu(pointer_at<CUstream_st>(cuda_stream)) : Device::cpu());
}

}  // namespace

void bind_native_ops_methods(JNIEnv* env, jclass jni) {
  bind<shape_info>(env, jni, "shapeInfo");
  bind<op_table>(env, jni, "opTable");
  bind<exec_buffers>(env, jni, "execBuffers");
  bind<exec_arrays>(env, jni, "execArrays");
  bind<exec_addresses>(env, jni, "execAddresses");
}

}  // namespace dyad::jvm
