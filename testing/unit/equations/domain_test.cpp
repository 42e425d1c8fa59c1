// Typed equations on a domain that is not a grid.
#include <gtest/gtest.h>

#include "equations/analysis/domain.h"
#include "equations/interpreter.h"
#include "equations/model.h"

namespace kinema::equations {
namespace {

constexpr int nodeCount = 4;

/// A network in which every node is joined to all the others. Place p is the node p + 1 further on.
class CompleteNetwork final : public Domain {
  std::vector<int> neighbours() const override { return {0, 1, 2}; }
  Id leafAt(const Node& leaf, int place) override { return graph_.leaf(Op::Load, leaf.index, place); }
  Id derivative(const Values&, int, bool) override { return graph_.number(0); }

  Id diffusion(const Values& values, const Values*, bool, int) override {
    Id sum = graph_.number(0);
    for (const int place : neighbours())
      sum = graph_.apply(Op::AddDifference, graph_.number(1), values.at(place), values.at(centre), sum);
    return sum;
  }
};

TEST(Domain, SuppliesTheDerivatives) {
  const Model model = parseModel("u' = 2*laplacian(u^2) - u", {{"u"}});
  CompleteNetwork network;
  const std::vector<Id> rates = network.lower(model.graph, model.rates);
  const Program program(network.graph(), rates, rates, 0);

  const std::vector<double> u{1, 2, 3, 4};
  std::vector<double> found(nodeCount);
  Bindings<double> bindings;
  bindings.outputs = {found.data()};
  Evaluator<double> evaluator(program, assignBlocks(program), nodeCount, bindings);
  evaluator.evaluate(0, nodeCount, [&](const Node& load, double* scratch, int count) {
    const int ahead = load.place == centre ? 0 : load.place + 1;
    for (int n = 0; n < count; ++n) scratch[n] = u[(n + ahead) % nodeCount];
    return scratch;
  });

  // The Laplacian of a complete network is the sum over all nodes, 30, less 4 times the node's own value.
  for (int n = 0; n < nodeCount; ++n) EXPECT_EQ(found[n], 2 * (30 - 4 * u[n] * u[n]) - u[n]);
}

}  // namespace
}  // namespace kinema::equations
