// Single, batched and fused calls on arrays.
#include <bit>

#include "methods.h"
#include "region.h"
#include "staged_arrays.h"

namespace dyad::jvm {
namespace {

// A Java number comes as the 64 bits of an int64, a uint64 or a float64.
Number to_number(jint type, jlong bits) {
  if (to_type(type) == DType::Int64) return Number::of(bits);
  if (to_type(type) == DType::UInt64) return Number::of(static_cast<uint64_t>(bits));
  return Number::of(std::bit_cast<double>(bits));
}

jdouble as_extra(JNIEnv* /*env*/, jint type, jlong bits) { return to_number(type, bits).as_extra(); }

// An array has no number type.
ArrayOrNumber to_operand(jint number_type, jlong bits) {
  if (to_type(number_type) == DType::None) return to_array(bits);
  return to_number(number_type, bits);
}

// The operands of a list of calls, as dyad.Operands writes them: each call's outputs, and then its arguments.
class CallList {
 public:
  CallList(JNIEnv* env, jlongArray codes, jobjectArray operands, size_t output_count, size_t call_count)
      : staged_(env, operands),
        may_cut_(output_count > 0),
        call_count_(call_count),
        output_count_(output_count) {
    const std::vector<int64_t> words = to_vector(env, codes);
    argument_count_ = call_count == 0 ? 0 : words.size() / 2 / call_count - output_count;
    outputs_.reserve(output_count * call_count);
    arguments_.reserve(argument_count_ * call_count);
    for (const int64_t* word = words.data(); word != words.data() + words.size();) {
      for (size_t i = 0; i < output_count_; ++i, word += 2)
        outputs_.push_back(read_operand(word, true).array);
      for (size_t i = 0; i < argument_count_; ++i, word += 2) arguments_.push_back(read_operand(word, false));
    }
  }

  AnyFused::Call operator[](size_t call) const {
    return {std::span(arguments_).subspan(call * argument_count_, argument_count_),
            std::span(outputs_).subspan(call * output_count_, output_count_)};
  }

  [[nodiscard]] std::vector<AnyFused::Call> all() const {
    std::vector<AnyFused::Call> calls(call_count_);
    for (size_t i = 0; i < call_count_; ++i) calls[i] = (*this)[i];
    return calls;
  }

  // Passes this list to `use`, once for each section of its primitive arrays.
  template <class Use>
  void run(const Use& use, bool is_element_wise = true) {
    staged_.run(may_cut_ && is_element_wise, [&] { use(*this); });
  }

 private:
  ArrayOrNumber read_operand(const int64_t* words, bool is_output) {
    constexpr jint kFirstPrimitive = static_cast<jint>(DType::None) + 1;
    const auto code = static_cast<jint>(words[0]);
    if (code >= kFirstPrimitive)
      return staged_.add(static_cast<jsize>(words[1]), to_type(code - kFirstPrimitive), is_output);
    const ArrayOrNumber operand = to_operand(code, words[1]);
    if (operand.array != nullptr && (is_output || operand.array->size() != 1)) may_cut_ = false;
    return operand;
  }

