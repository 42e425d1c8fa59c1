#include "advection/mesh/sample_paths.h"

#include "core/algorithms/ordered_bits.h"
#include "core/atomics.h"
#include "core/error.h"
#include "core/transfers.h"
#include "linear/vectors.h"
#include "particles/mesh/sweep_launch.h"
#include "particles/particle_steps.h"
#include "volumes/mesh_medium.h"

namespace kinema {
namespace {

/// Grows with `along`, and is never 0. Of two that are as far along, the lower `corner` bids more.
std::uint64_t bidOf(float along, std::uint32_t corner) {
  return std::uint64_t(orderedBits(along + 0.F)) << 32U | ~corner;  // the sum is never -0
}

}  // namespace

template <class Real>
SamplePaths<Real>::SamplePaths(Context& context, const ControlVolumes& volumes, const MeshTracing& tracing)
    : context_(context),
      volumes_(volumes),
      flow_(std::get<std::function<MeshTracing::Flow<Real>()>>(tracing.open)()),
      problem_(flow_.problem),
      vertices_(listOnHost<std::int32_t>(context.device(), mesh().pointOfVertex())) {
  for (std::int32_t& vertex : vertices_) vertex = volumes.cells().vertexOf(vertex);
  problem_.load = [this](int step) { return stepWithSolids(step); };
  if (problem_.halo) {
    const Buffer cellOf = readableOnHost(context.device(), mesh().cellOf());
    homes_ = context.device().upload(problem_.halo->homesOf(cellOf.as<std::int32_t>(), mesh().view().count));
  }
  findStarts();
}

// Of the simplices at a sample, the one furthest along a fixed direction is taken, as it is on any rank.
template <class Real>
void SamplePaths<Real>::findStarts() {
  using P = Particle<Real, MeshCell>;
  constexpr Vec3<Real> heading{Real(0.8513), Real(0.4359), Real(0.2921)};
  Device& device = context_.device();
  const Buffer places = device.allocate<Vec4<Real>>(mesh().nodeCount());
  forEachItem(context_, 4 * mesh().nodeCount(),
              CopyItems<Real>{reinterpret_cast<const Real*>(mesh().view().nodes), places.as<Real>()});
  const Buffer nodes = readableOnHost(device, places);
  const Buffer simplices = readableOnHost(device, mesh().simplices());
  const Buffer cellOf = readableOnHost(device, mesh().cellOf());
  SimplexMesh<Real> onHost = mesh().view();
  onHost.nodes = nodes.as<Vec4<Real>>();
  const int dimension = onHost.dimension;
  const auto vertexCount = std::int32_t(vertices_.size());

  const auto shapeOf = [&](std::int64_t s) { return onHost.shapeOf(simplices.as<SimplexLinks>()[s]); };
  const auto middleOf = [&](const Simplex<Real>& shape) {
    return Real(1) / Real(dimension + 1) * (shape.edges[0] + shape.edges[1] + shape.edges[2]);
  };
  // A cell that is one simplex has no node at its centre.
  const auto offsetOf = [&](std::int64_t s, const Simplex<Real>& shape, int corner) {
    const bool isWhole = volumes_.onCells() && simplices.as<SimplexLinks>()[s].nodes[dimension] < vertexCount;
    return isWhole ? middleOf(shape) : shape.corner(corner);
  };

  const ZeroedArray<std::uint64_t> bids(volumes_.count());
  Context hostContext = hostContextOf(context_);
  host::forEachItem(hostContext, onHost.count, [&](std::int64_t s) {
    const SimplexLinks links = simplices.as<SimplexLinks>()[s];
    if (!links.hasVolume()) return;
    const Simplex<Real> shape = shapeOf(s);
    const auto offer = [&](std::int32_t item, int corner) {
      const std::int32_t sample = item >= 0 ? volumes_.sampleOf(item) : -1;
      if (sample < 0 || sample >= volumes_.ownCount()) return;
      const auto along = float(dot(middleOf(shape) - offsetOf(s, shape, corner), heading));
      atomicMaximum(&bids[sample], bidOf(along, std::uint32_t(4 * s + corner)));
    };
    if (volumes_.onCells()) return offer(cellOf.as<std::int32_t>()[s], dimension);
    for (int n = 0; n <= dimension; ++n) {
      if (links.nodes[n] < vertexCount) offer(vertices_[links.nodes[n]], n);
    }
  });
  starts_ = uploadEach<P>(device, volumes_.count(), [&](std::int64_t sample) {
    if (bids[sample] == 0) return P{{}, std::uint32_t(ParticleStatus::SeededOutside), {}, 0};
    const std::uint32_t corner = ~std::uint32_t(bids[sample]);
    const auto s = std::int32_t(corner / 4);
    return P{{s, {}, -1}, 0, offsetOf(s, shapeOf(s), int(corner % 4)), 0};
  });
}

template <class Real>
void SamplePaths<Real>::setSolids(const FlowNetwork<Real>& network) {
  velocity_.reset();
  solids_ = {};
  if (network.fluid() == nullptr) return;
  const JoinedCells& cells = volumes_.cells();
  const auto isSolid = [&](std::int64_t item) {
    return item >= 0 && volumes_.sampleOf(item) >= 0 && !network.isFluid(volumes_.sampleOf(item));
  };
  if (volumes_.onCells()) {
    solids_ = uploadEach<std::uint8_t>(context_.device(), cells.cellCount(), isSolid);
  } else {
    solids_ = uploadEach<Real>(context_.device(), cells.source().cells.pointCount,
                               [&](std::int64_t point) { return Real(isSolid(cells.vertexOf(point))); });
  }
}

template <class Real>
MeshStep SamplePaths<Real>::stepWithSolids(int step) const {
  MeshStep given = flow_.problem.load(step);
  given.solidCells = volumes_.onCells() ? solids_ : Buffer();
  given.solidPoints = volumes_.onCells() ? Buffer() : solids_;
  if (given.solidPoints && !given.onCells) {
    given.velocities = context_.device().duplicate(given.velocities);
    forEachItem(context_, volumes_.cells().source().cells.pointCount,
                StillSolidVertices<Real>{solids_.as<Real>(), given.velocities.as<Vec4<Real>>()});
  }
  return given;
}

template <class Real>
void SamplePaths<Real>::enter(const InputInterval& interval) {
  if (!velocity_) velocity_.emplace(context_, *flow_.mesh, problem_);
  velocity_->enter(interval);
}

template <class Real>
Buffer SamplePaths<Real>::endsAfter(double time, double weight, bool mayLeave) const {
  using P = Particle<Real, MeshCell>;
  const Buffer miss = zeroedVector<std::uint32_t>(context_, 1);
  Buffer ends = context_.device().template allocate<P>(volumes_.count());
  const StepRule rule = ruleOf(ParticleIntegrator::Rk4);
  MeshSweep<Real> sweep{{},
                        {Real(1 / rule.cells), Real(1 / rule.strain)},
                        starts_.as<P>(),
                        ends.as<P>(),
                        0,
                        1,
                        std::abs(time),
                        Real(std::abs(time))};
  MeshStepper<Real>& stepper = sweep.stepper;
  stepper.motion = {tableauOf<Real>(ParticleIntegrator::Rk4), Real(time < 0 ? -1 : 1)};
  stepper.clock = {0, weight, 0};
  stepper.releases = {1, 0};
  stepper.stillSpeed = Real(velocityRoundOff * velocity_->fastest());
  stepper.flow = {velocity_->field(), mesh().survey().chart};
  stepper.flow.direction = stepper.motion.direction;
  Buffer walls;
  if (!mayLeave) {
    std::vector<FaceRole> roles = listOnHost<FaceRole>(context_.device(), velocity_->roles());
    std::replace(roles.begin(), roles.end(), FaceRole::Opening, FaceRole::Wall);
    walls = context_.device().upload(roles);
    stepper.flow.roles = walls.as<FaceRole>();
  }
  stepper.flow.homes = homes_.as<SimplexHome>();
  stepper.flow.windowMiss = miss.as<std::uint32_t>();
  stepper.flow.rank = context_.ranks().rank();
  sweepMeshParticles(context_, sweep, volumes_.count(), {mesh().view().isCurved() ? 1024.0 : 256.0});
  if (problem_.halo && context_.ranks().any(readCount(context_, miss.as<std::uint32_t>()) != 0))
    throw HaloTooNarrow{2 * problem_.halo->width()};
  return ends;
}

template class SamplePaths<float>;
template class SamplePaths<double>;

}  // namespace kinema
