// The native methods of dyad.Jni, by subject. Java holds a use of every handle that it passes, and passes no
// null array except for absent extras.
#pragma once

#include <dyad/any_calls.h>

#include "jni_support.h"
#include "native_array.h"

namespace dyad::jvm {

void bind_array_methods(JNIEnv* env, jclass jni);
void bind_call_methods(JNIEnv* env, jclass jni);
void bind_native_ops_methods(JNIEnv* env, jclass jni);

// DataType's ordinals and Op's ids are the engine's.
inline DType to_type(jint ordinal) { return static_cast<DType>(ordinal); }
inline OpId to_op(jint id) { return static_cast<OpId>(id); }

inline const AnyArray& to_array(jlong handle) { return from_handle<NativeArray>(handle)->array(); }
inline jlong adopt(const AnyArray& made) { return to_handle(std::make_unique<NativeArray>(made)); }

inline Device to_device(jlong stream) {
  return stream == 0 ? Device::cpu() : from_handle<Boxed<Stream>>(stream)->value.device();
}

inline void exec(const OpInfo& op, std::span<const double> extras, const dyad_operands& arrays,
                 Device device) {
  const auto call = [&](auto function, auto... stream) {
    return function(static_cast<int>(op.family), op.op_num, arrays.x, arrays.x_shape_info, arrays.y,
                    arrays.y_shape_info, arrays.z, arrays.z_shape_info, extras.data(),
                    static_cast<int>(extras.size()), stream...);
  };
  throw_unless_ok(device.is_gpu() ? call(dyad_cuda_exec, device.stream()) : call(dyad_exec));
}

// Null strides mean C order.
inline std::vector<int64_t> make_shape_info(DType type, Extents shape, const int64_t* strides) {
  std::vector<int64_t> info(2 * shape.size() + 4);
  throw_unless_ok(dyad_make_shape_info(detail::shape_info_bits(type), static_cast<int>(shape.size()),
                                       shape.data(), strides, info.data()));
  return info;
}

}  // namespace dyad::jvm
