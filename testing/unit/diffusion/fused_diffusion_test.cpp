#include <random>

#include "core/error.h"
#include "grid/windows/halo.h"
#include "unit/support/each_device.h"
#include "unit/support/field_problems.h"

namespace kinema {
namespace {

Grid randomGrid(std::mt19937& random, const std::array<int, 3>& sizes) {
  Grid grid = Grid::uniform(sizes, {});
  const bool onCells = random() % 2 == 0;
  for (Axis& axis : grid.axes) {
    axis.cellCentred = onCells;
    if (axis.size == 1) continue;
    axis.faces = {Boundary(random() % 3), Boundary(random() % 2)};
    if (axis.isPeriodic()) axis.faces[1] = Boundary::Periodic;
    axis.endRepeats = axis.isPeriodic() && !onCells && random() % 2 == 0;
    for (int i = 0; i <= axis.size; ++i) axis.nodes.push_back(i + 0.2 * std::sin(i));
  }
  return grid;
}

class FusedSteps : public EachDevice {
protected:
  /// The reference has a resistivity of 1 everywhere, which selects other code that takes one step a pass.
  template <class Real>
  void check(const Grid& grid, bool masked, double tolerance) {
    const Buffer start = sampled<Real>(device(), grid, scatter);
    const auto isSolid = [&](int i, int j, int k) { return masked && scatter(k, i, j) < 0.1; };
    Medium<Real> medium(
        context(), grid,
        {[&](int) {
           const Buffer ones = sampled<Real>(device(), grid, [](int, int, int) { return 1; });
           return MediumStep{
               {}, masked ? sampled<std::uint8_t>(device(), grid, isSolid) : Buffer(), {{ones}}};
         },
         "", ""},
        false);
    medium.enter({});
    DiffusionPasses<Real> passes(context(), grid, diffusionStiffness(grid));
    ASSERT_GT(passes.stepsPerPass(false), 1);
    const FaceValues<Real> faces{{{2, -1}, {0.5, 3}, {-2, 1}}};
    const auto steps = [&](const Buffer& from, int count, const Conduction& resistivity = {}) {
      Buffer to = passes.plainSteps(from, {medium.links(), resistivity}, faces, 0.9, count);
      repeatEnds(context(), grid, to);
      return to;
    };
    const std::vector<Real> fused = valuesOf<Real>(device(), steps(start, 11));
    const std::vector<Real> single = valuesOf<Real>(device(), steps(start, 11, medium.resistivityAt(0)));
    for (std::size_t n = 0; n < fused.size(); ++n) ASSERT_NEAR(fused[n], single[n], tolerance) << "at " << n;
    EXPECT_TRUE(valuesOf<Real>(device(), steps(steps(steps(start, 1), 3), 7)) == fused);
  }
};
KINEMA_ON_EACH_DEVICE(FusedSteps);

TEST_P(FusedSteps, EqualSingleStepsHoweverTheyAreGrouped) {
  // A card fuses steps on large grids only.
  const int deeper = device().isGpu() ? 8 : 1;
  std::mt19937 random(3);
  for (const std::array<int, 3>& sizes : {std::array{232, 91, 7 * deeper + 9},
                                          {17, 300, 27 * deeper},
                                          {1030, 1, 131 * deeper},
                                          {8, 600, 29 * deeper},
                                          {600, 7, 35 * deeper},
                                          {601, 8, 35 * deeper},
                                          {602, 8, 35 * deeper},
                                          {590, 31 * deeper, 9}}) {
    for (int round = 0; round < 4; ++round) {
      SCOPED_TRACE(concat(sizes[0], " wide, round ", round));
      const Grid grid = randomGrid(random, sizes);
      round < 2 ? check<float>(grid, round % 2 == 1, 2e-6) : check<double>(grid, round % 2 == 1, 1e-14);
    }
  }
}

}  // namespace
}  // namespace kinema
