// A sweep of parameters must run one compiled program.
#include "equations/parameters.h"

#include <gtest/gtest.h>

#include "equations/program.h"

namespace kinema::equations {
namespace {

Program ratesWith(const ParameterRows& rows) {
  Surroundings surroundings{{"u"}};
  surroundings.parameters = parseParameters(rows);
  const Model model = parseModel("n = 2.5; a = 3*spacing; b = a/n; u' = a*u^n - b*u + given", surroundings);
  return {model.graph, model.rates, {}, 0};
}

/// All that the generated code depends on.
auto shapeOf(const Program& program) {
  std::vector<std::tuple<Op, std::array<Id, 4>, int>> shape;
  shape.reserve(program.nodes.size());
  for (const Node& node : program.nodes) shape.emplace_back(node.op, node.operands, node.index);
  return shape;
}

TEST(Parameters, ChangeOnlyTheProgramsArguments) {
  const Program first = ratesWith({{"given", "0.5"}});
  for (const char* value : {"0", "1", "2", "3", "4", "-1"}) {
    for (const char* name : {"n", "a", "b"}) {
      const Program swept = ratesWith({{name, value}, {"given", value}});
      EXPECT_EQ(shapeOf(swept), shapeOf(first)) << name << " = " << value;
      EXPECT_NE(swept.uniforms, first.uniforms);
    }
  }
}

}  // namespace
}  // namespace kinema::equations
