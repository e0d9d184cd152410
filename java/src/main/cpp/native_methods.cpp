// The native methods of dyad.Jni. Java holds a use of every handle that it passes, and passes no null
// array except for absent extras.
#include <dyad/any_calls.h>
#include <jni.h>
#include <jvmti.h>

#include <bit>

#include "heap_call.h"
#include "native_array.h"
#include "region.h"

namespace dyad::jvm {
namespace {

// DataType's ordinals and Op's ids are the engine's.
DType to_type(jint ordinal) { return static_cast<DType>(ordinal); }
OpId to_op(jint id) { return static_cast<OpId>(id); }

const AnyArray& to_array(jlong handle) { return from_handle<NativeArray>(handle)->array(); }
jlong adopt(const AnyArray& made) { return to_handle(std::make_unique<NativeArray>(made)); }
Device to_device(jlong stream) {
  return stream == 0 ? Device::cpu() : from_handle<Boxed<Stream>>(stream)->value.device();
}

// A Java number comes as the 64 bits of an int64, a uint64 or a float64.
Number to_number(jint type, jlong bits) {
  if (to_type(type) == DType::Int64) return Number::of(bits);
  if (to_type(type) == DType::UInt64) return Number::of(static_cast<uint64_t>(bits));
  return Number::of(std::bit_cast<double>(bits));
}

// An array has no number type.
ArrayOrNumber to_operand(jint number_type, jlong bits) {
  if (to_type(number_type) == DType::None) return to_array(bits);
  return to_number(number_type, bits);
}

std::vector<const AnyArray*> to_arrays(JNIEnv* env, jlongArray handles) {
  const std::vector<int64_t> values = to_vector(env, handles);
  std::vector<const AnyArray*> arrays(values.size());
  std::ranges::transform(values, arrays.begin(), [](jlong handle) { return &to_array(handle); });
  return arrays;
}

std::vector<double> to_extras(JNIEnv* env, jdoubleArray values) {
  std::vector<double> extras(values == nullptr ? 0 : env->GetArrayLength(values));
  if (!extras.empty()) env->GetDoubleArrayRegion(values, 0, static_cast<jsize>(extras.size()), extras.data());
  return extras;
}

// Null strides mean C order.
std::vector<int64_t> make_shape_info(DType type, Extents shape, const int64_t* strides) {
  std::vector<int64_t> info(2 * shape.size() + 4);
  throw_unless_ok(dyad_make_shape_info(detail::shape_info_bits(type), static_cast<int>(shape.size()),
                                       shape.data(), strides, info.data()));
  return info;
}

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
  std::string lines;
  for (const std::string& line : describe_gpus()) lines += line + '\n';
  return to_java(env, lines);
}

jlong new_stream(JNIEnv* /*env*/, jint device) {
  return to_handle(std::make_unique<Boxed<Stream>>(Stream(device)));
}

jlong stream_address(JNIEnv* /*env*/, jlong stream) {
  return reinterpret_cast<jlong>(to_device(stream).stream());
}

void synchronize(JNIEnv* /*env*/, jint device, jlong cuda_stream) {
  Device::gpu(pointer_at<CUstream_st>(cuda_stream), device).synchronize();
}

// Arrays

jlong new_zeros(JNIEnv* env, jint type, jlongArray shape, jlong stream) {
  return adopt(AnyArray::zeros(to_type(type), to_vector(env, shape), to_device(stream)));
}

jlong from_java(JNIEnv* env, jint type, jobject values, jlongArray shape) {
  const std::vector<int64_t> extents = to_vector(env, shape);
  const jsize given = env->GetArrayLength(static_cast<jarray>(values));
  const int64_t wanted =
      read_layout(make_shape_info(to_type(type), extents, nullptr).data(), "the array").size;
  if (given != wanted)
    refuse(
        fmt::format("the shape {} has {} elements, but the data has {}", shape_text(extents), wanted, given));
  const AnyArray array = AnyArray::empty(to_type(type), extents);
  JavaArray(env, values, array.type()).read(0, array.size(), static_cast<char*>(array.data()));
  return adopt(array);
}

// `values` has this type and the array's length.
void into_java(JNIEnv* env, jlong array, jint type, jobject values) {
  const AnyArray ready = to_array(array).contiguous(to_type(type), Device::cpu());
  JavaArray(env, values, ready.type()).write(0, ready.size(), static_cast<char*>(ready.data()));
}

jlong cast(JNIEnv* /*env*/, jlong array, jint type) {
  return adopt(to_array(array).copy(to_type(type), to_array(array).device()));
}
jlong transfer(JNIEnv* /*env*/, jlong array, jlong stream) {
  return adopt(to_array(array).copy(to_array(array).type(), to_device(stream)));
}

jlong view(JNIEnv* env, jlong handle, jlong offset, jlongArray shape, jlongArray strides) {
  const AnyArray& parent = to_array(handle);
  const char* first = static_cast<char*>(parent.data()) + offset * size_of(parent.type());
  const AnyArray made = AnyArray::view(first, parent.type(), to_vector(env, shape), to_vector(env, strides),
                                       parent.device(), parent.owner());
  return to_handle(std::make_unique<NativeArray>(made, *from_handle<NativeArray>(handle)));
}

jint type_of(JNIEnv* /*env*/, jlong array) { return static_cast<jint>(to_array(array).type()); }
jlong length_of(JNIEnv* /*env*/, jlong array) { return to_array(array).size(); }
jlongArray shape_of(JNIEnv* env, jlong array) { return to_java(env, to_array(array).shape()); }
jlongArray strides_of(JNIEnv* env, jlong array) { return to_java(env, to_array(array).strides()); }
jlong address_of(JNIEnv* /*env*/, jlong array) { return reinterpret_cast<jlong>(to_array(array).data()); }
jint device_of(JNIEnv* /*env*/, jlong array) { return to_array(array).device().ordinal(); }
jstring format(JNIEnv* env, jlong array) { return to_java(env, to_array(array).to_string()); }

// Ops on arrays. Where z is 0 they return a new array.

jlong apply_op(JNIEnv* env, jint op, jint x_type, jlong x, jint y_type, jlong y, jlong z,
               jdoubleArray extra_values) {
  const std::vector<double> extras = to_extras(env, extra_values);
  if (z == 0)
    return adopt(apply(to_op(op), to_operand(x_type, x), to_operand(y_type, y), {.extras = extras}));
  apply(to_op(op), to_operand(x_type, x), to_operand(y_type, y), to_array(z), {.extras = extras});
  return 0;
}

jboolean try_small_op(JNIEnv* /*env*/, jint op, jlong x, jlong y, jlong z) {
  if (to_array(z).size() > 4096 || to_array(z).device().is_gpu()) return JNI_FALSE;
  apply(to_op(op), to_array(x), to_array(y), to_array(z));
  return JNI_TRUE;
}

// The handles are every z, then every x, then every y unless that is a number.
void apply_op_batch(JNIEnv* env, jint op, jlongArray handles, jint y_type, jlong y, jdoubleArray extras) {
  const std::vector<const AnyArray*> arrays = to_arrays(env, handles);
  const bool has_number = to_type(y_type) != DType::None;
  const size_t count = arrays.size() / (has_number ? 2 : 3);
  AnyBatch batch(to_op(op), to_extras(env, extras));
  for (size_t i = 0; i < count; ++i)
    batch.add(*arrays[count + i], has_number ? to_operand(y_type, y) : *arrays[2 * count + i], *arrays[i]);
  batch.run();
}

Formula& to_formula(jlong handle) { return from_handle<Boxed<Formula>>(handle)->value; }

jlong new_formula(JNIEnv* /*env*/, jint inputs) {
  return to_handle(std::make_unique<Boxed<Formula>>(Formula(inputs)));
}
jint add_number(JNIEnv* /*env*/, jlong formula, jint type, jlong bits) {
  return to_formula(formula).add_number(to_number(type, bits));
}
jint add_step(JNIEnv* env, jlong formula, jint op, jint x, jint y, jdoubleArray extras) {
  return to_formula(formula).add_step(to_op(op), x, y, to_extras(env, extras));
}
jint add_cast(JNIEnv* /*env*/, jlong formula, jint value, jint type) {
  return to_formula(formula).add_cast(value, to_type(type));
}

jlong apply_formula(JNIEnv* env, jlong formula, jint result, jlongArray inputs, jlong z) {
  const AnyFused fused(to_formula(formula), result);
  if (z == 0) return adopt(fused.run(to_arrays(env, inputs)));
  fused.run(to_arrays(env, inputs), to_array(z), {});
  return 0;
}

// Ops on the caller's memory

jlongArray shape_info(JNIEnv* env, jint type, jlongArray shape, jlongArray strides) {
  return to_java(env, make_shape_info(to_type(type), to_vector(env, shape),
                                      strides == nullptr ? nullptr : to_vector(env, strides).data()));
}

void exec_buffers(JNIEnv* env, jint family, jint op_num, jobject x, jobject y, jobject z, jlongArray words,
                  jdoubleArray extra_values) {
  const Regions in(env, words);
  in.check();
  const auto data = [env](jobject buffer, const Region& region) -> void* {
    auto* base = static_cast<char*>(env->GetDirectBufferAddress(buffer));
    return base == nullptr ? nullptr : base + region.origin_bytes();
  };
  const std::vector<double> extras = to_extras(env, extra_values);
  throw_unless_ok(dyad_exec(family, op_num, data(x, in.x), in.x.shape_info(), data(y, in.y),
                            in.y.shape_info(), data(z, in.z), in.z.shape_info(), extras.data(),
                            static_cast<int>(extras.size())));
}

void exec_arrays(JNIEnv* env, jint family, jint op_num, jobject x, jobject y, jobject z, jlongArray words,
                 jdoubleArray extra_values) {
  const Regions in(env, words);
  const std::vector<double> extras = to_extras(env, extra_values);
  run_on_heap({family, op_num, extras},
              {in.x.check_in(env, x), in.y.check_in(env, y), in.z.check_in(env, z)});
}

// Each region's origin is its address.
void exec_addresses(JNIEnv* env, jint family, jint op_num, jlongArray words, jdoubleArray extra_values,
                    jboolean on_gpu, jlong cuda_stream) {
  const Regions in(env, words);
  const std::vector<double> extras = to_extras(env, extra_values);
  const auto data = [](const Region& region) { return pointer_at<void>(region.origin()); };
  const auto exec = [&](auto function, auto... stream) {
    throw_unless_ok(function(family, op_num, data(in.x), in.x.shape_info(), data(in.y), in.y.shape_info(),
                             data(in.z), in.z.shape_info(), extras.data(), static_cast<int>(extras.size()),
                             stream...));
  };
  if (on_gpu == JNI_FALSE) return exec(dyad_exec);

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
