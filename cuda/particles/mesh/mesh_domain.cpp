#include "particles/mesh/mesh_seeds.h"
#include "particles/mesh/mesh_velocity.h"
#include "particles/mesh/mesh_view.h"
#include "particles/mesh/sweep_launch.h"
#include "particles/stepped_domain.h"

namespace kinema {
namespace {

/// Its cells, for choosing steps and halos, are of the typical size.
template <class Real>
class MeshDomain final : public SteppedDomain<MeshView<Real>> {
public:
  using P = Particle<Real, MeshCell>;

  MeshDomain(Context& context, std::shared_ptr<Mesh<Real>> mesh, MeshProblem problem,
             const ParticleMethod& method)
      : SteppedDomain<MeshView<Real>>(context, method, bool(problem.halo)),
        mesh_(std::move(mesh)),
        problem_(std::move(problem)),
        velocity_(context, *mesh_, problem_) {
    if (!problem_.halo) return;
    const Buffer cellOf = readableOnHost(context.device(), mesh_->cellOf());
    homes_ = problem_.halo->homesOf(cellOf.as<std::int32_t>(), mesh_->view().count);
    homesOnDevice_ = context.device().upload(homes_);
  }

  int haloWidth() const override { return problem_.halo ? problem_.halo->width() : 0; }

  void enter(const InputInterval& interval) override {
    velocity_.enter(interval);
    this->interval_ = interval;
    scales_.speed = velocity_.fastest() / survey().typicalSize;
  }

  const FlowScales& scales() const override { return scales_; }

  Vec3d cellsPerLength() const override {
    const MeshChart& chart = survey().chart;
    const double cells = chart.scale / survey().typicalSize;
    if (chart.isSpherical)
      return {cells / earthRadius, cells / earthRadius,
              chart.depthOfCentre > 0 ? cells / chart.depthOfCentre : 0};
    const int flat = survey().flatAxis;
    return {flat == 0 ? 0 : cells, flat == 1 ? 0 : cells, flat == 2 ? 0 : cells};
  }

  // The velocity is taken to change by half of the fastest across a cell.
  WorldScales worldScales() const override {
    const Vec3d cells = cellsPerLength();
    const auto along = [&](int w) { return cells[w] > 0 ? scales_.speed / cells[w] : 0; };
    return {{along(0), along(1), along(2)}, scales_.speed / 2};
  }

  Vec3d spreads() const override {
    const auto along = [&](int w) {
      return std::sqrt(2 * this->method_.diffusivity * this->method_.anisotropy[w]);
    };
    return {along(0), along(1), along(2)};
  }

  bool hasShortPath() const override {
    return this->method_.integrator != ParticleIntegrator::Rk45 && !mesh_->view().isCurved();
  }
  std::int64_t layerCount() const override { return mesh_->view().count; }

  double cellsBetweenSorts() const override { return 64; }

  std::string interpolation() const override {
    return this->method_.wantsHardware ? "Exact, because the input is a mesh" : "Exact";
  }

  Buffer seedsFillingFluid(const SeedRange& own) override {
    return seedsFillingMesh(this->context_, view().stepper.flow, this->method_.randomSeed, own);
  }

  std::vector<InletFacet> facetsOf(const BoundaryPart& part) override {
    return inletFacetsOf(this->context_, view().stepper.flow, mesh_->faceCount(), part);
  }

  void setSeeds(const Buffer& points, const SeedRange& own) override {
    this->seedPoints_ = points;
    this->seeds_ = own;
    locateFirstRelease();
  }

  void dropLocatedSeeds() override { first_.particles = {}; }

  std::int64_t seedsHeld() const override { return first_.count; }

  void sweep(const StepRange& steps, const Buffer& from, const ParticleSet& to) override {
    constexpr double shortStepWork = 24;
    const MeshView<Real> now = view();
    const MeshStepper<Real>& stepper = now.stepper;
    const bool isPlain = !mesh_->view().isCurved();
    const double stepWork = stepper.tolerance > 0 ? adaptiveStepWork
                            : isPlain             ? shortStepWork
                                                  : 4 * generalStepWork;
    this->inLaunches(steps, from, to, stepWork, [&](const StepRange& some, const P* source, ItemCost cost) {
      const MeshSweep<Real> sweep{stepper,    now.rule,   source,     to.particles.as<P>(),
                                  some.first, some.count, some.whole, Real(some.length)};
      sweepMeshParticles(this->context_, sweep, to.count, cost);
    });
  }

