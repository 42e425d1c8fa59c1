// Counting weighted particles in cells, beside ten RK4 steps of the same particles. Both begin and end on the
// device.
#include <numeric>

#include "bench.h"
#include "concentration/grid_bins.h"
#include "concentration/mesh_bins.h"
#include "concentration/tally.h"
#include "core/error.h"
#include "swarms.h"
#include "tracer_steps.h"
#include "unit/support/mesh_problems.h"

namespace kinema::bench {
namespace {

int particleCount(const Context& context) {
  return sized(context, 10'000'000, 1 << 19, 1000);
}

/// In random order. A plume has nine in ten of them in a box two cells wide.
std::vector<Vec3<float>> seedsIn(int size, int count, bool isPlume) {
  std::vector<Vec3<float>> seeds = randomSeeds(count, size);
  for (int n = 0; n < count && isPlume; ++n) {
    if (n % 10 != 0) seeds[n] = float(size) / 3 * Vec3<float>{1, 1, 1} + 2 / float(size) * seeds[n];
  }
  return seeds;
}

/// `sizeOf(cell)` checks the answer, whose integral must be the sum of the weights.
void compare(Context& context, const std::string& cells, CellBins& bins, int size, double stepSeconds,
             const std::function<double(std::int32_t)>& sizeOf) {
  Device& device = context.device();
  const int count = particleCount(context);
  const auto weightOf = [](std::int64_t n) { return std::exp2(-10 * CounterRandom(1, n).uniform()); };
  double total = 0;
  for (int n = 0; n < count; ++n) total += weightOf(n);
  bins.moveTo(context);
  for (const bool isPlume : {false, true}) {
    const std::vector<Vec3<float>> seeds = seedsIn(size, count, isPlume);
    const Cloud cloud{count,
                      uploadEach<Vec3d>(device, count, [&](std::int64_t n) { return seeds[n].as<double>(); }),
                      uploadEach<double>(device, count, weightOf)};
    CellTally tally{};
    const double seconds = bestSeconds(context, [&] {
      tally = {};
      tally = tallyCells(context, bins, bins.place(context, cloud), cloud.weights, count);
    });
    const double placing = bestSeconds(context, [&] { bins.place(context, cloud); });
    const Buffer concentrations = readableOnHost(device, tally.concentrations);
    double integral = 0;
    for (std::int32_t cell = 0; cell < bins.cellCount(); ++cell) {
      if (const double value = concentrations.as<double>()[cell]; value != 0)
        integral += value * sizeOf(cell);
    }
    checkAgreement("the integral of the concentration", std::abs(integral / total - 1), 1e-9);
    report(context,
           {concat("concentration, ", count, " particles in ", cells, isPlume ? ", a plume" : ", spread"),
            "ms", 1e3 * seconds, "ten RK4 steps", 1e3 * stepSeconds, device.isGpu() ? "<= 1" : "",
            concat("finding the cells takes ", 1e3 * placing, " ms")});
  }
}

void compareOnGrid(Context& context, int size) {
  const double stepSeconds =
      secondsOfTenStepsOnGrid(context, size, seedsIn(size, particleCount(context), false));
  std::array<BinAxis, 3> axes;
  for (int a = 0; a < 3; ++a) {
    axes[a] = {{}, std::vector<double>(size + 1), std::vector<double>(size, 1)};
    axes[a].toCoordinate[a] = 1;
    std::iota(axes[a].edges.begin(), axes[a].edges.end(), 0);
  }
  GridBins bins(axes, {{{}, {size, size, size}}}, 0);
  compare(context, concat(size, "^3"), bins, size, stepSeconds, [](std::int32_t) { return 1; });
}

void compareInTetrahedra(Context& context) {
  const CubeLattice lattice{sized(context, 119, 40, 8)};
  MeshCase<float> made(context, lattice.cells());
  made.setSteady(made.sampled(context.device(), [&](const Vec3d& p) { return eddiesAt(p, lattice.size); }));
  const double stepSeconds = secondsOfTenSteps(
      context, [&](const ParticleProblem& seeded) { return made.solver(context, seeded); },
      seedsIn(lattice.size, particleCount(context), false));
  const auto count = std::int32_t(made.cells.cellCount);
  const Buffer sources =
      uploadEach<std::int32_t>(cpuDevice(), count, [](std::int64_t n) { return std::int32_t(n); });
  MeshBins bins({made.survey, sources, count},
                [&](Context& on) {
                  return std::make_shared<Mesh<double>>(on, made.survey, made.cells,
                                                        std::vector<PatchFacet>(), count);
                },
                {});
  compare(context, concat(count, " tetrahedra"), bins, lattice.size, stepSeconds, [&](std::int32_t cell) {
    const auto* corners = made.cells.entries.as<std::int32_t>() + std::int64_t(4) * cell;
    const auto edge = [&](int n) { return lattice.point(corners[n]) - lattice.point(corners[0]); };
    return std::abs(dot(edge(1), cross(edge(2), edge(3)))) / 6;
  });
}

const bool added = addJob("concentration", [](Context& context) {
  compareOnGrid(context, sized(context, 256, 128, 16));
  if (context.device().isGpu() && !isQuick()) compareOnGrid(context, 512);
  compareInTetrahedra(context);
});

}  // namespace
}  // namespace kinema::bench
