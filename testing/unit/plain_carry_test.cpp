#include "host/plain_carry.h"

#include "each_device.h"
#include "field_problems.h"
#include "host/grid.h"

namespace kinema {
namespace {

template <class Real, bool Flat>
void expectSameAsGathering(double roughness) {
  Device& cpu = cpuDevice();
  Context context(cpu);
  const Grid grid = Grid::uniform({75, Flat ? 1 : 9, 11}, Boundary::Periodic);
  std::array<Buffer, 3> offsets;
  for (int a = 0; a < 3; ++a) {
    // In eighths, so that whole cells and halves occur.
    offsets[a] = sampled<Real>(cpu, grid, [&](int i, int j, int k) {
      return std::round(8 * (3 * std::sin(0.02 * i + j + k + a) + roughness * scatter(i, j, k + a))) / 8;
    });
  }
  const Buffer values = sampled<Real>(cpu, grid, scatter);
  const std::array results{cpu.allocate<Real>(grid.count()), cpu.allocate<Real>(grid.count())};
  Carry<Real, Sampling::Plain, Flat> carry{
      {grid.lattice(), results[0].template as<Real>()},
      nullptr,
      {offsets[0].as<Real>(), offsets[1].as<Real>(), offsets[2].as<Real>()},
      {values.as<Real>(), 0, {}}};
  host::run(context, carry);
  carry.out = results[1].template as<Real>();
  host::carryPlainly(context, carry);
  EXPECT_TRUE(valuesOf<Real>(cpu, results[0]) == valuesOf<Real>(cpu, results[1]));
}

TEST(PlainCarry, GivesTheBitsThatGatheringDoes) {
  for (const double roughness : {0.0, 0.3}) {
    expectSameAsGathering<float, false>(roughness);
    expectSameAsGathering<float, true>(roughness);
    expectSameAsGathering<double, false>(roughness);
    expectSameAsGathering<double, true>(roughness);
  }
}

}  // namespace
}  // namespace kinema
