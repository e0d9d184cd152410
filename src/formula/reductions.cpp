#include "formula/reductions.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "engine/shape_info_builder.h"
#include "formula/functions.h"

namespace dyad::detail {
namespace {

// Axes::as_extras puts these before the axes.
enum ReductionExtra : uint8_t { kKeepsAxes, kDdof, kFirstAxis };

double extra_at(std::span<const double> extras, size_t index) {
  return index < extras.size() ? extras[index] : 0;
}

[[noreturn]] void refuse_axes(Reduction reduction, const std::string& reason) {
  refuse(fmt::format("{}: {}", name_of(reduction), reason), Error::Cause::Shape);
}

// Gives the number up to which the type holds every count.
int64_t largest_count_in(DType type) {
  switch (type) {
    case DType::Bool: return 1;
    case DType::BFloat16: return 1 << 8;
    case DType::Float16: return 1 << 11;
    case DType::Float32: return 1 << 24;
    case DType::Float64: return int64_t{1} << 53;
    default: return INT64_MAX >> std::max(0, (is_signed_integer(type) ? 64 : 63) - 8 * size_of(type));
  }
}

class ReductionSteps {
 public:
  ReductionSteps(Typer& typer, Reduction reduction, const TypedTerm& x, std::span<const double> extras,
                 DType wanted)
      : t_(typer),
        x_(x.what.is_number() ? typer.cast(x, own_type(x.what)) : x),
        type_(x_.what.type),
        own_(reduced_type(reduction, type_)),
        wanted_(wanted),
        keeps_axes_(extra_at(extras, kKeepsAxes) != 0),
        ddof_(extra_at(extras, kDdof)) {
    if (!typer.knows_shapes()) return;
    const int shape = typer.shape_of(x_);
    domain_ = domain_for(reduction, typer.shapes()[shape].extents, extras);
    domain_.reduced = typer.shapes().in_memory_order(shape, domain_.reduced);
  }

  TypedTerm total(OpId op) {
    const DType accumulator = is_float(own_) || wants_float() ? float_accumulator() : own_;
    return finished(reduce(op, as(x_, accumulator), op == OpId::Add ? 0 : 1, keeps_axes_));
  }

  TypedTerm mean() { return finished(mean_of(as_float(), 0, keeps_axes_)); }

  // Taking the mean away first keeps the digits that a difference of two sums would lose.
  TypedTerm spread(bool takes_root) {
    const TypedTerm x = as_float();
    const TypedTerm centred = t_.apply(OpId::Subtract, {x, mean_of(x, 0, true)});
    const TypedTerm variance = mean_of(t_.apply(OpId::Multiply, {centred, centred}), ddof_, keeps_axes_);
    return finished(takes_root ? t_.apply(OpId::Sqrt, {variance}) : variance);
  }

  TypedTerm extreme(OpId op) { return finished(reduce(op, widened(), 0, keeps_axes_)); }

  // It is the least position at which x has its extreme value. A NaN is that value if there is one.
  TypedTerm position_of_extreme(OpId op) {
    std::ranges::sort(domain_.reduced, std::greater());  // Positions count in C order.
    const TypedTerm x = widened();
    if (wanted_ != DType::None && domain_.group_size() - 1 > largest_count_in(wanted_)) {
      refuse(fmt::format("a position may be as large as {}, which {} cannot hold", domain_.group_size() - 1,
                         name_of(wanted_)),
             Error::Cause::Type);
    }
    const DType type = domain_.group_size() <= INT32_MAX ? DType::Int32 : DType::Int64;
    return finished(t_.search(x, reduce(op, x, 0, true), type, domain_, result_shape(keeps_axes_)));
  }

  TypedTerm truth(OpId op) {
    const int undecided = op == OpId::MinPairwise ? 1 : 0;
    Params params{};
    params.mode = kMayStopEarly;
    params.extra[0] = undecided;
    return finished(reduce(op, as(as(x_, DType::Bool), DType::Int32), undecided, keeps_axes_, params));
  }

 private:
  TypedTerm as(const TypedTerm& term, DType type) {
    return term.what.type == type ? term : t_.cast(term, type);
  }

  // A result that goes to a float type is rounded once.
  TypedTerm finished(const TypedTerm& result) {
    return wants_float() && is_float(result.what.type) ? result : as(result, own_);
  }

