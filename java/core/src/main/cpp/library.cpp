// Loads the library, and has its settings and streams.
#include <fmt/format.h>
#include <jvmti.h>

#include <algorithm>

#include "methods.h"

namespace dyad::jvm {
namespace {

JavaVM* java_vm = nullptr;

jstring version(JNIEnv* env) { return to_java(env, DYAD_VERSION); }
jstring cpu_target(JNIEnv* env) { return to_java(env, dyad_cpu_target()); }
jint threads(JNIEnv* /*env*/) { return dyad_threads(); }
void set_threads(JNIEnv* /*env*/, jint count) { dyad_set_threads(count); }
jlong bytes_in_use(JNIEnv* /*env*/) { return live_bytes; }
void set_max_bytes(JNIEnv* /*env*/, jlong bytes) { max_bytes = bytes; }
void free_resource(JNIEnv* /*env*/, jlong handle) { delete from_handle<Resource>(handle); }

// Gives a line for each op: its id, name, family, opNum, count of extras and arity.
jstring catalogue(JNIEnv* env) {
  std::string lines;
  for (const OpInfo& op : all_ops()) {
    lines += fmt::format("{} {} {} {} {} {}\n", static_cast<int>(op.id), op.name, name_of(op.family),
                         op.op_num, op.extra_count, op.arity);
  }
  return to_java(env, lines);
}

// Unlike System.gc(), the tool interface collects under -XX:+DisableExplicitGC too.
void force_collection(JNIEnv* /*env*/) {
  static jvmtiEnv* const tools = [] {
    void* found = nullptr;
    java_vm->GetEnv(&found, JVMTI_VERSION_1_0);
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

// dyad.NativeLibrary sets this property while the library loads.
void read_own_package(JNIEnv* env) {
  jclass system = require_made(env->FindClass("java/lang/System"));
  jmethodID get =
      require_made(env->GetStaticMethodID(system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;"));
  auto* const value =
      static_cast<jstring>(env->CallStaticObjectMethod(system, get, to_java(env, "Dyad.jniClass")));
  if (env->ExceptionCheck()) throw JavaExceptionIsPending{};
  std::string name = "dyad.Jni";  // A program may load the library by itself.
  if (value != nullptr) {
    name.resize(env->GetStringUTFLength(value));
    env->GetStringUTFRegion(value, 0, env->GetStringLength(value), name.data());
  }
  std::ranges::replace(name, '.', '/');
  name.copy(own_package.data(), std::min(name.rfind('/') + 1, own_package.size() - 1));
}

void bind_all(JNIEnv* env) {
  read_own_package(env);
  jclass jni = find_own_class(env, "Jni");
  bind<version>(env, jni, "version");
  bind<cpu_target>(env, jni, "cpuTarget");
  bind<threads>(env, jni, "threads");
  bind<set_threads>(env, jni, "setThreads");
  bind<catalogue>(env, jni, "catalogue");
  bind<bytes_in_use>(env, jni, "bytesInUse");
  bind<set_max_bytes>(env, jni, "setMaxBytes");
  bind<force_collection>(env, jni, "forceCollection");
  bind<free_resource>(env, jni, "free");
  bind<gpus>(env, jni, "gpus");
  bind<new_stream>(env, jni, "newStream");
  bind<stream_address>(env, jni, "streamAddress");
  bind<synchronize>(env, jni, "synchronize");
  bind_array_methods(env, jni);
  bind_call_methods(env, jni);
  bind_native_ops_methods(env, jni);
}

}  // namespace
}  // namespace dyad::jvm

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  JNIEnv* env = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_10) != JNI_OK) return JNI_ERR;
  try {
    dyad::jvm::java_vm = vm;
    dyad::jvm::bind_all(env);
    return JNI_VERSION_10;
  } catch (...) {
    return JNI_ERR;
  }
}
