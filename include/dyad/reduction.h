// The reductions, and the axes that one runs over.
#pragma once

#include <dyad/layout.h>

#include <initializer_list>
#include <limits>
#include <vector>

namespace dyad::inline DYAD_ABI {

// Each has the meaning and the result type of NumPy's function. They are in the order of dyad_reduction.
enum class Reduction : uint8_t { Sum, Prod, Mean, Var, Std, Max, Min, ArgMax, ArgMin, Any, All };
inline constexpr int kReductionCount = static_cast<int>(Reduction::All) + 1;

// Gives NumPy's name.
constexpr const char* name_of(Reduction reduction) {
  constexpr const char* kNames[kReductionCount] = {"sum", "prod",   "mean",   "var", "std", "max",
                                                   "min", "argmax", "argmin", "any", "all"};
  return kNames[static_cast<int>(reduction)];
}

// Gives the type of a new result, for an operand of type x.
constexpr DType reduced_type(Reduction reduction, DType x) {
  switch (reduction) {
    case Reduction::Sum:
    case Reduction::Prod:
      return is_float(x) ? x : is_signed_integer(x) || x == DType::Bool ? DType::Int64 : DType::UInt64;
    case Reduction::Mean:
    case Reduction::Var:
    case Reduction::Std: return is_float(x) ? x : DType::Float64;
    case Reduction::Max:
    case Reduction::Min: return x;
    case Reduction::ArgMax:
    case Reduction::ArgMin: return DType::Int64;
    default: return DType::Bool;
  }
}

// A list of axes, as in Axes{0, -1}. A negative axis counts from the last, and an empty list reduces none.
class Axes {
 public:
  Axes(std::initializer_list<int> axes) : Axes(std::span(axes.begin(), axes.size())) {}
  explicit Axes(std::span<const int> axes) : axes_(axes.begin(), axes.end()) {}
  static Axes all() {
    Axes every{};
    every.is_all_ = true;
    return every;
  }

  // The result then has these axes too, each with an extent of 1, so that it broadcasts with the operand.
  [[nodiscard]] Axes kept() const {
    Axes same = *this;
    same.are_kept_ = true;
    return same;
  }

  // Gives the extras of a reduction over these axes. Var and Std divide by the count less `ddof`.
  [[nodiscard]] std::vector<double> as_extras(double ddof = 0) const {
    std::vector<double> extras{are_kept_ ? 1.0 : 0.0, ddof};
    for (const int axis : axes_) extras.push_back(axis);
    // Extras with no axes stand for all of them, so a NaN stands for none.
    if (axes_.empty() && !is_all_) extras.push_back(std::numeric_limits<double>::quiet_NaN());
    return extras;
  }

 private:
  std::vector<int> axes_;
  bool is_all_ = false, are_kept_ = false;
};

// Gives the shape of a reduction's result, or throws the dyad::Error that the call would.
DYAD_EXPORT std::vector<int64_t> reduced_shape(Reduction reduction, Extents shape,
                                               std::span<const double> extras);

}  // namespace dyad::inline DYAD_ABI
