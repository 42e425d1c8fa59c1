// Runs each of the kernels that move particles on a mesh, on one rank and on several.
#include <map>

#include "core/error.h"
#include "particles/lines/streamlines.h"
#include "time/timeline.h"
#include "unit/support/each_device.h"
#include "unit/support/mesh_problems.h"
#include "unit/support/widening_halo.h"

namespace kinema {
namespace {

/// Turns about the middle of a box of 12.
Vec3d whirl(const Vec3d& p) {
  return {6 - p.y, p.x - 6, 0};
}

Vec3d waves(const Vec3d& p) {
  const double k = 2 * M_PI / 12;
  return {std::sin(k * p.z) + 0.3, std::cos(k * p.x), 0.8 + 0.5 * std::sin(k * p.y)};
}

class MeshParticles : public EachDevice {
protected:
  /// The speed is 1, or else t, so that each particle turns by 2 radians.
  template <class Real>
  void checkWhirl(CellShape shape, bool isUnsteady, ParticleIntegrator integrator) {
    MeshCase<Real> made(context(), CubeLattice{12, shape}.cells());
    made.problem.load = [&](int step) {
      return made.sampled(device(), [&](const Vec3d& p) { return (isUnsteady ? 2.0 * step : 1) * whirl(p); });
    };
    ParticleProblem particles;
    if (isUnsteady) particles.clock = InputClock({0, 2}, 0, false, false);
    particles.method.duration = 2;
    particles.method.integrator = integrator;
    particles.seedCount =
        integrator == ParticleIntegrator::Rk4 ? 1 << 15 : 500;  // the first are enough to be sorted
    ParticleSolver solver = made.solver(context(), particles);
    Timeline timeline(context(), solver);
    const Buffer before = solver.snapshot(timeline.stateAt(0)).positions().points;
    const ParticleSnapshot end = solver.snapshot(timeline.stateAt(2));
    const Buffer after = end.positions().points;
    const Buffer statuses = end.motion().statuses;
    int inside = 0;
    for (int id = 0; id < particles.seedCount; ++id) {
      const Vec3d from = before.as<Vec3<Real>>()[id].template as<double>() - Vec3d{6, 6, 0};
      if (std::hypot(from.x, from.y) > 5.9) continue;
      ++inside;
      const Vec3d to{6 + from.x * std::cos(2) - from.y * std::sin(2),
                     6 + from.x * std::sin(2) + from.y * std::cos(2), from.z};
      ASSERT_EQ(statuses.as<ParticleStatus>()[id], ParticleStatus::Moving);
      ASSERT_LT(largestMagnitude(after.as<Vec3<Real>>()[id].template as<double>() - to), 3e-4);
    }
    EXPECT_NEAR(double(inside) / double(particles.seedCount), M_PI * 5.9 * 5.9 / 144, 0.06);
  }
};

TEST_P(MeshParticles, FollowARotation) {
  for (const CellShape shape : {CellShape::Tetrahedron, CellShape::Polyhedron, CellShape::Polygon}) {
    for (const bool isUnsteady : {false, true}) {
      checkWhirl<float>(shape, isUnsteady, ParticleIntegrator::Rk4);
      checkWhirl<double>(shape, isUnsteady, ParticleIntegrator::Rk45);
    }
  }
}

struct Job {
  CellShape shape = CellShape::Tetrahedron;
  bool isPeriodic = false;
  bool onCells = false;
  bool hasSolids = false;
  bool drawsLines = false;
  ParticleMethod method{};
  SeedShape::Kind seeds = SeedShape::Kind::Fluid;
};

/// Numbers for each particle or line, by its id.
using Shown = std::map<std::int64_t, std::vector<double>>;

Shown solve(Context& context, const Job& job, int haloWidth) {
  Ranks& ranks = context.ranks();
  Device& device = context.device();
  MeshCase<double> made(context, CubeLattice{12, job.shape, 0.2, ranks.rank(), ranks.size()}.cells(),
                        job.isPeriodic, haloWidth);
  MeshStep step = made.sampled(device, waves, job.onCells);
  const auto* points = made.cells.points.as<Vec3d>();
  if (job.hasSolids) {
    const auto isSolid = [&](std::int64_t point) {
      return lengthOf(made.survey.chart.toInput(points[point]) - Vec3d{6, 6, 6}) < 2;
    };
    step.solidPoints = uploadEach<double>(device, made.cells.pointCount, isSolid);
    step.solidCells = uploadEach<std::uint8_t>(device, made.cells.cellCount, [&](std::int64_t cell) {
      return isSolid(made.cells.entries.as<std::int32_t>()[made.cells.starts.as<std::uint32_t>()[cell]]);
    });
  }
  made.setSteady(step);
  ParticleProblem particles{{}, job.method, 300, {}, {job.seeds, {6, 6, 6}, {1, 1, 0}, 4, {}, {12, 12, 12}}};
  ParticleSolver solver = made.solver(context, particles);
  const State state = Timeline(context, solver).stateAt(job.method.duration);
  const Buffer heights =
      uploadEach<double>(device, made.cells.pointCount, [&](std::int64_t n) { return points[n].z; });
  const SampledArray array{{made.mesh->nodesFromPoints<double>(context, heights)}};
  Shown shown;
  if (job.drawsLines) {
    const Streamlines lines =
        traceStreamlines(context, solver.domain(), solver.owners(), {15, 400}, LineDirection::Both, {array});
    for (std::uint32_t n = 0; n < solver.ownSeeds().count; ++n) {
      std::vector<double>& numbers = shown[solver.ownSeeds().first + n];
      numbers.assign(lines.columns[0].as<double>() + 3 * lines.starts[n],
                     lines.columns[0].as<double>() + 3 * lines.starts[n + 1]);
      numbers.insert(numbers.end(), lines.columns[3].as<double>() + lines.starts[n],
                     lines.columns[3].as<double>() + lines.starts[n + 1]);
      numbers.push_back(double(lines.ends[n]));
    }
    return shown;
  }
  const ParticleSnapshot now = solver.snapshot(state);
  const Buffer places = now.positions().points;
  const ParticleMotion motion = now.motion();
  const Buffer sampled = now.sample(array);
  for (std::int64_t n = 0; n < now.shownCount; ++n) {
    const Vec3d& place = places.as<Vec3d>()[n];
    const double height = sampled.as<double>()[n];
    shown[solver.ownSeeds().idAt(n)] = {place.x,
                                        place.y,
                                        place.z,
                                        motion.ages.as<double>()[n],
                                        double(motion.statuses.as<ParticleStatus>()[n]),
                                        height};
  }
  return shown;
}

void expectSame(const Shown& found, const Shown& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (const auto& [id, numbers] : expected) {
    ASSERT_EQ(found.at(id).size(), numbers.size()) << id;
    for (std::size_t n = 0; n < numbers.size(); ++n) {
      if (std::isnan(numbers[n]) && std::isnan(found.at(id)[n])) continue;  // sampled in a solid
      ASSERT_NEAR(found.at(id)[n], numbers[n], 1e-8) << id << " " << n;
    }
  }
}

class DistributedMesh : public EachDevice {
protected:
  /// Compares with one rank on the CPU. Returns how often the halo had to be widened.
  int expectSerialResult(const Job& job, int rankCount, int firstHalo) {
    std::vector<Shown> parts(rankCount);
    const int restarts = runWideningHalo(device(), rankCount, firstHalo, [&](Context& shared, int halo) {
      parts[shared.ranks().rank()] = solve(shared, job, halo);
    });
    Shown joined;
    for (Shown& part : parts) joined.merge(part);
    Context alone(cpuDevice());
    expectSame(joined, solve(alone, job, 0));
    return restarts;
  }
};

TEST_P(DistributedMesh, ParticlesTakeThePathsOfOneRank) {
  Job job;
  job.method.duration = 9;
  job.isPeriodic = true;
  expectSerialResult(job, 3, 3);
  job = {CellShape::Hexahedron, false, true, true, false, job.method, SeedShape::Kind::Patch};
  job.method.injectionInterval = 4;
  job.method.diffusivity = 0.02;
  expectSerialResult(job, 2, 3);
  job = {CellShape::Wedge, false, false, true, false, job.method, SeedShape::Kind::Sphere};
  expectSerialResult(job, 7, 2);  // the last rank has no cells
}

TEST_P(DistributedMesh, ALongStepWidensTheHalo) {
  Job job;
  job.method.duration = job.method.timeStep = 9;
  EXPECT_GT(expectSerialResult(job, 6, 1), 0);
}

TEST_P(DistributedMesh, StreamlinesAreThoseOfOneRank) {
  for (const bool isPeriodic : {false, true})
    expectSerialResult({CellShape::Tetrahedron, isPeriodic, false, true, true, {}, SeedShape::Kind::Plane}, 3,
                       1);
}

KINEMA_ON_EACH_DEVICE(MeshParticles);
KINEMA_ON_EACH_DEVICE(DistributedMesh);

}  // namespace
}  // namespace kinema
