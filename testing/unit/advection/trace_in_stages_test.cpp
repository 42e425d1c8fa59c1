#include <cstring>

#include "advection/tracing/trajectory.h"
#include "core/simd.h"
#include "grid/grid_tables.h"
#include "grid/kernels/launch_cpu.h"
#include "unit/advection/run_in_rows.h"
#include "unit/support/each_device.h"
#include "unit/support/field_problems.h"

namespace kinema {
namespace {

struct TraceCase {
  Boundary boundary;
  double roughness;
  bool marksLost;
  bool isUneven;
};

/// The grid's rows are longer than `longestStretch`, and not a multiple of the SIMD width.
Grid gridFor(const TraceCase& traced, bool isFlat, bool hasGhosts) {
  Grid grid = Grid::uniform({147, isFlat ? 1 : 9, 11}, traced.boundary);
  for (Axis& axis : grid.axes) {
    axis.cellCentred = hasGhosts;
    for (int i = 0; traced.isUneven && axis.size > 1 && i < axis.size + int(hasGhosts); ++i)
      axis.nodes.push_back(i + 0.2 * std::sin(i));
  }
  return grid;
}

template <class Real, bool Flat, Sampling Mode>
void expectSameAsGathering(const TraceCase& traced) {
  Device& cpu = cpuDevice();
  Context context(cpu);
  const Grid grid = gridFor(traced, Flat, isGuarded(Mode));
  const Buffer solids =
      sampled<std::uint8_t>(cpu, grid, [](int i, int j, int k) { return scatter(k, i, j) < 0.005; });
  const Buffer links = cpu.allocate<Links>(grid.count());
  host::run(context, FindLinks{grid.lattice(), solids.as<std::uint8_t>(), links.as<Links>()});

  GridTables<Real> tables(cpu);
  Trace<Real, Mode, Flat> gathering{
      grid.lattice(), {}, links.as<Links>(), {}, 0, {}, Real(0.7), traced.marksLost, traced.isUneven};
  auto staged = gathering;
  std::array<Buffer, 3> velocity;
  std::array<Buffer, 3> expected;
  std::array<Buffer, 3> found;
  for (int a = 0; a < 3; ++a) {
    velocity[a] = sampled<Real>(cpu, grid, [&](int i, int j, int k) {
      return std::sin(0.05 * i + 0.3 * (j + k) + a) + traced.roughness * scatter(i, j, k + a);
    });
    expected[a] = sampled<Real>(cpu, grid, [](int, int, int) { return 0; });
    found[a] = sampled<Real>(cpu, grid, [](int, int, int) { return 0; });
    staged.axes[a] = gathering.axes[a] = tables.addGeometry(grid.axes[a]);
    staged.velocity[a] = gathering.velocity[a] = velocity[a].as<Real>();
    gathering.offsets[a] = expected[a].as<Real>();
    staged.offsets[a] = found[a].as<Real>();
  }

  // Later steps start between samples, and from paths that are already marked as lost.
  for (int piece = 0; piece < 4; ++piece) {
    host::runInRows(context, gathering);
    host::run(context, staged);
    for (int a = 0; a < 3; ++a) {
      ASSERT_EQ(std::memcmp(gathering.offsets[a], staged.offsets[a], grid.count() * sizeof(Real)), 0)
          << "piece " << piece << ", axis " << a;
    }
  }
}

template <Sampling Mode>
void expectSameAsGatheringInEachForm(bool isUneven) {
  for (const Boundary boundary : {Boundary::Periodic, Boundary::ZeroGradient, Boundary::FixedValue}) {
    for (const double roughness : {0.0, 0.8}) {
      for (const bool marksLost : {false, true}) {
        SCOPED_TRACE(testing::Message() << int(boundary) << ", " << roughness << ", " << marksLost);
        const TraceCase traced{boundary, roughness, marksLost, isUneven};
        expectSameAsGathering<float, false, Mode>(traced);
        expectSameAsGathering<float, true, Mode>(traced);
        expectSameAsGathering<double, false, Mode>(traced);
        expectSameAsGathering<double, true, Mode>(traced);
      }
    }
  }
}

template <Sampling Mode>
void expectSameAsGatheringOnEachProcessor(bool isUneven) {
#if HWY_ARCH_X86
  const std::int64_t supported = host::simdTargets();
  for (const std::int64_t targets : {std::int64_t(0), std::int64_t(supported & HWY_AVX2)}) {
    host::simdTargets() = targets;
    expectSameAsGatheringInEachForm<Mode>(isUneven);
  }
  host::simdTargets() = supported;
#endif
  expectSameAsGatheringInEachForm<Mode>(isUneven);
}

TEST(TraceInStages, GivesTheBitsThatGatheringDoes) {
  expectSameAsGatheringOnEachProcessor<Sampling::Plain>(false);
}

TEST(TraceInStages, GivesThemAmongSolids) {
  expectSameAsGatheringOnEachProcessor<Sampling::Guarded>(false);
}

TEST(TraceInStages, GivesThemOnUnevenAxes) {
  expectSameAsGatheringOnEachProcessor<Sampling::Guarded>(true);
}

}  // namespace
}  // namespace kinema
