// How formulas are shared, cut and remembered.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "formula/formula_cache.h"
#include "unit/support.h"

namespace dyad::test {
namespace {

// It gives (x * scale) + (x * scale) + ..., with each product recorded anew.
Graph sum_of_products(int terms, double scale, double growth = 0) {
  Graph graph(1);
  int sum = 0;
  for (int i = 0; i < terms; ++i) {
    const int product = graph.add_step(
        OpId::Multiply, std::array{0, graph.add_number(Number::of(scale + growth * i))}, {}, DType::None);
    sum = graph.add_step(OpId::Add, std::array{product, sum}, {}, DType::None);
  }
  graph.set_results(std::array{sum});
  return graph;
}

std::shared_ptr<const PreparedFormula> prepared_for(const Graph& graph, int64_t length,
                                                    FormulaCache* of_batch = nullptr) {
  const AnyArray x = AnyArray::empty(DType::Float32, std::array{length});
  return prepare(graph, {std::array<ArrayOrNumber, 1>{x}, {}}, of_batch).formula;
}

TEST_CASE("equal subexpressions are computed once") {
  const auto formula = prepared_for(sum_of_products(50, 2), 8);
  REQUIRE(formula->passes(false).list.size() == 1);
  CHECK(formula->passes(false).list.front().prepared().task.step_count == 51);
}

TEST_CASE("a long sum needs few passes, and two temporary arrays") {
  const auto formula = prepared_for(sum_of_products(3000, 2, 1), 8);
  CHECK(formula->passes(false).list.size() <= 101);
  CHECK(formula->passes(false).temporary_bytes == 256);  // Each takes a line of 128 bytes.
}

TEST_CASE("the reductions of a long chain do not each compute it again") {
  constexpr int kLinks = 1000;
  const bool is_smaller = GENERATE(false, true);
  const bool is_backwards = GENERATE(false, true);
  CAPTURE(is_smaller, is_backwards);
  Graph graph(1);
  const auto step = [&](Function function, auto... operands) {
    return graph.add_step(function, std::array{operands...}, {}, DType::None);
  };
  std::vector chain{is_smaller ? step(Reduction::Max, 0) : 0};
  while (chain.size() < kLinks) chain.push_back(step(OpId::Negative, chain.back()));
  if (is_backwards) std::ranges::reverse(chain);
  int total = 0;
  for (const int link : chain)
    total = step(OpId::Add, total, step(Reduction::Sum, step(OpId::Multiply, 0, link)));
  graph.set_results(std::array{total});
  CHECK(prepared_for(graph, 8)->passes(false).list.size() < kLinks);
}

TEST_CASE("a number that changes prepares nothing anew") {
  const auto first = prepared_for(sum_of_products(3, 2), 9);
  CHECK(prepared_for(sum_of_products(3, 0.1), 9) == first);
  CHECK(prepared_for(sum_of_products(3, 0.1), 10) != first);
}

TEST_CASE("the cache is bounded, but a batch prepares each layout once") {
  const Graph graph = sum_of_products(1, 2);
  FormulaCache of_batch;
  const auto in_batch = prepared_for(graph, 1, &of_batch);
  const std::weak_ptr alone = prepared_for(graph, 2);
  CHECK_FALSE(alone.expired());
  for (int64_t length = 3; length < 5000; ++length) prepared_for(graph, length);
  CHECK(alone.expired());
  CHECK(prepared_for(graph, 1, &of_batch) == in_batch);
}

TEST_CASE("a child can prepare formulas, whatever other threads were doing at the fork", "[forks]") {
  const Graph graph = sum_of_products(2, 2);
  const std::jthread busy([&](const std::stop_token& stop) {
    for (int64_t i = 0; !stop.stop_requested(); ++i) prepared_for(graph, 1 + i % 8);
  });
  for (int i = 0; i < 100; ++i) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      _exit(prepared_for(graph, 1)->passes(false).list.size() == 1 ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    REQUIRE(status == 0);
  }
}

}  // namespace
}  // namespace dyad::test
