// RK4 on meshes, through the solver that the filter calls. A run's time includes locating the seeds and
// sorting.
#include "bench.h"
#include "core/error.h"
#include "growth.h"
#include "swarms.h"
#include "time/timeline.h"
#include "unit/support/mesh_problems.h"
#ifdef KINEMA_WITH_CUDA
#include "textbook_walk.h"
#endif

namespace kinema::bench {
namespace {

/// Seeds in random order, in eddies that fill a closed box and move them up to one spacing in a step.
class MeshSwarm {
public:
  MeshSwarm(Context& context, CellShape shape, double scale = 1)
      : context_(context),
        lattice_{int(std::lround(sized(context, 119, 55, 8) * std::cbrt(scale))), shape},
        count_(sized(context, 1 << 22, 1 << 17, 1000)),
        steps_(isQuick() ? 10 : 100),
        made_(context, lattice_.cells()),
        seeds_(randomSeeds(count_, lattice_.size)) {
    made_.setSteady(
        made_.sampled(context.device(), [this](const Vec3d& p) { return eddiesAt(p, lattice_.size); }));
    problem_.method.timeStep = 1;
    problem_.method.duration = steps_;
    problem_.seedCount = count_;
    problem_.seedPoints = context.device().upload(seeds_);
  }

  Trial trial() const {
    ParticleSolver solver = made_.solver(context_, problem_);
    return {job(), "Gstep/s",
            work() / bestSeconds(context_, [&] { Timeline(context_, solver).stateAt(steps_); })};
  }

  void compare() const {
    const Trial ours = trial();
    const Row row{ours.job, ours.unit, ours.rate, ""};
    if (lattice_.shape == CellShape::Tetrahedron && context_.device().isGpu()) return compareTextbook(row);
    report(context_, row);
  }

  /// What the mesh and its velocity hold on the device.
  void reportMemory() const {
    MemoryPool& pool = context_.device().pool();
    const CellList cells = lattice_.cells();
    const std::size_t before = pool.usedBytes();
    MeshCase<float> fresh(context_, cells);
    fresh.problem = made_.problem;
    const auto domain = makeMeshDomain(context_, fresh.mesh, fresh.problem, problem_.method);
    domain->enter({});
    const double bytes = double(pool.usedBytes() - before) / double(cells.cellCount);
    const bool hasTarget = lattice_.shape == CellShape::Tetrahedron;
    report(context_, {mesh(), "bytes a cell", bytes, hasTarget ? "budget" : "", hasTarget ? 100.0 : 0,
                      hasTarget ? "<= 1" : ""});
  }

private:
  std::string mesh() const {
    return concat(made_.cells.cellCount, lattice_.shape == CellShape::Tetrahedron  ? " tetrahedra"
                                         : lattice_.shape == CellShape::Hexahedron ? " hexahedra"
                                                                                   : " polyhedra");
  }
  std::string job() const { return concat("RK4, ", count_, " particles in ", mesh(), ", random seeds"); }
  double work() const { return 1e-9 * count_ * steps_; }

  /// The textbook gets our cells and nodes, which are in Morton order, and seeds that are already located.
  void compareTextbook([[maybe_unused]] Row row) const {
#ifdef KINEMA_WITH_CUDA
    Device& card = context_.device();
    const SimplexMesh<float>& mesh = made_.mesh->view();
    const auto links = listOnHost<SimplexLinks>(card, made_.mesh->simplices());
    const Buffer corners =
        uploadEach<Vec4<std::int32_t>>(card, mesh.count, [&](std::int64_t n) { return links[n].nodes; });
    const Buffer beside =
        uploadEach<Vec4<std::int32_t>>(card, mesh.count, [&](std::int64_t n) { return links[n].neighbours; });
    const Buffer velocities =
        made_.mesh->nodesFromPoints<Vec4<float>>(context_, made_.problem.load(0).velocities);
    const PlainTetrahedra plain{mesh.nodes, velocities.as<Vec4<float>>(), corners.as<Vec4<std::int32_t>>(),
                                beside.as<Vec4<std::int32_t>>()};

    ParticleSolver solver = made_.solver(context_, problem_);
    Timeline timeline(context_, solver);
    std::vector<Particle<float, MeshCell>> located =
        listOnHost<Particle<float, MeshCell>>(card, solver.snapshot(timeline.stateAt(0)).set.particles);
    const Buffer ours = solver.snapshot(timeline.stateAt(steps_)).positions().points;
    const auto scale = float(made_.survey.chart.scale);
    for (const bool isSorted : {true, false}) {
      std::sort(located.begin(), located.end(), [&](const auto& a, const auto& b) {
        return isSorted ? a.at.simplex < b.at.simplex : a.id() < b.id();
      });
      const Buffer from = uploadEach<Vec3<float>>(
          card, count_, [&](std::int64_t n) { return scale * seeds_[located[n].id()]; });
      const Buffer cells =
          uploadEach<std::int32_t>(card, count_, [&](std::int64_t n) { return located[n].at.simplex; });
      const Buffer to = card.allocate<Vec3<float>>(count_);
      row.theirs = work() / bestSeconds(context_, [&] {
                     textbookWalk(plain, from.as<Vec3<float>>(), cells.as<std::int32_t>(),
                                  to.as<Vec3<float>>(), count_, steps_, 1);
                   });
      const auto theirs = listOnHost<Vec3<float>>(card, to);
      for (int n = 0; n < count_; n += 101) {
        checkAgreement("RK4 in tetrahedra",
                       largestMagnitude(ours.as<Vec3<float>>()[located[n].id()] - 1 / scale * theirs[n]),
                       0.05);
      }
      row.peer = isSorted ? "textbook walk, sorted seeds" : "textbook walk, random seeds";
      report(context_, row);
    }
#endif
  }

  Context& context_;
  const CubeLattice lattice_;
  const int count_;
  const int steps_;
  MeshCase<float> made_;
  std::vector<Vec3<float>> seeds_;
  ParticleProblem problem_;
};

void compare(Context& context) {
  for (const CellShape shape : {CellShape::Tetrahedron, CellShape::Hexahedron, CellShape::Polyhedron}) {
    const MeshSwarm swarm(context, shape);
    swarm.compare();
    swarm.reportMemory();
  }
}

const bool added = addJob("meshes", compare) && addGrowth("meshes", [](Context& context, double scale) {
                     return MeshSwarm(context, CellShape::Tetrahedron, scale).trial();
                   });

}  // namespace
}  // namespace kinema::bench
