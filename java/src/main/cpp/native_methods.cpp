// The native methods of dyad.Jni. Java holds a use of every handle that it passes, and passes no null
// array except for absent extras.
#include <jni.h>
#include <jvmti.h>

#include "copies.h"
#include "heap_call.h"
#include "region.h"

namespace dyad::jvm {
namespace {

using detail::Formula;

// DataType's ordinals and Op's ids are the engine's.
DType to_type(jint ordinal) { return static_cast<DType>(ordinal); }
const NamedOp& to_op(jint id) { return detail::kOps[id]; }

const NativeArray& to_array(jlong handle) { return *from_handle<NativeArray>(handle); }
Place to_place(jlong stream) { return stream == 0 ? nullptr : from_handle<Boxed<Place>>(stream)->value; }

// An array has no number type.
Input to_input(jint number_type, jlong bits) {
  if (to_type(number_type) == DType::None) return {&to_array(bits)};
  return {.number = to_number(to_type(number_type), bits)};
}

std::vector<const NativeArray*> to_arrays(JNIEnv* env, jlongArray handles) {
  const std::vector<int64_t> values = to_vector(env, handles);
  std::vector<const NativeArray*> arrays(values.size());
  std::ranges::transform(values, arrays.begin(), from_handle<NativeArray>);
  return arrays;
}

class Extras {
 public:
  // As in C, an op ignores those that it does not take.
  Extras(JNIEnv* env, jdoubleArray values) {
    if (values == nullptr) return;
    given_ = env->GetArrayLength(values);
    env->GetDoubleArrayRegion(values, 0, count(), values_);
  }

  Extras(JNIEnv* env, jdoubleArray values, const NamedOp& row) : Extras(env, values) {
    refuse_surplus_extras(row.op.id, given_);
  }

  [[nodiscard]] const double* data() const { return values_; }
  [[nodiscard]] int count() const { return std::min(given_, detail::kMaxExtras); }
  [[nodiscard]] std::span<const double> span() const { return {values_, static_cast<size_t>(count())}; }

