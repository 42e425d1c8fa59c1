#include "equations/interpreter.h"

#include <gtest/gtest.h>

namespace kinema::equations {
namespace {

TEST(Interpreter, GivesUniformValuesToEverySampleOfABlock) {
  Graph graph;
  const Id u = graph.leaf(Op::Load, 0, centre);
  const Id twice = graph.apply(Op::Multiply, graph.number(2), graph.leaf(Op::Uniform, 0));
  const Id more = graph.apply(Op::Add, twice, graph.number(1));
  const Id less = graph.apply(Op::Subtract, twice, graph.number(1));
  const Id sum = graph.apply(Op::MultiplyAdd, twice, u, graph.apply(Op::Power, u, more));
  const Program program(graph, {sum, less}, {graph.apply(Op::Negate, twice)}, 1);

  constexpr int count = Evaluator<double>::block - 3;
  std::vector<double> sums(count);
  std::vector<double> lesses(count);
  // The second run meets what the first has left in the blocks.
  for (const double time : {1.5, 0.5}) {
    Bindings<double> bindings;
    bindings.outputs = {sums.data(), lesses.data()};
    bindings.uniforms = {time};
    Evaluator<double> evaluator(program, assignBlocks(program), count, bindings);
    evaluator.evaluate(0, count, [](const Node&, double* scratch, int length) {
      for (int n = 0; n < length; ++n) scratch[n] = n;
      return scratch;
    });
    for (int n = 0; n < count; ++n) {
      ASSERT_EQ(sums[n], 2 * time * n + std::pow(n, 2 * time + 1)) << n;
      ASSERT_EQ(lesses[n], 2 * time - 1) << n;
    }
    double largest = 0;
    std::memcpy(&largest, evaluator.largest.data(), sizeof largest);
    EXPECT_EQ(largest, 2 * time);
  }
}

}  // namespace
}  // namespace kinema::equations
