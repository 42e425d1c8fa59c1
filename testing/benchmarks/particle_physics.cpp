// Spheres and reflecting walls beside plain tracers, in the flows of particles.cpp and mesh_particles.cpp. A
// unit of time is one step, and a unit of length one spacing.
#include <numeric>

#include "bench.h"
#include "core/error.h"
#include "field_case.h"
#include "swarms.h"
#include "unit/support/mesh_problems.h"
#include "unit/support/particle_problems.h"

namespace kinema::bench {
namespace {

using Vector = Vec3<float>;
using MakeDomain = std::function<std::unique_ptr<ParticleDomain>(const ParticleMethod&)>;

// A coarse sphere relaxes in three steps, and settles at a tenth of the fastest flow with Re near 3.
constexpr double coarseSize = 1;
constexpr double fineSize = 0.01;

InertiaProblem spheresOf(double diameter) {
  InertiaProblem inertia{{diameter}, {1000}, 1.2};
  inertia.perMass = 1000. / 3;
  inertia.reynolds = 30;
  inertia.gravity = {0, 0, -0.044};
  return inertia;
}

double medianOf(std::vector<double> values) {
  if (values.empty()) return 0;
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

struct Run {
  double rate = 0;  ///< counts only the steps that a particle takes before it stops
  double stoppedShare = 0;
  double slip = 0;  ///< the median, at the end
  Buffer ends;
};

class Comparison {
public:
  Comparison(Context& context, const std::string& place, MakeDomain makeDomain, int count, double side)
      : context_(context), job_(concat(count, " particles in ", place)), makeDomain_(std::move(makeDomain)) {
    plain_.method.timeStep = 1;
    plain_.method.duration = isQuick() ? 10 : 100;
    plain_.seedCount = count;
    plain_.seedPoints = context.device().upload(randomSeeds(count, side));
    tracers_ = run(plain_);
  }

  void compareSpheres() const {
    const Run fine = run(withSpheres(plain_, fineSize));
    std::vector<double> gaps;
    for (std::int64_t n = 0; n < plain_.seedCount; n += stride)
      gaps.push_back(lengthOf(fine.ends.as<Vector>()[n] - tracers_.ends.as<Vector>()[n]));
    checkAgreement("A fine sphere's path", medianOf(gaps), 0.02);
    print("fine spheres", fine, "tracers", tracers_);
    printCoarse("coarse spheres", run(withSpheres(plain_, coarseSize)));
  }

  void compareWalls() const {
    print("reflecting tracers", reflected(plain_), "tracers", tracers_);
    printCoarse("reflecting coarse spheres", reflected(withSpheres(plain_, coarseSize)));
    ParticleProblem walk = plain_;
    walk.method.diffusivity = 0.05;
    const Run ours = reflected(walk);
    const Run stopping = run(walk);
    print("reflecting random walk", ours, "the walk with Stop", stopping,
          concat("Stop takes ", percent(stopping)));
    print("reflecting random walk", ours, "tracers with no walk", tracers_);
  }

  /// All that the device holds beside the flow. The CPU's pool also holds the frame itself.
  void reportMemory() const {
    MemoryPool& pool = context_.device().pool();
    ParticleProblem problem = withSpheres(plain_, coarseSize);
    for (std::int64_t n = 0; n < problem.seedCount; ++n)
      problem.physics.inertia.value().diameter.each.push_back(coarseSize * CounterRandom(1, n).uniform());
    auto domain = makeDomain_(problem.method);
    domain->enter(problem.clock.intervalAfter(0));
    const std::size_t held = pool.usedBytes() - problem.seedPoints.bytes();
    const auto printPeak = [&](const char* when) {
      report(context_, {concat("spheres of many sizes, ", job_, ", ", when), "bytes a particle",
                        double(pool.takePeakBytes() - held) / double(problem.seedCount), "budget", 130});
    };
    pool.takePeakBytes();
    ParticleSolver solver(context_, problem, std::move(domain));
    Timeline timeline(context_, solver);
    const State end = timeline.stateAt(problem.method.duration);
    printPeak("stepping");
    const ParticleSnapshot snapshot = solver.snapshot(end);
    const std::pair frame{snapshot.positions(), snapshot.motion()};
    printPeak("exporting");
  }

private:
  static constexpr int stride = 11;  ///< one particle in this many goes into a median

  static ParticleProblem withSpheres(ParticleProblem problem, double diameter) {
    problem.physics.inertia = spheresOf(diameter);
    return problem;
  }

  static std::string percent(const Run& run) { return concat(std::round(1000 * run.stoppedShare) / 10, "%"); }

  Run run(const ParticleProblem& problem) const {
    ParticleSolver solver(context_, problem, makeDomain_(problem.method));
    State end;
    const double seconds = bestSeconds(
        context_,
        [&] {
          end = {};
          end = Timeline(context_, solver).stateAt(problem.method.duration);
        },
        context_.device().isGpu() ? 3 : 2);
    const ParticleSnapshot snapshot = solver.snapshot(end);
    const ParticleMotion motion = snapshot.motion();
    const Buffer fluid =
        snapshot.onHost(snapshot.domain.motionOf(snapshot.set, snapshot.owners, end.elapsed).velocities);
    const std::int64_t count = problem.seedCount;
    const float* ages = motion.ages.as<float>();
    const auto* statuses = motion.statuses.as<ParticleStatus>();
    std::vector<double> slips;
    for (std::int64_t n = 0; n < count; n += stride) {
      if (statuses[n] == ParticleStatus::Moving)
        slips.push_back(lengthOf(motion.velocities.as<Vector>()[n] - fluid.as<Vector>()[n]));
    }
    return {1e-9 * std::accumulate(ages, ages + count, 0.0) / seconds,
            1 - double(std::count(statuses, statuses + count, ParticleStatus::Moving)) / double(count),
            medianOf(slips), snapshot.positions().points};
  }

  Run reflected(ParticleProblem problem) const {
    problem.physics.walls = WallBehavior::Reflect;
    Run result = run(problem);
    checkAgreement("The share that a closed box loses", result.stoppedShare, 1e-4);
    return result;
  }

  void print(const char* what, const Run& ours, const char* peer, const Run& theirs,
             const std::string& note = "") const {
    report(context_, {concat(what, ", ", job_), "Gstep/s", ours.rate, peer, theirs.rate, "", note});
  }

  void printCoarse(const char* what, const Run& ours) const {
    const double reynolds = spheresOf(coarseSize).reynolds * coarseSize * ours.slip;
    print(what, ours, "tracers", tracers_,
          concat("median Re ", std::round(10 * reynolds) / 10, "; ", percent(ours), " stop"));
  }

  Context& context_;
  const std::string job_;
  const MakeDomain makeDomain_;
  ParticleProblem plain_;
  Run tracers_;
};

Comparison onGrid(Context& context, bool isPeriodic) {
  Device& device = context.device();
  const int size = sized(context, 512, 128, 32);
  const double side = isPeriodic ? size : size - 1;
  const Grid grid =
      Grid::uniform({size, size, size}, isPeriodic ? Boundary::Periodic : Boundary::ZeroGradient);
  Velocity flow;
  if (isPeriodic) flow = Waves(grid, size).flow<float>(device, grid, 1);
  for (int a = 0; a < 3 && !isPeriodic; ++a) {
    flow[a] = sampled<float>(device, grid, [&](double x, double y, double z) {
      return eddiesAt({x, y, z}, side)[a];
    });
  }
  const GridProblem problem = particlesIn(grid, {flow, {}, {}}, 0);
  return {context, concat(isPeriodic ? "periodic " : "closed ", size, "^3"),
          [&context, problem](const ParticleMethod& method) {
            return makeGridDomain<float>(context, problem, method);
          },
          size * size * size / 8, side};
}

void compareOnGrids(Context& context) {
  {
    const Comparison periodic = onGrid(context, true);
    periodic.compareSpheres();
    periodic.reportMemory();
  }
  onGrid(context, false).compareWalls();
}

void compareOnMesh(Context& context) {
  const CubeLattice lattice{sized(context, 119, 55, 8)};
  MeshCase<float> made(context, lattice.cells());
  made.setSteady(made.sampled(context.device(), [&](const Vec3d& p) { return eddiesAt(p, lattice.size); }));
  const Comparison box(
      context, concat(made.cells.cellCount, " tetrahedra"),
      [&](const ParticleMethod& method) { return makeMeshDomain(context, made.mesh, made.problem, method); },
      sized(context, 1 << 22, 1 << 17, 1000), lattice.size);
  box.compareSpheres();
  box.reportMemory();
  box.compareWalls();
}

const bool added = addJob("physics-grid", compareOnGrids) && addJob("physics-mesh", compareOnMesh);

}  // namespace
}  // namespace kinema::bench
