#include "formula/prepared_formula.h"

#include <fmt/format.h>

#include <utility>

#include "array/rules.h"
#include "array/shapes.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail {
namespace {

TypedFormula type_for(const Graph& graph, const CallOperands& operands, std::span<const ShapeRef> layouts) {
  std::vector<TypeOrNumber> inputs(operands.inputs.size());
  std::ranges::transform(operands.inputs, inputs.begin(), type_or_number);
  std::vector<DType> outputs(graph.results().size(), operands.new_type);
  std::ranges::transform(operands.outputs, outputs.begin(), &AnyArray::type);
  return type_formula(graph, inputs, outputs, layouts);
}

// Gives each temporary array an offset, and uses the offset again once no pass needs the array.
class Temporaries {
 public:
  int64_t take(const ShapeRef& array) {
    const auto spare = spare_.find(room_for(array));
    if (spare != spare_.end()) return spare_.extract(spare).mapped();
    const int64_t offset = bytes_;
    if (__builtin_add_overflow(offset, room_for(array), &bytes_)) throw std::bad_alloc();
    return offset;
  }
  void give_back(const ShapeRef& array, int64_t offset) { spare_.emplace(room_for(array), offset); }
  [[nodiscard]] int64_t bytes() const { return bytes_; }

 private:
  // Each array starts on a cache line of either device.
  static int64_t room_for(const ShapeRef& array) {
    constexpr int64_t kLine = 128;
    return divide_up(std::min(array.high, INT64_MAX - kLine), kLine) * kLine;
  }

  int64_t bytes_ = 0;
  std::multimap<int64_t, int64_t> spare_;
};

bool fits_only_a_cpu(const TypedFormula& typed) {
  return std::ranges::any_of(typed.values, [&](const TypedValue& value) {
    if (!value.reduces()) return false;
    const int64_t size = typed.domains[value.domain].group_size();
    return size > kMostHeldBytesOnGpu / size_of(value.step.compute) &&
           size <= kMostHeldBytesOnCpu / size_of(value.step.compute);
  });
}

}  // namespace

PreparedFormula::PreparedFormula(const Graph& graph, const CallOperands& operands) : graph_(graph) {
  for (const ArrayOrNumber& input : operands.inputs)
    operands_.push_back(
        keep(input.array != nullptr ? input.array->shape_info() : scalar_shape_info(DType::Bool)));
  for (const AnyArray* output : operands.outputs) operands_.push_back(keep(output->shape_info()));
  TypedFormula typed = type_for(graph, operands, operands_);
  operands.outputs.empty() ? add_new_outputs(operands, typed) : check_shapes(operands);
  passes_ = make_passes(typed, kMostHeldBytesOnCpu);
  if (fits_only_a_cpu(typed)) gpu_passes_ = make_passes(typed, kMostHeldBytesOnGpu);
  numbers_ = std::move(typed.numbers);
}

void PreparedFormula::add_new_outputs(const CallOperands& operands, const TypedFormula& typed) {
  if (typed.has_shapes) {
    for (size_t i = 0; i < typed.results.size(); ++i) {
      const ValueShape& shape = typed.shapes[typed.values[typed.results[i]].shape];
      operands_.push_back(
          keep(make_shape_info(typed.result_types[i], shape.extents, shape.strides.data()).data()));
    }
    return;
  }
  const ResultShape result =
      result_shape(operands.inputs, [&](size_t i) { return graph_.name_of_operand(i); });
  for (const DType type : typed.result_types) {
    bytes_for(type, result.extents());  // It refuses a shape that is too large.
    operands_.push_back(
        keep(make_shape_info(type, result.extents(), static_cast<char>(result.order())).data()));
  }
}

size_t PreparedFormula::bytes() const {
  constexpr size_t kBytesForEachNode = 256;
  return (passes_.list.size() + (gpu_passes_ ? gpu_passes_->list.size() : 0)) * sizeof(Prepared<FusedTask>) +
         (graph_.nodes().size() + operands_.size()) * kBytesForEachNode;
}

ShapeRef PreparedFormula::keep(const int64_t* shape_info) {
  return read_shape(shape_infos_.emplace_back(shape_info, shape_info + word_count(shape_info)).data(),
                    DType::None, "an array");
}

void PreparedFormula::check_shapes(const CallOperands& operands) const {
  const size_t z = graph_.input_count();
  const auto name = [&](size_t operand) { return graph_.name_of_operand(operand); };
  const AnyArray& first = *operands.outputs.front();
  for (size_t i = 0; i < operands.outputs.size(); ++i) {
    const AnyArray& output = *operands.outputs[i];
    if (!graph_.has_reductions() && !std::ranges::equal(output.shape(), first.shape())) {
      refuse(fmt::format("{} has shape {}, but {} has shape {}", mention(name(z + i)),
                         shape_text(output.shape()), mention(name(z)), shape_text(first.shape())),
             Error::Cause::Shape);
    }
    if (graph_.rules() == Rules::Arrays) require_nested_axes(output, name(z + i));
  }
  // Typing has checked how the inputs of a formula with reductions pair.
  const size_t first_unchecked = graph_.has_reductions() ? z : 0;
  for (size_t i = first_unchecked; i < z && graph_.rules() == Rules::Arrays; ++i) {
    if (operands.inputs[i].array != nullptr)
      require_pairing(*operands.inputs[i].array, first, name(i), name(z));
  }
  for (size_t i = first_unchecked; i < operands_.size(); ++i) {
    const Fault bad = operands_[std::max(i, z)].length == 0 ? Fault{}
                      : i < z                               ? check_input(operands_[i], operands_[z], kX)
                                                            : check_output(operands_[i], kZ);
    if (bad) refuse(describe(bad, mention(name(i)), &operands_[i], &operands_[z]), cause_of(bad));
  }
}

