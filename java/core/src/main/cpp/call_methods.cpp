// Single, batched and fused calls on arrays. Where z is 0, they return a new array.
#include <algorithm>
#include <bit>

#include "methods.h"

namespace dyad::jvm {
namespace {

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

jlong apply_op(JNIEnv* env, jint op, jint x_type, jlong x, jint y_type, jlong y, jlong z,
               jdoubleArray extra_values) {
  const std::vector<double> extras = to_vector(env, extra_values);
  if (z == 0)
    return adopt(apply(to_op(op), to_operand(x_type, x), to_operand(y_type, y), {.extras = extras}));
  apply(to_op(op), to_operand(x_type, x), to_operand(y_type, y), to_array(z), {.extras = extras});
  return 0;
}

jboolean try_small_op(JNIEnv* /*env*/, jint op, jlong x, jlong y, jlong z) {
  return static_cast<jboolean>(try_small(to_op(op), to_array(x), to_array(y), to_array(z)));
}

jboolean try_small_op_with_number(JNIEnv* /*env*/, jint op, jlong x, jint y_type, jlong y, jlong z) {
  return static_cast<jboolean>(try_small(to_op(op), to_array(x), to_number(y_type, y), to_array(z)));
}

// The handles are every z, then every x, then every y unless that is a number.
void apply_op_batch(JNIEnv* env, jint op, jlongArray handles, jint y_type, jlong y, jdoubleArray extras) {
  const std::vector<const AnyArray*> arrays = to_arrays(env, handles);
  const bool has_number = to_type(y_type) != DType::None;
  const size_t count = arrays.size() / (has_number ? 2 : 3);
  AnyBatch batch(to_op(op), to_vector(env, extras));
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
  return to_formula(formula).add_step(to_op(op), std::array{x, y}, to_vector(env, extras));
}
jint add_cast(JNIEnv* /*env*/, jlong formula, jint value, jint type) {
  return to_formula(formula).add_cast(value, to_type(type));
}

jlong new_fused(JNIEnv* /*env*/, jlong formula, jint result) {
  return to_handle(std::make_unique<Boxed<AnyFused>>(AnyFused(to_formula(formula), std::array{result})));
}

jlong apply_fused(JNIEnv* env, jlong handle, jlongArray inputs, jlong z) {
  const AnyFused& fused = from_handle<Boxed<AnyFused>>(handle)->value;
  std::vector<ArrayOrNumber> arguments;
  for (const AnyArray* input : to_arrays(env, inputs)) arguments.emplace_back(*input);
  if (z == 0) return adopt(fused.run(arguments).front());
  fused.run(arguments, std::array{&to_array(z)}, {});
  return 0;
}

}  // namespace

void bind_call_methods(JNIEnv* env, jclass jni) {
  bind<apply_op>(env, jni, "apply");
  bind<try_small_op>(env, jni, "trySmall");
  bind<try_small_op_with_number>(env, jni, "trySmallWithNumber");
  bind<apply_op_batch>(env, jni, "applyBatch");
  bind<new_formula>(env, jni, "newFormula");
  bind<add_number>(env, jni, "addNumber");
  bind<add_step>(env, jni, "addStep");
  bind<add_cast>(env, jni, "addCast");
  bind<new_fused>(env, jni, "newFused");
  bind<apply_fused>(env, jni, "applyFused");
}

}  // namespace dyad::jvm
