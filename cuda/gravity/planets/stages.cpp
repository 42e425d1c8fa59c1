#include "gravity/planets/stages.h"

#include <cmath>
#include <iterator>

namespace kinema {
namespace {

struct Kick {
  double time;
  double length;
};

/// A corrector of seventh order (Wisdom, Holman and Touma 1996), in steps. The map sums the perturbation g by
/// the midpoint rule, so by Euler and Maclaurin it lacks h² g'/24 - 7 h⁴ g'''/5760 + 31 h⁶ g⁽⁵⁾/967680. These
/// kicks are the finite difference that gives those terms.
constexpr Kick corrector[] = {{-1.5, -377.0 / 120960}, {-1.0, 367.0 / 15120}, {-0.5, -9781.0 / 120960},
                              {0.5, 9781.0 / 120960},  {1.0, -367.0 / 15120}, {1.5, 377.0 / 120960}};

/// From the time `from`, through the kicks, to the time `to`.
Stages stagesThrough(double from, const std::vector<Kick>& kicks, double to, double unit) {
  Stages stages;
  for (const Kick& kick : kicks) {
    stages.push_back({(kick.time - from) * unit, kick.length * unit, 0});
    from = kick.time;
  }
  stages.push_back({(to - from) * unit, 0, 0});
  return stages;
}

}  // namespace

Stage wholeStep(double step) {
  return {step, step, std::abs(step) / 2};
}

Stages stagesIntoMap(double step) {
  std::vector<Kick> undone(std::rbegin(corrector), std::rend(corrector));
  for (Kick& kick : undone) kick.length = -kick.length;
  return stagesThrough(0, undone, -0.5, step);
}

Stages stagesOutOfMap(double step) {
  return stagesThrough(-0.5, {std::begin(corrector), std::end(corrector)}, 0, step);
}

// SABA3 of Laskar and Robutel (2001): kicks at the nodes of Gauss's rule.
Stages stagesOfPartialStep(double length) {
  const double offset = std::sqrt(0.15);
  Stages stages =
      stagesThrough(0, {{0.5 - offset, 5.0 / 18}, {0.5, 8.0 / 18}, {0.5 + offset, 5.0 / 18}}, 1, length);
  stages[1].watch = std::abs(length) / 2;
  return stages;
}

}  // namespace kinema
