// Calls on the caller's own memory.
#include "heap_call.h"
#include "methods.h"
#include "region.h"

namespace dyad::jvm {
namespace {

jlongArray shape_info(JNIEnv* env, jint type, jlongArray shape, jlongArray strides) {
  return to_java(env, make_shape_info(to_type(type), to_vector(env, shape),
                                      strides == nullptr ? nullptr : to_vector(env, strides).data()));
}

void exec_buffers(JNIEnv* env, jint family, jint op_num, jobject x, jobject y, jobject z, jlongArray words,
                  jdoubleArray extra_values) {
  const Regions in(env, words);
  in.check();
  const std::vector<double> extras = to_vector(env, extra_values);
  throw_unless_ok(dyad_exec(family, op_num, in.x.first_in(env, x), in.x.shape_info(), in.y.first_in(env, y),
                            in.y.shape_info(), in.z.first_in(env, z), in.z.shape_info(), extras.data(),
                            static_cast<int>(extras.size())));
}

void exec_arrays(JNIEnv* env, jint family, jint op_num, jobject x, jobject y, jobject z, jlongArray words,
                 jdoubleArray extra_values) {
  const Regions in(env, words);
  const std::vector<double> extras = to_vector(env, extra_values);
  run_on_heap({family, op_num, extras},
              {in.x.check_in(env, x), in.y.check_in(env, y), in.z.check_in(env, z)});
}

// Each region's origin is its address.
void exec_addresses(JNIEnv* env, jint family, jint op_num, jlongArray words, jdoubleArray extra_values,
                    jboolean on_gpu, jlong cuda_stream) {
  const Regions in(env, words);
  const std::vector<double> extras = to_vector(env, extra_values);
  const auto data = [](const Region& region) { return pointer_at<void>(region.origin()); };
  const auto exec = [&](auto function, auto... stream) {
    throw_unless_ok(function(family, op_num, data(in.x), in.x.shape_info(), data(in.y), in.y.shape_info(),
                             data(in.z), in.z.shape_info(), extras.data(), static_cast<int>(extras.size()),
                             stream...));
  };
  if (on_gpu == JNI_FALSE) return exec(dyad_exec);

  exec(dyad_cuda_exec, pointer_at<void>(cuda_stream));
}

}  // namespace

void bind_native_ops_methods(JNIEnv* env, jclass jni) {
  bind<shape_info>(env, jni, "shapeInfo");
  bind<exec_buffers>(env, jni, "execBuffers");
  bind<exec_arrays>(env, jni, "execArrays");
  bind<exec_addresses>(env, jni, "execAddresses");
}

}  // namespace dyad::jvm
