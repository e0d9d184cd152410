// Makes C++ functions into native methods, and moves arrays across the boundary.
#pragma once

#include <dyad/error.h>
#include <jni.h>

#include <array>
#include <cstdio>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace dyad::jvm {

static_assert(std::is_same_v<jlong, int64_t>);

[[noreturn]] inline void refuse(const std::string& reason) { throw Error(DYAD_BAD_ARGUMENT, reason); }

// Takes the status of a function of dyad.h.
inline void throw_unless_ok(int status) {
  if (status != DYAD_OK) throw Error(static_cast<dyad_status>(status), dyad_last_error());
}

// Thrown when a JNI function fails, since that has already raised the Java exception.
struct JavaExceptionIsPending {};

template <class T>
T* require_made(T* object) {
  if (object == nullptr) throw JavaExceptionIsPending{};
  return object;
}

// Java gets this as an IOException.
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// JNI's name for Dyad's package, which a shading tool may have changed. It is set when the library loads.
inline std::array<char, 1024> own_package{};

// Classes are looked up each time, because a global reference would keep their class loader alive. This
// allocates nothing, since it also reports a lack of memory. It gives null with an exception pending if it
// fails.
inline jclass try_find_own_class(JNIEnv* env, const char* name) noexcept {
  std::array<char, sizeof own_package + 64> path;
  static_cast<void>(std::snprintf(path.data(), path.size(), "%s%s", own_package.data(), name));
  return env->FindClass(path.data());
}

inline jclass find_own_class(JNIEnv* env, const char* name) {
  return require_made(try_find_own_class(env, name));
}

// Raises the C++ exception that is being handled.
inline void raise_in_java(JNIEnv* env) noexcept {
  if (env->ExceptionCheck()) return;
  const auto raise_as = [env](jclass type, const char* message) {
    if (type != nullptr) env->ThrowNew(type, message);
  };
  const auto raise = [&](dyad_status status, const char* message) {
    if (status == DYAD_BAD_ARGUMENT)
      return raise_as(env->FindClass("java/lang/IllegalArgumentException"), message);
    raise_as(
        try_find_own_class(env, status == DYAD_OUT_OF_MEMORY ? "DyadException$OutOfMemory" : "DyadException"),
        message);
  };
  try {
    throw;
  } catch (const Error& error) {
    raise(error.status(), error.what());
  } catch (const FileError& error) {
    raise_as(env->FindClass("java/io/IOException"), error.what());
  } catch (const std::bad_alloc&) {
    raise(DYAD_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    raise(DYAD_DEVICE_ERROR, error.what());
  } catch (...) {
    raise(DYAD_OUT_OF_MEMORY, "the JVM is out of memory");
  }
}

template <class T>
constexpr const char* descriptor_of() {
  if constexpr (std::is_void_v<T>) return "V";
  if constexpr (std::is_same_v<T, jboolean>) return "Z";
  if constexpr (std::is_same_v<T, jint>) return "I";
  if constexpr (std::is_same_v<T, jlong>) return "J";
  if constexpr (std::is_same_v<T, jdouble>) return "D";
  if constexpr (std::is_same_v<T, jbyteArray>) return "[B";
  if constexpr (std::is_same_v<T, jintArray>) return "[I";
  if constexpr (std::is_same_v<T, jlongArray>) return "[J";
  if constexpr (std::is_same_v<T, jdoubleArray>) return "[D";
  if constexpr (std::is_same_v<T, jobjectArray>) return "[Ljava/lang/Object;";
  if constexpr (std::is_same_v<T, jstring>) return "Ljava/lang/String;";
  return "Ljava/lang/Object;";
}

template <auto kFunction>
struct StaticMethod;

template <class Result, class... Arguments, Result (*kFunction)(JNIEnv*, Arguments...)>
struct StaticMethod<kFunction> {
  static Result JNICALL call(JNIEnv* env, jclass /*owner*/, Arguments... arguments) noexcept {
    try {
      return kFunction(env, arguments...);
    } catch (...) {
      raise_in_java(env);
      return Result();
    }
  }

  static std::string descriptor() {
    return (std::string("(") + ... + descriptor_of<Arguments>()) + ")" + descriptor_of<Result>();
  }
};

// The descriptor comes from the C++ types, so a Java declaration that differs fails to load.
template <auto kFunction>
void bind(JNIEnv* env, jclass owner, std::string name) {
  std::string descriptor = StaticMethod<kFunction>::descriptor();
  const JNINativeMethod method{name.data(), descriptor.data(),
                               reinterpret_cast<void*>(&StaticMethod<kFunction>::call)};
  if (env->RegisterNatives(owner, &method, 1) != JNI_OK) throw JavaExceptionIsPending{};
}

// A null array gives an empty vector.
template <class Array, class Element>
std::vector<Element> read_all(JNIEnv* env, Array array, void (JNIEnv::*read)(Array, jsize, jsize, Element*)) {
  std::vector<Element> values(array == nullptr ? 0 : env->GetArrayLength(array));
  if (!values.empty()) (env->*read)(array, 0, static_cast<jsize>(values.size()), values.data());
  return values;
}

inline auto to_vector(JNIEnv* env, jbyteArray array) {
  return read_all(env, array, &JNIEnv::GetByteArrayRegion);
}
inline auto to_vector(JNIEnv* env, jintArray array) {
  return read_all(env, array, &JNIEnv::GetIntArrayRegion);
}
inline auto to_vector(JNIEnv* env, jlongArray array) {
  return read_all(env, array, &JNIEnv::GetLongArrayRegion);
}
inline auto to_vector(JNIEnv* env, jdoubleArray array) {
  return read_all(env, array, &JNIEnv::GetDoubleArrayRegion);
}

inline jlongArray to_java(JNIEnv* env, std::span<const int64_t> values) {
  const auto size = static_cast<jsize>(values.size());
  jlongArray array = require_made(env->NewLongArray(size));
  env->SetLongArrayRegion(array, 0, size, values.data());
  return array;
}

inline jstring to_java(JNIEnv* env, const std::string& ascii) {
  return require_made(env->NewStringUTF(ascii.c_str()));
}

}  // namespace dyad::jvm
