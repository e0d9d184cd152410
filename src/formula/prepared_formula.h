// A formula that has been typed, checked and planned for given types and layouts. It holds no address of an
// array, runs on either device, and serves any number of threads at once.
#pragma once

#include <dyad/any_calls.h>

#include <deque>
#include <mutex>

#include "cpu/fused/runner.h"
#include "cuda/fused.h"
#include "formula/passes.h"

namespace dyad::detail {

// A call's operands. Preparing reads only their types and layouts, and the numbers.
struct CallOperands {
  std::span<const ArrayOrNumber> inputs;
  // Without outputs, the formula is planned for new arrays of this type, or of their own types if it is None.
  std::span<const AnyArray* const> outputs;
  DType new_type = DType::None;
};

// One pass over memory, or one launch.
class Pass {
 public:
  // Where the pass finds an operand.
  struct Source {
    enum class Kind : uint8_t { Caller, Constant, Temporary };

    Kind kind;
    int64_t index;  // A temporary array has its offset here, in bytes.
  };

  Pass(std::unique_ptr<Prepared<FusedTask>> prepared, std::vector<Source> sources)
      : prepared_(std::move(prepared)), sources_(std::move(sources)) {}

  [[nodiscard]] const Prepared<FusedTask>& prepared() const { return *prepared_; }
  [[nodiscard]] std::span<const Source> sources() const { return sources_; }

  // Each device's code is made when it is first needed.
  [[nodiscard]] const cpu::FusedRunner& on_cpu() const {
    std::call_once(cpu_is_made_, [&] { cpu_.emplace(*prepared_); });
    return *cpu_;
  }
  [[nodiscard]] const gpu::FusedRunner& on_gpu() const {
    std::call_once(gpu_is_made_, [&] { gpu_.emplace(*prepared_); });
    return *gpu_;
  }

 private:
  std::unique_ptr<Prepared<FusedTask>> prepared_;
  std::vector<Source> sources_;
  mutable std::once_flag cpu_is_made_, gpu_is_made_;
  mutable std::optional<cpu::FusedRunner> cpu_;
  mutable std::optional<gpu::FusedRunner> gpu_;
};

struct Passes {
  std::deque<Pass> list;
  int64_t temporary_bytes = 0;
};

class PreparedFormula {
 public:
  // Throws dyad::Error.
  PreparedFormula(const Graph& graph, const CallOperands& operands);
  PreparedFormula(const PreparedFormula&) = delete;
  PreparedFormula& operator=(const PreparedFormula&) = delete;

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const FormulaNumbers& numbers() const { return numbers_; }
  [[nodiscard]] const Passes& passes(bool on_gpu) const {
    return on_gpu && gpu_passes_ ? *gpu_passes_ : passes_;
  }
  // These are the caller's inputs and then the outputs. A number has a placeholder.
  [[nodiscard]] std::span<const ShapeRef> operands() const { return operands_; }
  [[nodiscard]] std::span<const ShapeRef> outputs() const { return operands().subspan(graph_.input_count()); }
  // This is roughly how much memory it holds.
  [[nodiscard]] size_t bytes() const;

 private:
  ShapeRef keep(const int64_t* shape_info);
  void add_new_outputs(const CallOperands& operands, const TypedFormula& typed);
  void check_shapes(const CallOperands& operands) const;
  Passes make_passes(const TypedFormula& typed, int64_t most_held_bytes);
  ShapeRef seen_with(const ShapeRef& array, Extents extents);

  Graph graph_;
  std::deque<std::vector<int64_t>> shape_infos_;
  std::vector<ShapeRef> operands_;
  Passes passes_;
  // A GPU needs other passes only if a CPU can hold a reduction's group and a GPU cannot.
  std::optional<Passes> gpu_passes_;
  FormulaNumbers numbers_{{}};
};

}  // namespace dyad::detail

// This is the handle of dyad.h.
struct dyad_prepared {
  std::shared_ptr<const dyad::detail::PreparedFormula> formula;
};
