#include "formula/prepared_formula.h"

#include <fmt/format.h>

#include <utility>

#include "array/rules.h"
#include "array/shapes.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail {
namespace {

TypedFormula type_for(const Graph& graph, const CallOperands& operands) {
  std::vector<TypeOrNumber> inputs(operands.inputs.size());
  std::ranges::transform(operands.inputs, inputs.begin(), type_or_number);
  std::vector<DType> outputs(graph.results().size(), operands.new_type);
  std::ranges::transform(operands.outputs, outputs.begin(), &AnyArray::type);
  return type_formula(graph, inputs, outputs);
}

// Gives each temporary array an offset, and uses the offset again once no pass needs the array.
class Temporaries {
 public:
  int take(int element_size) {
    const auto spare = spare_.find(element_size);
    if (spare != spare_.end()) return spare_.extract(spare).mapped();
    return std::exchange(bytes_, bytes_ + element_size);
  }
  void give_back(int element_size, int offset) { spare_.emplace(element_size, offset); }
  [[nodiscard]] int bytes() const { return bytes_; }

 private:
  int bytes_ = 0;
  std::multimap<int, int> spare_;
};

}  // namespace

PreparedFormula::PreparedFormula(const Graph& graph, const CallOperands& operands)
    : PreparedFormula(graph, operands, type_for(graph, operands)) {}

PreparedFormula::PreparedFormula(const Graph& graph, const CallOperands& operands, TypedFormula typed)
    : graph_(graph) {
  for (const ArrayOrNumber& input : operands.inputs)
    operands_.push_back(
        keep(input.array != nullptr ? input.array->shape_info() : scalar_shape_info(DType::Bool)));
  for (const AnyArray* output : operands.outputs) operands_.push_back(keep(output->shape_info()));
  if (operands.outputs.empty()) {
    const ResultShape result =
        result_shape(operands.inputs, [&](size_t i) { return graph.name_of_operand(i); });
    for (const DType type : typed.result_types) {
      bytes_for(type, result.extents());  // It refuses a shape that is too large.
      operands_.push_back(
          keep(make_shape_info(type, result.extents(), static_cast<char>(result.order)).data()));
    }
  } else {
    check_shapes(operands);
  }
  add_passes(typed);
  numbers_ = std::move(typed.numbers);
}

size_t PreparedFormula::bytes() const {
  constexpr size_t kBytesForEachNode = 256;
  return passes_.size() * sizeof(Prepared<FusedTask>) +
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
    if (!std::ranges::equal(output.shape(), first.shape())) {
      refuse(fmt::format("{} has shape {}, but {} has shape {}", mention(name(z + i)),
                         shape_text(output.shape()), mention(name(z)), shape_text(first.shape())),
             Error::Cause::Shape);
    }
    if (graph_.rules() == Rules::Arrays) require_nested_axes(output, name(z + i));
  }
  for (size_t i = 0; i < z && graph_.rules() == Rules::Arrays; ++i) {
    if (operands.inputs[i].array != nullptr)
      require_pairing(*operands.inputs[i].array, first, name(i), name(z));
  }
  for (size_t i = 0; i < operands_.size(); ++i) {
    const Fault bad = first.size() == 0 ? Fault{}
                      : i < z           ? check_input(operands_[i], operands_[z], kX)
                                        : check_output(operands_[i], kZ);
    if (bad) refuse(describe(bad, mention(name(i)), &operands_[i], &operands_[z]), cause_of(bad));
  }
}

void PreparedFormula::add_passes(const TypedFormula& typed) {
  using Kind = Pass::Source::Kind;
  const std::vector<PassOutline> outlines = cut_into_passes(typed);
  std::vector<size_t> last_reader(typed.values.size());
  for (size_t i = 0; i < outlines.size(); ++i) {
    for (const int value : outlines[i].reads) last_reader[value] = i;
  }

  const ShapeRef z = outputs().front();
  const char order = is_dense(extents_of(z), z.strides, 'f') ? 'f' : 'c';
  Temporaries temporaries;
  std::vector<std::pair<Pass::Source, ShapeRef>> kept(typed.values.size());
  std::vector<uint8_t> number_in_pass(typed.values.size());
  for (const PassOutline& outline : outlines) {
    auto prepared = std::make_unique_for_overwrite<Prepared<FusedTask>>();
    FusedTask& task = prepared->task;
    std::vector<Pass::Source> sources;
    const auto add_operand = [&](const std::pair<Pass::Source, ShapeRef>& operand) {
      task.operand[sources.size()] = operand.second;
      sources.push_back(operand.first);
    };
    const auto add_output = [&](int value, const std::pair<Pass::Source, ShapeRef>& operand) {
      task.result[task.outputs++] = number_in_pass[value];
      add_operand(operand);
    };

    task.inputs = task.outputs = task.step_count = 0;
    task.inputs_read = ~0U;
    for (const int read : outline.reads) {
      const TypedValue& value = typed.values[read];
      number_in_pass[read] = static_cast<uint8_t>(task.inputs++);
      switch (value.kind) {
        case TypedValue::Kind::Input:
          add_operand({{Kind::Caller, value.index}, operands_[value.index]});
          break;
        case TypedValue::Kind::Constant:
          add_operand(
              {{Kind::Constant, value.index}, read_shape(scalar_shape_info(value.type), DType::None, "")});
          break;
        case TypedValue::Kind::Step: add_operand(kept[read]); break;
      }
    }
    for (const int value : outline.steps) {
      number_in_pass[value] = static_cast<uint8_t>(task.inputs + task.step_count);
      Step& step = task.step[task.step_count++] = typed.values[value].step;
      std::ranges::transform(typed.values[value].operand, step.input,
                             [&](int operand) { return operand < 0 ? uint8_t{0} : number_in_pass[operand]; });
    }
    for (const int output : outline.outputs) {
      const int operand = static_cast<int>(graph_.input_count()) + output;
      add_output(typed.results[output], {{Kind::Caller, operand}, operands_[operand]});
    }
    for (const int value : outline.keeps) {
      const DType type = typed.values[value].type;
      kept[value] = {{Kind::Temporary, temporaries.take(size_of(type))},
                     keep(make_shape_info(type, extents_of(z), order).data())};
      add_output(value, kept[value]);
    }
    for (const int value : outline.reads) {
      if (typed.values[value].kind == TypedValue::Kind::Step && last_reader[value] == passes_.size())
        temporaries.give_back(size_of(typed.values[value].type), kept[value].first.index);
    }
    prepared->make_plan();
    passes_.emplace_back(std::move(prepared), std::move(sources));
  }
  temporary_bytes_ = temporaries.bytes();
}

}  // namespace dyad::detail
