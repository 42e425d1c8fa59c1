// Problems with conditions for the engine alone, shared by its tests and its benchmarks.
#pragma once

#include "steady/steady_state.h"
#include "unit/support/field_problems.h"

namespace kinema {

/// A box of cells with a side of 1 along each axis.
inline Grid unitBox(const std::array<int, 3>& sizes, Boundary boundary = Boundary::ZeroGradient) {
  Grid grid = Grid::uniform(sizes, boundary);
  for (Axis& axis : grid.axes) {
    axis.cellCentred = true;
    axis.unitLength = 1.0 / axis.size;
  }
  return grid;
}

/// On a grid that starts at the origin, and lies along the world's axes.
inline BalanceSetup setupOf(const std::string& conditions, const Grid& grid) {
  equations::Surroundings surroundings;
  surroundings.patches = {"XMin", "XMax", "YMin", "YMax", "ZMin", "ZMax"};
  BalanceSetup setup{equations::parseConditions(conditions, surroundings)};
  for (int a = 0; a < 3; ++a)
    setup.placement.step[a][a] = grid.axes[a].whole().size > 1 ? grid.axes[a].unitLength : 0;
  return setup;
}

inline SteadyField settled(Context& context, const Grid& grid, const std::string& conditions,
                           double tolerance, const MediumStep& step = {}, double diffusivity = 1) {
  Medium<float> medium(context, grid, {[&](int) { return step; }, "", ""}, false);
  medium.enter({});
  Balance balance(context, grid, setupOf(conditions, grid), Balance::Use::Steady);
  balance.setMedium(viewOf(medium, grid, balance.setup(), 0));
  balance.checkPlaces({}, false);
  return solveSteadyState<float>(balance, {0, diffusivity}, {tolerance});
}

/// One field in a steady medium, which is the one that the conditions name.
inline FieldProblem conditionedProblem(const Grid& grid, Field field, const MediumStep& medium,
                                       const FieldMethod& method, const std::string& conditions) {
  field.conditioned = conditions.empty() ? -1 : 0;
  FieldProblem problem = steadyProblem(grid, field, medium, method);
  const BalanceSetup& setup = problem.groups[0].balance = setupOf(conditions, grid);
  if (method.scheme && setup.conditions.makesPlumes())
    problem.method.scheme = schemeForPlumes(*method.scheme);
  Context host(cpuDevice());
  problem.forcing = {setup.conditions, GridGeometry(host, grid, setup.placement).extent(), 0,
                     method.duration};
  return problem;
}

}  // namespace kinema