 private:
  double values_[detail::kMaxExtras] = {};
  int given_ = 0;
};

// The library

jstring version(JNIEnv* env) { return to_java(env, DYAD_VERSION); }
jstring cpu_target(JNIEnv* env) { return to_java(env, dyad_cpu_target()); }
jint threads(JNIEnv* /*env*/) { return dyad_threads(); }
void set_threads(JNIEnv* /*env*/, jint count) { dyad_set_threads(count); }
jlong bytes_in_use(JNIEnv* /*env*/) { return live_bytes; }
void set_max_bytes(JNIEnv* /*env*/, jlong bytes) { max_bytes = bytes; }
void free_resource(JNIEnv* /*env*/, jlong handle) { delete from_handle<Resource>(handle); }

// Unlike System.gc(), the tool interface collects under -XX:+DisableExplicitGC too.
void force_collection(JNIEnv* env) {
  static jvmtiEnv* const tools = [env] {
    JavaVM* vm = nullptr;
    void* found = nullptr;
    if (env->GetJavaVM(&vm) == JNI_OK) vm->GetEnv(&found, JVMTI_VERSION_1_0);
    return static_cast<jvmtiEnv*>(found);
  }();
  if (tools != nullptr) tools->ForceGarbageCollection();
}

// Streams

jstring gpus(JNIEnv* env) {
  const DeviceScope scope(DeviceScope::kCurrent);
  std::string lines;
  for (const std::string& line : detail::describe_gpus()) lines += line + '\n';
  return to_java(env, lines);
}

jlong new_stream(JNIEnv* /*env*/, jint device) {
  return to_handle(std::make_unique<Boxed<Place>>(std::make_shared<const Stream>(device)));
}

jlong stream_address(JNIEnv* /*env*/, jlong stream) {
  return reinterpret_cast<jlong>(to_place(stream)->get());
}

void synchronize(JNIEnv* /*env*/, jint device, jlong cuda_stream) {
  const DeviceScope scope(device);
  detail::throw_unless_ok(dyad_cuda_synchronize(pointer_at<void>(cuda_stream)));
}

// Arrays

jlong new_zeros(JNIEnv* env, jint type, jlongArray shape, jlong stream) {
  return to_handle(zeros(to_type(type), to_vector(env, shape), to_place(stream)));
}

jlong from_java(JNIEnv* env, jint type, jobject values, jlongArray shape) {
  return to_handle(copy_from_java(env, values, to_type(type), to_vector(env, shape)));
}

void into_java(JNIEnv* env, jlong array, jint type, jobject values) {
  copy_to_java(env, to_array(array), to_type(type), values);
}

jlong cast(JNIEnv* /*env*/, jlong array, jint type) {
  return to_handle(copy_to(to_array(array), to_type(type), to_array(array).place()));
}

jlong transfer(JNIEnv* /*env*/, jlong array, jlong stream) {
  return to_handle(copy_to(to_array(array), to_array(array).type(), to_place(stream)));
}

jlong view(JNIEnv* env, jlong array, jlong offset, jlongArray shape, jlongArray strides) {
  const NativeArray& parent = to_array(array);
  const ShapeInfo info =
      checked_shape_info(parent.type(), to_vector(env, shape), to_vector(env, strides).data());
  return to_handle(std::make_unique<NativeArray>(info, parent, offset));
}

jint type_of(JNIEnv* /*env*/, jlong array) { return static_cast<jint>(to_array(array).type()); }
jlong length_of(JNIEnv* /*env*/, jlong array) { return to_array(array).length(); }
jlongArray shape_of(JNIEnv* env, jlong array) { return to_java(env, to_array(array).extents()); }
jlongArray strides_of(JNIEnv* env, jlong array) { return to_java(env, to_array(array).strides()); }
jlong address_of(JNIEnv* /*env*/, jlong array) { return reinterpret_cast<jlong>(to_array(array).data()); }

jint device_of(JNIEnv* /*env*/, jlong array) {
  const Stream* stream = to_array(array).stream();
  return stream == nullptr ? -1 : stream->device();
}

jstring format(JNIEnv* env, jlong handle) {
  const auto text_of = [](const NativeArray& on_host) {
    return detail::format_array(on_host.data(), on_host.shape_info());
  };
  const NativeArray& array = to_array(handle);
  return to_java(
      env, array.stream() == nullptr ? text_of(array) : text_of(*copy_to(array, array.type(), nullptr)));
}

// Ops on arrays. Where z is 0 they return a new array.

jlong apply_op(JNIEnv* env, jint op, jint x_type, jlong x, jint y_type, jlong y, jlong z,
               jdoubleArray extras) {
  return to_handle(apply(to_op(op), to_input(x_type, x), to_input(y_type, y), from_handle<NativeArray>(z),
                         Extras(env, extras, to_op(op)).span()));
}

jboolean try_small_op(JNIEnv* /*env*/, jint op, jlong x, jlong y, jlong z) {
  return try_small(to_op(op), to_array(x), to_array(y), to_array(z)) ? JNI_TRUE : JNI_FALSE;
}

void apply_op_batch(JNIEnv* env, jint op, jlongArray arrays, jint y_type, jlong y, jdoubleArray extras) {
  const detail::Number number = to_number(to_type(y_type), y);
  apply_batch(to_op(op), to_arrays(env, arrays), to_type(y_type) == DType::None ? nullptr : &number,
              Extras(env, extras, to_op(op)).span());
}

Formula& to_formula(jlong handle) { return from_handle<Boxed<Formula>>(handle)->value; }

jlong new_formula(JNIEnv* /*env*/, jint inputs) {
  return to_handle(std::make_unique<Boxed<Formula>>(Formula(inputs)));
}

jint add_number(JNIEnv* /*env*/, jlong formula, jint type, jlong bits) {
  return to_formula(formula).add_number(to_number(to_type(type), bits));
}

jint add_step(JNIEnv* env, jlong formula, jint op, jint x, jint y, jdoubleArray extras) {
  return to_formula(formula).add_step(to_op(op).op.id, x, y, Extras(env, extras, to_op(op)).span());
}

jint add_cast(JNIEnv* /*env*/, jlong formula, jint value, jint type) {
  return to_formula(formula).add_cast(value, to_type(type));
}

jlong apply_formula(JNIEnv* env, jlong formula, jint result, jlongArray inputs, jlong z) {
  return to_handle(
      apply_fused(to_formula(formula), result, to_arrays(env, inputs), from_handle<NativeArray>(z)));
}

// Ops on the caller's memory

jlongArray shape_info(JNIEnv* env, jint type, jlongArray shape, jlongArray strides) {
  const ShapeInfo info = checked_shape_info(to_type(type), to_vector(env, shape),
                                            strides == nullptr ? nullptr : to_vector(env, strides).data());
  return to_java(env, std::span(info).first(detail::word_count(info)));
}

void exec_buffers(JNIEnv* env, jint family, jint op_num, jobject x, jobject y, jobject z, jlongArray words,
                  jdoubleArray extra_values) {
  const Regions in(env, words);
  in.check();
  const auto data = [env](jobject buffer, const Region& region) -> void* {
    auto* base = static_cast<char*>(env->GetDirectBufferAddress(buffer));
    return base == nullptr ? nullptr : base + region.origin_bytes();
  };
  const Extras extras(env, extra_values);
  detail::throw_unless_ok(dyad_exec(family, op_num, data(x, in.x), in.x.shape_info(), data(y, in.y),
                                    in.y.shape_info(), data(z, in.z), in.z.shape_info(), extras.data(),
                                    extras.count()));
}

void exec_arrays(JNIEnv* env, jint family, jint op_num, jobject x, jobject y, jobject z, jlongArray words,
                 jdoubleArray extra_values) {
  const Regions in(env, words);
  const Extras extras(env, extra_values);
  run_on_heap({family, op_num, extras.span()},
              {in.x.check_in(env, x), in.y.check_in(env, y), in.z.check_in(env, z)});
}

// Each region's origin is its address.
void exec_addresses(JNIEnv* env, jint family, jint op_num, jlongArray words, jdoubleArray extra_values,
                    jboolean on_gpu, jlong cuda_stream) {
  const Regions in(env, words);
  const Extras extras(env, extra_values);
  const auto data = [](const Region& region) { return pointer_at<void>(region.origin()); };
  const auto exec = [&](auto function, auto... stream) {
    detail::throw_unless_ok(function(family, op_num, data(in.x), in.x.shape_info(), data(in.y),
                                     in.y.shape_info(), data(in.z), in.z.shape_info(), extras.data(),
                                     extras.count(), stream...));
  };
  if (on_gpu == JNI_FALSE) return exec(dyad_exec);
  const DeviceScope scope(DeviceScope::kCurrent);
  exec(dyad_cuda_exec, pointer_at<void>(cuda_stream));
}

void bind_all(JNIEnv* env) {
  jclass jni = require_made(env->FindClass("dyad/Jni"));
  bind<version>(env, jni, "version");
  bind<cpu_target>(env, jni, "cpuTarget");
  bind<threads>(env, jni, "threads");
  bind<set_threads>(env, jni, "setThreads");
  bind<bytes_in_use>(env, jni, "bytesInUse");
  bind<set_max_bytes>(env, jni, "setMaxBytes");
  bind<force_collection>(env, jni, "forceCollection");
  bind<free_resource>(env, jni, "free");
  bind<gpus>(env, jni, "gpus");
  bind<new_stream>(env, jni, "newStream");
  bind<stream_address>(env, jni, "streamAddress");
  bind<synchronize>(env, jni, "synchronize");
  bind<new_zeros>(env, jni, "zeros");
  bind<from_java>(env, jni, "fromJava");
  bind<into_java>(env, jni, "intoJava");
  bind<cast>(env, jni, "cast");
  bind<transfer>(env, jni, "transfer");
  bind<view>(env, jni, "view");
  bind<type_of>(env, jni, "type");
  bind<length_of>(env, jni, "length");
  bind<shape_of>(env, jni, "shape");
  bind<strides_of>(env, jni, "strides");
  bind<address_of>(env, jni, "address");
  bind<device_of>(env, jni, "device");
  bind<format>(env, jni, "format");
  bind<apply_op>(env, jni, "apply");
  bind<try_small_op>(env, jni, "trySmall");
  bind<apply_op_batch>(env, jni, "applyBatch");
  bind<new_formula>(env, jni, "newFormula");
  bind<add_number>(env, jni, "addNumber");
  bind<add_step>(env, jni, "addStep");
  bind<add_cast>(env, jni, "addCast");
  bind<apply_formula>(env, jni, "applyFormula");
  bind<shape_info>(env, jni, "shapeInfo");
  bind<exec_buffers>(env, jni, "execBuffers");
  bind<exec_arrays>(env, jni, "execArrays");
  bind<exec_addresses>(env, jni, "execAddresses");
}

}  // namespace
}  // namespace dyad::jvm

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  JNIEnv* env = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_10) != JNI_OK) return JNI_ERR;
  try {
    dyad::jvm::bind_all(env);
    return JNI_VERSION_10;
  } catch (...) {
    return JNI_ERR;
  }
}