// Gives the same elements with other axes of extent 1.
ShapeRef PreparedFormula::seen_with(const ShapeRef& array, Extents extents) {
  Dims strides{};
  for (size_t axis = 0, own = 0; axis < extents.size(); ++axis) {
    if (extents[axis] == 1) continue;
    while (array.extents[own] == 1) ++own;
    strides[axis] = array.strides[own++];
  }
  return keep(make_shape_info(array.type, extents, strides.data()).data());
}

Passes PreparedFormula::make_passes(const TypedFormula& typed, int64_t most_held_bytes) {
  using Kind = Pass::Source::Kind;
  const std::vector<PassOutline> outlines = cut_into_passes(typed, most_held_bytes);
  std::vector<size_t> last_reader(typed.values.size());
  for (size_t i = 0; i < outlines.size(); ++i) {
    for (const int value : outlines[i].reads) last_reader[value] = i;
  }

  const auto temporary_like = [&](int shape, DType type) {
    const ShapeRef z = outputs().front();
    const Extents extents = typed.has_shapes ? typed.shapes[shape].extents : extents_of(z);
    const int64_t* strides = typed.has_shapes ? typed.shapes[shape].strides.data() : z.strides;
    return keep(make_shape_info(type, extents, is_dense(extents, strides, 'f') ? 'f' : 'c').data());
  };
  Passes passes;
  Temporaries temporaries;
  std::vector<std::pair<Pass::Source, ShapeRef>> kept(typed.values.size());
  std::vector<uint8_t> number_in_pass(typed.values.size());
  for (const PassOutline& outline : outlines) {
    auto prepared = std::make_unique_for_overwrite<Prepared<FusedTask>>();
    FusedTask& task = prepared->task;
    std::vector<Pass::Source> sources;
    if (outline.domain >= 0) task.domain = typed.domains[outline.domain];
    const auto add_operand = [&](int value, const std::pair<Pass::Source, ShapeRef>& operand) {
      task.operand[sources.size()] =
          task.domain ? seen_with(operand.second, outline.extents_in_domain.at(value)) : operand.second;
      sources.push_back(operand.first);
    };
    const auto add_output = [&](int value, const std::pair<Pass::Source, ShapeRef>& operand) {
      task.result[task.outputs++] = number_in_pass[value];
      add_operand(value, operand);
    };

    task.inputs = task.outputs = task.step_count = 0;
    task.inputs_read = ~0U;
    for (const int read : outline.reads) {
      const TypedValue& value = typed.values[read];
      number_in_pass[read] = static_cast<uint8_t>(task.inputs++);
      switch (value.kind) {
        case TypedValue::Kind::Input:
          add_operand(read, {{Kind::Caller, value.index}, operands_[value.index]});
          break;
        case TypedValue::Kind::Constant:
          task.constants |= uint64_t{1} << number_in_pass[read];
          add_operand(read, {{Kind::Constant, value.index},
                             read_shape(scalar_shape_info(value.type), DType::None, "")});
          break;
        case TypedValue::Kind::Step: add_operand(read, kept[read]); break;
      }
    }
    for (const int value : outline.steps) {
      number_in_pass[value] = static_cast<uint8_t>(task.inputs + task.step_count);
      task.step_kind[task.step_count] = typed.values[value].step_kind;
      Step& step = task.step[task.step_count++] = typed.values[value].step;
      std::ranges::transform(typed.values[value].operand, step.input,
                             [&](int operand) { return operand < 0 ? uint8_t{0} : number_in_pass[operand]; });
    }
    for (const int output : outline.outputs) {
      const int operand = static_cast<int>(graph_.input_count()) + output;
      add_output(typed.results[output], {{Kind::Caller, operand}, operands_[operand]});
    }
    for (const int value : outline.keeps) {
      const ShapeRef array =
          temporary_like(task.domain ? typed.values[value].shape : outline.shape, typed.values[value].type);
      kept[value] = {{Kind::Temporary, temporaries.take(array)}, array};
      add_output(value, kept[value]);
    }
    for (const int value : outline.reads) {
      if (typed.values[value].kind == TypedValue::Kind::Step && last_reader[value] == passes.list.size())
        temporaries.give_back(kept[value].second, kept[value].first.index);
    }
    prepared->make_plan();
    passes.list.emplace_back(std::move(prepared), std::move(sources));
  }
  passes.temporary_bytes = temporaries.bytes();
  return passes;
}

}  // namespace dyad::detail
