// A formula as every interface records it: steps over inputs and numbers, whose types are not chosen yet.
#pragma once

#include <dyad/function.h>

#include <array>
#include <vector>

#include "engine/errors.h"

namespace dyad::detail {

// The interfaces on arrays refuse some calls that the C interface runs; see array/rules.h.
enum class Rules : uint8_t { Arrays, C };

// Values are numbered as they are added, after the inputs. Each function throws dyad::Error.
class Graph {
 public:
  // A step, or a number that is part of the formula.
  struct Node {
    static constexpr int16_t kNumber = -1;

    int16_t function;  // This is the id of a Function, or kNumber.
    DType type;        // A step that has None gets the type that its operands promote to.
    uint8_t extra_count;
    // A step has -1 for each operand that it lacks. A number has its index in numbers() as its first.
    std::array<int, kMaxArity> operand;

    bool operator==(const Node&) const = default;
  };

  explicit Graph(int input_count, Rules rules = Rules::Arrays);
  // The formula of one call. Its errors read as a single call's do.
  static Graph of_one(Function function, std::span<const double> extras, Rules rules = Rules::Arrays);

  // It may give an earlier value that is the same number.
  int add_number(const Number& number);
  int add_step(Function function, std::span<const int> operands, std::span<const double> extras, DType type);
  // This ends the recording.
  void set_results(std::span<const int> results);

  [[nodiscard]] size_t input_count() const { return input_count_; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::span<const Number> numbers() const { return numbers_; }
  // These are the extras of each step in turn.
  [[nodiscard]] std::span<const double> extras() const { return extras_; }
  [[nodiscard]] std::span<const int> results() const { return results_; }
  [[nodiscard]] Rules rules() const { return rules_; }
  [[nodiscard]] bool has_reductions() const { return has_reductions_; }
  [[nodiscard]] bool is_one_call() const { return is_one_call_; }

  void require_input_count(size_t given) const;

  // Operands are numbered with the inputs first, and then the outputs.
  [[nodiscard]] OperandName name_of_operand(size_t operand) const;

  // The structure is everything but the values of the numbers.
  [[nodiscard]] bool has_structure_of(const Graph& other) const;
  [[nodiscard]] size_t hash_of_structure() const { return hash_; }

 private:
  [[nodiscard]] size_t value_count() const { return input_count_ + nodes_.size(); }
  template <class Name>
  void require_value(int value, Name name) const;

  size_t input_count_;
  Rules rules_;
  bool is_one_call_ = false, has_reductions_ = false;
  std::vector<Node> nodes_;
  std::vector<Number> numbers_;
  std::vector<int> values_of_numbers_;
  std::vector<double> extras_;
  std::vector<int> results_;
  size_t hash_ = 0;
};

template <class T>
size_t hash_of(std::span<const T> items) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

}  // namespace dyad::detail