  Buffer sort(const ParticleSet& from, const Buffer& to) override {
    Context& context = this->context_;
    const std::int32_t simplices = mesh_->view().count;
    Buffer keys = context.device().allocate<std::uint64_t>(from.count);
    Buffer order = context.device().allocate<std::int32_t>(from.count);
    forEachItem(context, from.count,
                KeyParticles<P>{from.particles.as<P>(), simplices, keys.as<std::uint64_t>(),
                                order.as<std::int32_t>()});
    radixSort(context, keys, order, from.count, bitsToCount((simplices >> KeyParticles<P>::shift) + 1));
    forEachItem(context, from.count,
                GatherItems<P>{from.particles.as<P>(), order.as<std::int32_t>(), to.as<P>()});
    return order;
  }

private:
  const CellSurvey& survey() const { return mesh_->survey(); }

  void locateFirstRelease() {
    first_.particles = {};
    first_ = locateSeeds(this->context_, view().stepper.flow, survey(), problem_.halo.get(), homes_,
                         this->seedPoints_, this->seeds_);
  }

  // The strain here is along the path, so it is held lower than a grid's, which is the largest in any
  // direction. A step that the user chose is divided only where it would be unstable, or would pass over a
  // solid.
  PartRule<Real> partRule(bool /*slips*/) const override {
    const StepRule rule = ruleOf(this->method_.integrator);
    const bool isUsers = this->method_.timeStep > 0;
    const double widths = (isUsers ? 4 : 1) * rule.cells;
    return {Real(1 / (velocity_.field().mayBeSolid ? std::min(widths, 2.0) : widths)),
            Real(1 / (isUsers ? rule.largestStrain : rule.strain * 2 / 3))};
  }

  MeshView<Real> view() const override {
    MeshView<Real> made{{},           partRule(false),    this->seedPoints_.template as<Vec3<Real>>(),
                        this->seeds_, problem_.speedUnit, survey().typicalSize};
    this->describeMethod(made.stepper, velocity_.fastest());
    MeshFlow<Real>& flow = made.stepper.flow = {velocity_.field(), survey().chart};
    flow.direction = made.stepper.motion.direction;
    flow.homes = homesOnDevice_.as<SimplexHome>();
    flow.windowMiss = this->windowMiss();
    flow.rank = this->context_.ranks().rank();
    return made;
  }

  void create(std::int64_t firstRelease, std::int64_t releases, P* to) override {
    if (this->context_.ranks().any(first_.count > 0 && !first_.particles)) locateFirstRelease();
    forEachItem(this->context_, releases * first_.count,
                RepeatSeeds<P>{first_.particles.as<P>(), first_.count, std::uint32_t(firstRelease),
                               this->seeds_.all, to});
  }

  int sendHome(P& p) const override {
    const SimplexHome home = homes_[p.at.simplex];
    p.at.simplex = home.simplex;
    return home.rank;
  }

  double partsOfStep(double length) const override {
    constexpr double partsPerCell = 16;
    return 1 + partsPerCell * length * scales_.speed;
  }

  const std::shared_ptr<Mesh<Real>> mesh_;
  const MeshProblem problem_;
  MeshVelocity<Real> velocity_;
  FlowScales scales_;
  std::vector<SimplexHome> homes_;
  Buffer homesOnDevice_;
  ParticleSet first_;  ///< the first release, as far as this rank holds it
};

}  // namespace

template <class Real>
std::unique_ptr<ParticleDomain> makeMeshDomain(Context& context, std::shared_ptr<Mesh<Real>> mesh,
                                               MeshProblem problem, const ParticleMethod& method) {
  return std::make_unique<MeshDomain<Real>>(context, std::move(mesh), std::move(problem), method);
}

double meshFlowBytes(const MeshSize& size, bool isSteady, bool onCells, bool usesDouble, bool isDistributed) {
  const double value = usesDouble ? sizeof(double) : sizeof(float);
  const double nodes = size.points + size.centres;
  // A time step's arrays as they come, its freedoms and its shares of solid.
  const double loading = 5 * value * (onCells ? size.cells : size.points) + 2 * value * nodes;
  // A cell's index and its weight at each of its vertices, which are sorted first.
  const double weights = onCells ? std::min(size.entries, 4 * size.simplices) * (value + 28) : 0;
  return 4 * value * nodes * (isSteady ? 1 : 2) + loading + weights +
         (isDistributed ? size.simplices * sizeof(SimplexHome) : 0);
}

template std::unique_ptr<ParticleDomain> makeMeshDomain(Context&, std::shared_ptr<Mesh<float>>, MeshProblem,
                                                        const ParticleMethod&);
template std::unique_ptr<ParticleDomain> makeMeshDomain(Context&, std::shared_ptr<Mesh<double>>, MeshProblem,
                                                        const ParticleMethod&);

}  // namespace kinema
