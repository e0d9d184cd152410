// Makes, copies, views and describes arrays.
#include <dyad/npy.h>
#include <fmt/format.h>

#include <system_error>

#include "java_array.h"
#include "methods.h"
#include "region.h"

namespace dyad::jvm {
namespace {

jlong new_zeros(JNIEnv* env, jint type, jlongArray shape, jlong stream) {
  return adopt(AnyArray::zeros(to_type(type), to_vector(env, shape), to_device(stream)));
}

jlong new_unset(JNIEnv* env, jint type, jlongArray shape) {
  return adopt(AnyArray::empty(to_type(type), to_vector(env, shape)));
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
  JavaArray(env, values, array.type()).copy(Direction::Load, 0, array.size(), array.data());
  return adopt(array);
}

// `values` has this type and the array's length.
void into_java(JNIEnv* env, jlong array, jint type, jobject values) {
  const AnyArray ready = to_array(array).contiguous(to_type(type), Device::cpu());
  JavaArray(env, values, ready.type()).copy(Direction::Store, 0, ready.size(), ready.data());
}

// `values` has this type and the array's length.
void copy_from_java(JNIEnv* env, jlong handle, jint type, jobject values) {
  const AnyArray& array = to_array(handle);
  const bool is_direct = array.is_contiguous() && array.type() == to_type(type) && !array.device().is_gpu();
  const AnyArray staged = is_direct ? array : AnyArray::empty(to_type(type), array.shape());
  JavaArray(env, values, staged.type()).copy(Direction::Load, 0, staged.size(), staged.data());
  if (!is_direct) array.assign(staged);
}

jlong cast(JNIEnv* /*env*/, jlong array, jint type) {
  return adopt(to_array(array).copy(to_type(type), to_array(array).device()));
}
jlong transfer(JNIEnv* /*env*/, jlong array, jlong stream) {
  return adopt(to_array(array).copy(to_array(array).type(), to_device(stream)));
}

// Views

jlong adopt_view(jlong parent, const AnyArray& view) {
  return to_handle(std::make_unique<NativeArray>(view, *from_handle<NativeArray>(parent)));
}

jlong slice(JNIEnv* /*env*/, jlong array, jint axis, jlong start, jlong stop, jlong step) {
  return adopt_view(array, to_array(array).slice(axis, start, stop, step));
}
jlong select_index(JNIEnv* /*env*/, jlong array, jint axis, jlong index) {
  return adopt_view(array, to_array(array).select(axis, index));
}
jlong permute(JNIEnv* env, jlong array, jintArray axes) {
  return adopt_view(array, to_array(array).permute(to_vector(env, axes)));
}
jlong transpose(JNIEnv* /*env*/, jlong array) { return adopt_view(array, to_array(array).transposed()); }
jlong reshape(JNIEnv* env, jlong array, jlongArray shape) {
  return adopt_view(array, to_array(array).reshape(to_vector(env, shape)));
}

// Only an array on the host gives the address of an element. This view is never read, so its data may be on a
// GPU.
jlong element(JNIEnv* env, jlong handle, jlongArray index) {
  const AnyArray& array = to_array(handle);
  const void* address = AnyArray::view(array.data(), array.type(), array.shape(), array.strides())
                            .element(to_vector(env, index));
  return adopt_view(handle, AnyArray::view(address, array.type(), {}, array.device(), array.owner()));
}

// Direct buffers. Java keeps each side reachable for as long as the other may use its memory.

jlong wrap(JNIEnv* env, jobject buffer, jlongArray region_words) {
  const std::vector<int64_t> words = to_vector(env, region_words);
  const Region region(words.data(), "the buffer");
  region.check();
  const AnyArray view =
      AnyArray::from_shape_info(region.first_in(env, buffer), DType::None, region.shape_info());
  return to_handle(std::make_unique<NativeArray>(view, NativeArray::Lent{}));
}

jlong view_bytes(JNIEnv* /*env*/, jlong handle) {
  const AnyArray& array = to_array(handle);
  if (!array.is_contiguous() || array.device().is_gpu())
    refuse("the elements are not contiguous on the host, in C order; toHost() gives a copy that is");
  const std::array shape{array.size() * size_of(array.type())};
  return adopt_view(handle, AnyArray::view(array.data(), DType::Int8, shape, Device::cpu(), array.owner()));
}

// Takes a result of view_bytes that is not empty, and that a buffer can span.
jobject new_buffer(JNIEnv* env, jlong bytes) {
  return require_made(env->NewDirectByteBuffer(to_array(bytes).data(), to_array(bytes).size()));
}

// Files. A path comes as the system's own bytes.

std::filesystem::path to_path(JNIEnv* env, jbyteArray path) {
  const std::vector<jbyte> bytes = to_vector(env, path);
  return std::string(bytes.begin(), bytes.end());
}

jlong load(JNIEnv* env, jbyteArray path) try {
  return adopt(load_npy(to_path(env, path)));
} catch (const std::system_error& error) {
  throw FileError(error.what());
} catch (const Error& error) {
  if (error.status() == DYAD_BAD_ARGUMENT) throw FileError(error.what());
  throw;
}

void save(JNIEnv* env, jlong array, jbyteArray path) try {
  save_npy(to_path(env, path), to_array(array));
} catch (const std::system_error& error) {
  throw FileError(error.what());
}

// Facts

jint element_size(JNIEnv* /*env*/, jint type) { return size_of(to_type(type)); }
jboolean is_contiguous(JNIEnv* /*env*/, jlong array) {
  return static_cast<jboolean>(to_array(array).is_contiguous());
}
jint type_of(JNIEnv* /*env*/, jlong array) { return static_cast<jint>(to_array(array).type()); }
jlong length_of(JNIEnv* /*env*/, jlong array) { return to_array(array).size(); }
jlongArray shape_of(JNIEnv* env, jlong array) { return to_java(env, to_array(array).shape()); }
jlongArray strides_of(JNIEnv* env, jlong array) { return to_java(env, to_array(array).strides()); }
jlong address_of(JNIEnv* /*env*/, jlong array) { return reinterpret_cast<jlong>(to_array(array).data()); }
jint device_of(JNIEnv* /*env*/, jlong array) { return to_array(array).device().ordinal(); }
jstring format(JNIEnv* env, jlong array) { return to_java(env, to_array(array).to_string()); }

}  // namespace

void bind_array_methods(JNIEnv* env, jclass jni) {
  bind<new_zeros>(env, jni, "zeros");
  bind<new_unset>(env, jni, "unset");
  bind<from_java>(env, jni, "fromJava");
  bind<into_java>(env, jni, "intoJava");
  bind<copy_from_java>(env, jni, "copyFromJava");
  bind<cast>(env, jni, "cast");
  bind<transfer>(env, jni, "transfer");
  bind<slice>(env, jni, "slice");
  bind<select_index>(env, jni, "select");
  bind<permute>(env, jni, "permute");
  bind<transpose>(env, jni, "transpose");
  bind<reshape>(env, jni, "reshape");
  bind<element>(env, jni, "element");
  bind<wrap>(env, jni, "wrap");
  bind<view_bytes>(env, jni, "viewBytes");
  bind<new_buffer>(env, jni, "newBuffer");
  bind<load>(env, jni, "load");
  bind<save>(env, jni, "save");
  bind<element_size>(env, jni, "elementSize");
  bind<is_contiguous>(env, jni, "isContiguous");
  bind<type_of>(env, jni, "type");
  bind<length_of>(env, jni, "length");
  bind<shape_of>(env, jni, "shape");
  bind<strides_of>(env, jni, "strides");
  bind<address_of>(env, jni, "address");
  bind<device_of>(env, jni, "device");
  bind<format>(env, jni, "format");
}

}  // namespace dyad::jvm
