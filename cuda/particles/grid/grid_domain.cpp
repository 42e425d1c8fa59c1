#include "particles/grid/grid_domain.h"

#include "grid/windows/halo.h"
#include "particles/grid/fluid_seeds.h"
#include "particles/grid/particle_sort.h"
#include "particles/grid/particle_sweep.h"
#include "particles/grid/texel_passes.h"

namespace kinema {
namespace {

/// A side that the user has named is no pole.
std::array<std::array<bool, 2>, 3> possiblePoles(const GridProblem& problem, const ParticleMethod& method) {
  std::array<std::array<bool, 2>, 3> faces{};
  for (int a = 0; a < 3; ++a) {
    for (int side = 0; side < 2; ++side)
      faces[a][side] =
          method.crossesPoles && problem.choices[problem.patchOfFace[a][side]] == FaceChoice::ByFlow;
  }
  return faces;
}

}  // namespace

template <class Real>
GridParticleDomain<Real>::GridParticleDomain(Context& context, GridProblem problem,
                                             const ParticleMethod& method)
    : SteppedDomain<GridView<Real>>(context, method, bool(problem.grid.halo)),
      problem_(std::move(problem)),
      flow_(context, problem_.grid, problem_.medium,
            method.wantsHardware && method.integrator != ParticleIntegrator::Rk45,
            possiblePoles(problem_, method)) {}

template <class Real>
int GridParticleDomain<Real>::haloWidth() const {
  return problem_.grid.halo ? problem_.grid.halo->partition().haloWidth() : 0;
}

template <class Real>
void GridParticleDomain<Real>::enter(const InputInterval& interval) {
  flow_.enter(interval);
  this->interval_ = interval;
}

template <class Real>
Vec3d GridParticleDomain<Real>::spreads() const {
  Vec3d spread{};
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = problem_.grid.axes[a];
    if (axis.stored() == 1) continue;
    const double factor = axis.worldAxis < 3 ? this->method_.anisotropy[axis.worldAxis] : 1;
    spread[a] = std::sqrt(2 * this->method_.diffusivity * factor) / axis.unitLength;
  }
  return spread;
}

