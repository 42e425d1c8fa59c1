#include "advection/tracing/semi_lagrangian.h"
#include "grid/kernels/launch_cpu.h"
#include "unit/advection/run_in_rows.h"
#include "unit/support/each_device.h"
#include "unit/support/field_problems.h"

namespace kinema {
namespace {

template <class Real, bool Flat, Sampling Mode>
void expectSameAsGathering(double roughness) {
  Device& cpu = cpuDevice();
  Context context(cpu);
  Grid grid = Grid::uniform({75, Flat ? 1 : 9, 11}, Boundary::Periodic);
  if (isGuarded(Mode)) {
    grid.axes[2].faces = {Boundary::FixedValue, Boundary::ZeroGradient};
    for (Axis& axis : grid.axes) axis.cellCentred = true;
  }
  const Buffer solids =
      sampled<std::uint8_t>(cpu, grid, [](int i, int j, int k) { return scatter(k, i, j) < 0.01; });
  const Buffer links = cpu.allocate<Links>(grid.count());
  host::run(context, FindLinks{grid.lattice(), solids.as<std::uint8_t>(), links.as<Links>()});
  std::array<Buffer, 3> offsets;
  for (int a = 0; a < 3; ++a) {
    // In eighths, so that whole cells and halves occur.
    offsets[a] = sampled<Real>(cpu, grid, [&](int i, int j, int k) {
      return std::round(8 * (3 * std::sin(0.02 * i + j + k + a) + roughness * scatter(i, j, k + a))) / 8;
    });
  }
  const Buffer values = sampled<Real>(cpu, grid, scatter);
  const std::array results{cpu.allocate<Real>(grid.count()), cpu.allocate<Real>(grid.count())};
  Carry<Real, Mode, Flat> carry{{grid.lattice(), results[0].template as<Real>()},
                                links.as<Links>(),
                                {offsets[0].as<Real>(), offsets[1].as<Real>(), offsets[2].as<Real>()},
                                {values.as<Real>(), 0, {{{}, {}, {7, 0}}}}};
  host::runInRows(context, carry);
  carry.out = results[1].template as<Real>();
  host::run(context, carry);
  EXPECT_TRUE(valuesOf<Real>(cpu, results[0]) == valuesOf<Real>(cpu, results[1]));
}

template <Sampling Mode>
void expectSameAsGatheringInEachForm() {
  for (const double roughness : {0.0, 0.3}) {
    expectSameAsGathering<float, false, Mode>(roughness);
    expectSameAsGathering<float, true, Mode>(roughness);
    expectSameAsGathering<double, false, Mode>(roughness);
    expectSameAsGathering<double, true, Mode>(roughness);
  }
}

TEST(PlainCarry, GivesTheBitsThatGatheringDoes) {
  expectSameAsGatheringInEachForm<Sampling::Plain>();
  expectSameAsGatheringInEachForm<Sampling::Guarded>();
}

}  // namespace
}  // namespace kinema