  [[nodiscard]] bool wants_float() const { return wanted_ != DType::None && is_float(wanted_); }
  [[nodiscard]] DType float_accumulator() const {
    return type_ == DType::Float64 || !is_float(type_) || wanted_ == DType::Float64 ? DType::Float64
                                                                                    : DType::Float32;
  }
  TypedTerm as_float() { return as(x_, float_accumulator()); }

  // The trees take lanes of four or eight bytes.
  TypedTerm widened() {
    return size_of(type_) >= 4 ? x_ : as(x_, is_float(type_) ? DType::Float32 : DType::Int32);
  }

  TypedTerm mean_of(const TypedTerm& x, double ddof, bool keeps_axes) {
    const double count = std::max(static_cast<double>(domain_.group_size()) - ddof, 0.0);
    return t_.apply(OpId::Divide, {reduce(OpId::Add, x, 0, keeps_axes), t_.number(count)});
  }

  int result_shape(bool keeps_axes) {
    return t_.shapes().like(t_.shape_of(x_), domain_.result_extents(keeps_axes));
  }

  TypedTerm reduce(OpId op, const TypedTerm& x, int64_t of_nothing, bool keeps_axes,
                   const Params& params = {}) {
    const int shape = result_shape(keeps_axes);
    if (domain_.group_size() == 0) return t_.filled(t_.number(of_nothing), x.what.type, shape);
    return t_.tree(op, params, x, domain_, shape);
  }

  Typer& t_;
  TypedTerm x_;
  DType type_, own_, wanted_;  // These are x's type, NumPy's for the result, and the caller's or None.
  bool keeps_axes_;
  double ddof_;
  Domain domain_;
};

}  // namespace

Domain domain_for(Reduction reduction, Extents shape, std::span<const double> extras) {
  Domain domain{{shape.begin(), shape.end()}, {}};
  const auto rank = static_cast<int>(shape.size());
  const std::span<const double> axes = extras.subspan(std::min<size_t>(kFirstAxis, extras.size()));
  if (axes.empty()) {
    domain.reduced.resize(rank);
    std::iota(domain.reduced.begin(), domain.reduced.end(), 0);
  }
  for (const double given : axes) {
    if (axes.size() == 1 && std::isnan(given)) break;
    if (given != std::trunc(given))
      refuse_axes(reduction, fmt::format("axis {} is not a whole number", given));
    if (given < -rank || given >= rank) {
      refuse_axes(reduction, fmt::format("axis {:.0f} is out of range for an array of shape {}", given,
                                         shape_text(shape)));
    }
    const int axis = static_cast<int>(given) + (given < 0 ? rank : 0);
    if (domain.reduces(axis)) refuse_axes(reduction, fmt::format("axis {} is repeated", axis));
    domain.reduced.push_back(axis);
  }
  if (reduction >= Reduction::Max && reduction <= Reduction::ArgMin && domain.group_size() == 0) {
    const int empty = *std::ranges::find(domain.reduced, 0, [&](int axis) { return shape[axis]; });
    refuse_axes(reduction, fmt::format("axis {} of the shape {} is empty, so there is no element to choose",
                                       empty, shape_text(shape)));
  }
  return domain;
}

TypedTerm add_reduction(Typer& typer, Reduction reduction, const TypedTerm& x, std::span<const double> extras,
                        DType wanted) {
  ReductionSteps steps(typer, reduction, x, extras, wanted);
  switch (reduction) {
    case Reduction::Sum: return steps.total(OpId::Add);
    case Reduction::Prod: return steps.total(OpId::Multiply);
    case Reduction::Mean: return steps.mean();
    case Reduction::Var: return steps.spread(false);
    case Reduction::Std: return steps.spread(true);
    case Reduction::Max: return steps.extreme(OpId::MaxPairwise);
    case Reduction::Min: return steps.extreme(OpId::MinPairwise);
    case Reduction::ArgMax: return steps.position_of_extreme(OpId::MaxPairwise);
    case Reduction::ArgMin: return steps.position_of_extreme(OpId::MinPairwise);
    case Reduction::Any: return steps.truth(OpId::MaxPairwise);
    case Reduction::All: return steps.truth(OpId::MinPairwise);
  }
  DYAD_UNREACHABLE();
}

}  // namespace dyad::detail

std::vector<int64_t> dyad::reduced_shape(Reduction reduction, Extents shape, std::span<const double> extras) {
  using namespace detail;
  require_counts(definition_of(reduction), 1, extras.size());
  require_rank(std::ssize(shape));
  return domain_for(reduction, shape, extras).result_extents(extra_at(extras, kKeepsAxes) != 0);
}