  StagedArrays staged_;
  bool may_cut_;  // It is set if a section needs no view of an NDArray, and makes no new array.
  size_t call_count_;
  size_t output_count_, argument_count_;  // of each call
  std::vector<const AnyArray*> outputs_;
  std::vector<ArrayOrNumber> arguments_;
};

// Where z is 0, this returns a new array.
jlong apply_op(JNIEnv* env, jint op, jint x_type, jlong x, jint y_type, jlong y, jlong z,
               jdoubleArray extra_values) {
  const std::vector<double> extras = to_vector(env, extra_values);
  if (z == 0)
    return adopt(apply(to_op(op), to_operand(x_type, x), to_operand(y_type, y), {.extras = extras}));
  apply(to_op(op), to_operand(x_type, x), to_operand(y_type, y), to_array(z), {.extras = extras});
  return 0;
}

jboolean try_small_op(JNIEnv* /*env*/, jint op, jlong x, jint y_type, jlong y, jlong z) {
  if (to_type(y_type) == DType::None)
    return static_cast<jboolean>(try_small(to_op(op), to_array(x), to_array(y), to_array(z)));
  return static_cast<jboolean>(try_small(to_op(op), to_array(x), to_number(y_type, y), to_array(z)));
}

jint function_id(JNIEnv* env, jbyteArray name) {
  const std::vector<jbyte> bytes = to_vector(env, name);
  return numpy_function(std::string(bytes.begin(), bytes.end())).id();
}

// These two take an op or a function, of any number of operands.
jlong evaluate_op(JNIEnv* env, jint op, jlongArray codes, jobjectArray operands, jdoubleArray extras) {
  jlong result = 0;
  CallList(env, codes, operands, 0, 1).run([&](const CallList& calls) {
    result = adopt(evaluate(Function::from_id(op), calls[0].arguments, {.extras = to_vector(env, extras)}));
  });
  return result;
}
void evaluate_op_into(JNIEnv* env, jint op, jlongArray codes, jobjectArray operands) {
  CallList(env, codes, operands, 1, 1).run([&](const CallList& calls) {
    evaluate(Function::from_id(op), calls[0].arguments, *calls[0].outputs[0], {});
  });
}

// No axes stand for all of them.
std::vector<double> extras_over(JNIEnv* env, jintArray axes, jboolean keeps_axes, jboolean corrects_bias) {
  const std::vector<int> list = to_vector(env, axes);
  const Axes chosen = list.empty() ? Axes::all() : Axes(list);
  return (keeps_axes == JNI_TRUE ? chosen.kept() : chosen).as_extras(corrects_bias == JNI_TRUE ? 1 : 0);
}

// Where z is 0, this returns a new array.
jlong reduce_array(JNIEnv* env, jint reduction, jlong x, jlong z, jintArray axes, jboolean keeps_axes,
                   jboolean corrects_bias) {
  const std::vector<double> extras = extras_over(env, axes, keeps_axes, corrects_bias);
  const std::array<ArrayOrNumber, 1> operand{to_array(x)};
  if (z == 0) return adopt(evaluate(static_cast<Reduction>(reduction), operand, {.extras = extras}));
  evaluate(static_cast<Reduction>(reduction), operand, to_array(z), {.extras = extras});
  return 0;
}

void apply_op_batch(JNIEnv* env, jint op, jlongArray codes, jobjectArray operands, jint count,
                    jdoubleArray extras) {
  // An AnyBatch would copy every array's description, to keep alive what Java already holds.
  Formula formula(2);
  const AnyFused fused(formula,
                       std::array{formula.add_step(to_op(op), std::array{0, 1}, to_vector(env, extras))});
  const std::array<std::string, 3> names{"x", "y", "z"};
  CallList(env, codes, operands, 1, count).run([&](const CallList& calls) {
    fused.run_batch(calls.all(), {.names = names});
  });
}

Formula& to_formula(jlong handle) { return from_handle<Boxed<Formula>>(handle)->value; }

jlong new_formula(JNIEnv* /*env*/, jint inputs) {
  return to_handle(std::make_unique<Boxed<Formula>>(Formula(inputs)));
}
jint add_number(JNIEnv* /*env*/, jlong formula, jint type, jlong bits) {
  return to_formula(formula).add_number(to_number(type, bits));
}
jint add_step(JNIEnv* env, jlong formula, jint op, jintArray operands, jdoubleArray extras) {
  return to_formula(formula).add_step(Function::from_id(op), to_vector(env, operands),
                                      to_vector(env, extras));
}
jint add_reduction(JNIEnv* env, jlong formula, jint reduction, jint value, jintArray axes,
                   jboolean keeps_axes, jboolean corrects_bias) {
  return to_formula(formula).add_step(static_cast<Reduction>(reduction), std::array{value},
                                      extras_over(env, axes, keeps_axes, corrects_bias));
}
jint add_cast(JNIEnv* /*env*/, jlong formula, jint value, jint type) {
  return to_formula(formula).add_cast(value, to_type(type));
}

struct Expression {
  AnyFused fused;
  bool is_element_wise;  // A reduction must see its primitive arrays whole.
};

const Expression& to_expression(jlong handle) { return from_handle<Boxed<Expression>>(handle)->value; }
const AnyFused& to_fused(jlong handle) { return to_expression(handle).fused; }

// An Expression is never closed, so its size must count towards the next collection.
jlong new_fused(JNIEnv* env, jlong formula, jintArray results, jint term_count, jboolean reduces) {
  constexpr size_t kBytesOfTerm = 96;
  const Expression expression{AnyFused(to_formula(formula), to_vector(env, results)), reduces == JNI_FALSE};
  return to_handle(std::make_unique<Boxed<Expression>>(expression, kBytesOfTerm * term_count));
}

// Java gets all of the new arrays or none.
jlongArray apply_fused(JNIEnv* env, jlong fused, jlongArray codes, jobjectArray operands) {
  std::vector<std::unique_ptr<Resource>> results;
  CallList(env, codes, operands, 0, 1).run([&](const CallList& calls) {
    for (const AnyArray& result : to_fused(fused).run(calls[0].arguments))
      results.push_back(std::make_unique<NativeArray>(result));
  });
  std::vector<int64_t> handles(results.size());
  jlongArray made = to_java(env, handles);
  for (size_t i = 0; i < results.size(); ++i) handles[i] = to_handle(std::move(results[i]));
  env->SetLongArrayRegion(made, 0, static_cast<jsize>(handles.size()), handles.data());
  return made;
}

void apply_fused_into(JNIEnv* env, jlong fused, jlongArray codes, jobjectArray operands, jint output_count) {
  const auto run = [&](const CallList& calls) {
    to_fused(fused).run(calls[0].arguments, calls[0].outputs, {});
  };
  CallList(env, codes, operands, output_count, 1).run(run, to_expression(fused).is_element_wise);
}

// The regions are the arguments that are arrays, and then the outputs. Each one's origin is its address.
void apply_fused_at(JNIEnv* env, jlong fused, jlongArray regions, jint output_count, jdoubleArray numbers) {
  const std::vector<int64_t> words = to_vector(env, regions);
  std::vector<AnyArray> arrays;
  arrays.reserve(words.size() / (Region::kShapeInfo + 4));  // A shape info has at least four words.
  for (const int64_t* word = words.data(); word != words.data() + words.size();) {
    const Region region(word, "an operand");
    arrays.push_back(
        AnyArray::from_shape_info(pointer_at<void>(region.origin()), DType::None, region.shape_info()));
    word = region.end();
  }
  std::vector<ArrayOrNumber> arguments(arrays.begin(), arrays.end() - output_count);
  for (const double number : to_vector(env, numbers)) arguments.emplace_back(number);
  std::vector<const AnyArray*> outputs;
  for (const AnyArray& output : std::span(arrays).last(output_count)) outputs.push_back(&output);
  to_fused(fused).run(arguments, outputs, {});
}

void apply_fused_batch(JNIEnv* env, jlong fused, jlongArray codes, jobjectArray operands, jint output_count,
                       jint count) {
  const auto run = [&](const CallList& calls) { to_fused(fused).run_batch(calls.all()); };
  CallList(env, codes, operands, output_count, count).run(run, to_expression(fused).is_element_wise);
}

}  // namespace

void bind_call_methods(JNIEnv* env, jclass jni) {
  bind<as_extra>(env, jni, "asExtra");
  bind<apply_op>(env, jni, "apply");
  bind<try_small_op>(env, jni, "trySmall");
  bind<function_id>(env, jni, "functionId");
  bind<evaluate_op>(env, jni, "evaluate");
  bind<evaluate_op_into>(env, jni, "evaluateInto");
  bind<reduce_array>(env, jni, "reduce");
  bind<apply_op_batch>(env, jni, "applyBatch");
  bind<new_formula>(env, jni, "newFormula");
  bind<add_number>(env, jni, "addNumber");
  bind<add_step>(env, jni, "addStep");
  bind<add_reduction>(env, jni, "addReduction");
  bind<add_cast>(env, jni, "addCast");
  bind<new_fused>(env, jni, "newFused");
  bind<apply_fused>(env, jni, "applyFused");
  bind<apply_fused_into>(env, jni, "applyFusedInto");
  bind<apply_fused_at>(env, jni, "applyFusedAt");
  bind<apply_fused_batch>(env, jni, "applyFusedBatch");
}

}  // namespace dyad::jvm