template <class Real>
Vec3d GridParticleDomain<Real>::cellsPerLength() const {
  const GridView<Real> now = view();
  const auto along = [&](const Vec3d& unit) { return double(largestMagnitude(now.unstretchedOf(unit))); };
  return {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
}

template <class Real>
WorldScales GridParticleDomain<Real>::worldScales() const {
  TexelScales found{};
  for (const Texel<Real>* texels : flow_.view().texels) {
    if (texels != nullptr)
      found.merge(reduceItems(context(), problem_.grid.count(), FindTexelScales<Real>{flow_.view(), texels}));
  }
  WorldScales scales{{}, found.shear};
  for (int a = 0; a < 3; ++a) {
    for (int w = 0; w < 3; ++w)
      scales.fastest[w] += found.fastest[a] * std::abs(problem_.placement.trueLength[a][w]);
  }
  return scales;
}

// The run's step already suits the flow.
template <class Real>
PartRule<Real> GridParticleDomain<Real>::partRule(bool slips) const {
  if (!slips) return {};
  const double cells = (this->method_.timeStep > 0 ? 4 : 1.1) * ruleOf(this->method_.integrator).cells;
  return {Real(1 / (flow_.links() ? std::min(cells, 0.96) : cells)), 0};
}

template <class Real>
bool GridParticleDomain<Real>::hasShortPath() const {
  return this->method_.integrator != ParticleIntegrator::Rk45 && !problem_.grid.isUneven();
}

template <class Real>
double GridParticleDomain<Real>::cellsBetweenSorts() const {
  constexpr std::int64_t smallestSorted = 1 << 15;
  return problem_.grid.wholeBox().count() / context().ranks().size() >= smallestSorted ? 48
                                                                                       : infinity<double>;
}

template <class Real>
std::string GridParticleDomain<Real>::interpolation() const {
  if (!this->method_.wantsHardware) return "Exact";
  const char* obstacle = this->method_.integrator == ParticleIntegrator::Rk45
                             ? "RK45 would take the hardware's rounding for error"
                             : flow_.obstacleToHardware();
  return obstacle == nullptr ? "Hardware" : std::string("Exact, because ") + obstacle;
}

template <class Real>
GridView<Real> GridParticleDomain<Real>::view() const {
  GridView<Real> made{};
  made.seeds = {problem_.placement, this->seedPoints_.template as<Vec3<Real>>(),
                problem_.seedLattice.value_or(SeedLattice{}), this->seeds_};
  this->describeMethod(made.stepper, scales().speed);
  ParticleGrid<Real>& grid = made.stepper.flow = flow_.view();
  grid.windowMiss = this->windowMiss();
  IndexBox owned;
  if (const auto& halo = problem_.grid.halo; halo && context().ranks().rank() < halo->partition().parts())
    owned = halo->partition().owned(context().ranks().rank());
  for (int a = 0; a < 3; ++a) {
    made.spacings[a] = problem_.placement.trueLength[a].template as<Real>();
    grid.axes[a].firstOwned = owned.begin[a];
    grid.axes[a].endOwned = owned.end[a];
    for (int side = 0; side < 2; ++side) {
      made.patchOfFace[a][side] = std::int16_t(problem_.patchOfFace[a][side]);
      grid.axes[a].choices[side] = problem_.choices[problem_.patchOfFace[a][side]];
    }
  }
  return made;
}

template <class Real>
Buffer GridParticleDomain<Real>::seedsFillingFluid(const SeedRange& own) {
  if (problem_.seedLattice) return {};
  return kinema::seedsFillingFluid<Real>(context(), problem_, this->method_.randomSeed, own, flow_.links());
}

template <class Real>
std::vector<InletFacet> GridParticleDomain<Real>::facetsOf(const BoundaryPart& part) {
  const Placement& placement = problem_.placement;
  const auto& axes = flow_.view().axes;
  const auto edge = [&](int a) { return axes[a].length * placement.basis[a]; };
  const auto width = [&](int a) {
    return axes[a].length > 0 ? axes[a].length * lengthOf(placement.trueLength[a]) : 1;
  };
  std::vector<InletFacet> facets;
  for (int a = 0; a < 3; ++a) {
    for (int side = 0; side < 2 && axes[a].length > 0; ++side) {
      const int patch = problem_.patchOfFace[a][side];
      const bool isOpen = !axes[a].periodic && problem_.choices[patch] != FaceChoice::Wall;
      if (part.patch < 0 ? !isOpen : part.patch != patch) continue;
      const Vec3d first = placement.origin + double(side) * edge(a);
      const Vec3d along = edge((a + 1) % 3);
      const Vec3d across = edge((a + 2) % 3);
      const Vec3d inward = (side == 0 ? 1.0 : -1.0) * unitVector(placement.dual[a]);
      const double area = width((a + 1) % 3) * width((a + 2) % 3);
      // On a flat grid the two triangles lie on one line, and together cover it evenly.
      for (const Vec3d& corner : {along, across})
        facets.push_back({{first, first + corner, first + along + across}, inward, area, false});
    }
  }
  return facets;
}

template <class Real>
void GridParticleDomain<Real>::setSeeds(const Buffer& points, const SeedRange& own) {
  this->seedPoints_ = points;
  this->seeds_ = own;
}

template <class Real>
void GridParticleDomain<Real>::create(std::int64_t firstRelease, std::int64_t releases, Particle<Real>* to) {
  const GridView<Real> now = view();
  forEachItem(
      context(), releases * seedsHeld(),
      CreateParticles<Real>{now.stepper.flow, now.seeds, std::uint32_t(firstRelease * seedsHeld()), to},
      {generalStepWork});
}

template <class Real>
int GridParticleDomain<Real>::sendHome(Particle<Real>& p) const {
  return problem_.grid.halo->partition().ownerOf({p.at.x, p.at.y, p.at.z});
}

// Among solids a step is divided into parts of under a cell.
template <class Real>
double GridParticleDomain<Real>::partsOfStep(double length) const {
  constexpr double partsPerCell = 4;
  return 1 + (flow_.links() ? partsPerCell * length * scales().speed : 0);
}

template <class Real>
void GridParticleDomain<Real>::sweep(const StepRange& steps, const Buffer& from, const ParticleSet& to) {
  constexpr double shortStepWork = 8;
  ParticleSweep<Real> sweep{};
  sweep.stepper = view().stepper;
  const FlowClock<Real>& clock = sweep.stepper.clock;
  const bool isAdaptive = sweep.stepper.tolerance > 0;
  sweep.to = to.particles.as<Particle<Real>>();
  sweep.textures[0] = flow_.texture(0);
  sweep.textures[1] = flow_.texture(1);
  sweep.hasShortPath = hasShortPath();
  sweep.wholeStep = steps.whole;
  sweep.length = Real(steps.length);
  sweep.firstWeight = Real(clock.weightAtBegin);
  sweep.weightPerStep = Real(clock.weightRate * steps.whole);
  sweep.weightPerLength = Real(clock.weightRate * steps.length);
  const bool isPlain = sweep.hasShortPath && !flow_.links();
  const double stepWork = isAdaptive ? adaptiveStepWork : isPlain ? shortStepWork : generalStepWork;
  this->inLaunches(steps, from, to, stepWork,
                   [&](const StepRange& some, const Particle<Real>* source, ItemCost cost) {
                     sweep.from = source;
                     sweep.firstStep = some.first;
                     sweep.stepCount = some.count;
                     sweepParticles(context(), sweep, problem_.grid.isFlat(), to.count, cost);
                   });
}

template <class Real>
Buffer GridParticleDomain<Real>::sort(const ParticleSet& from, const Buffer& to) {
  Buffer order =
      from.carried.empty() ? Buffer() : context().device().template allocate<std::int32_t>(from.count);
  sortParticles(context(), view().stepper.flow, from.particles.as<Particle<Real>>(), from.count,
                to.as<Particle<Real>>(), order.as<std::int32_t>());
  return order;
}

template <class Real>
std::unique_ptr<ParticleDomain> makeGridDomain(Context& context, GridProblem problem,
                                               const ParticleMethod& method) {
  return std::make_unique<GridParticleDomain<Real>>(context, std::move(problem), method);
}

double gridFlowBytes(const Grid& grid, bool isSteady, bool usesDouble, bool usesHardware) {
  const double value = usesDouble ? sizeof(double) : sizeof(float);
  // Each time step has its planes, their packed copy and perhaps a texture.
  const double timeStep = ((grid.isFlat() ? 2 : 3) + 4) * value + (usesHardware ? 20 : 0);
  const double unstretched = grid.startsWithLongitude ? value : 0;
  constexpr double tableBytes = 9 * sizeof(double);
  return double(grid.count()) * (timeStep * (isSteady ? 1 : 2) + unstretched + solidBytes) +
         tableBytes * (double(grid.axes[0].size) + grid.axes[1].size + grid.axes[2].size);
}

template class GridParticleDomain<float>;
template class GridParticleDomain<double>;
template std::unique_ptr<ParticleDomain> makeGridDomain<float>(Context&, GridProblem, const ParticleMethod&);
template std::unique_ptr<ParticleDomain> makeGridDomain<double>(Context&, GridProblem, const ParticleMethod&);

}  // namespace kinema
