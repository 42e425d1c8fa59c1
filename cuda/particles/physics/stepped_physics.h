// ParticlePhysics, written once over a view of the domain.
#pragma once

#include "core/with_constant.h"
#include "particles/physics/particle_physics.h"
#include "particles/physics/physics_passes.h"
#include "particles/physics/sweep_launch.h"
#include "particles/stepped_domain.h"
#include "time/simulation.h"

namespace kinema {

/// Something that is loaded for each of the input's time steps, of which two are held.
template <class Loaded>
class IntervalEnds {
public:
  const Loaded& operator[](int end) const { return ends_[end]; }

  template <class Load>
  void enter(const InputInterval& interval, const Load& load) {
    const std::array wanted{interval.first, interval.second};
    if (steps_[1] == wanted[0] || steps_[0] == wanted[1]) {
      std::swap(steps_[0], steps_[1]);
      std::swap(ends_[0], ends_[1]);
    }
    for (const int end : {0, 1}) {
      if (steps_[end] == wanted[end]) continue;
      steps_[end] = -1;
      ends_[end] = {};
      ends_[end] = steps_[1 - end] == wanted[end] ? ends_[1 - end] : load(wanted[end]);
      steps_[end] = wanted[end];
    }
  }

private:
  std::array<int, 2> steps_{-1, -1};
  std::array<Loaded, 2> ends_{};
};

template <class View>
class SteppedPhysics final : public ParticlePhysics {
public:
  using Real = typename View::Real;
  using P = typename View::P;
  using Vector = Vec3<Real>;
  static constexpr bool isGrid = std::is_same_v<View, GridView<Real>>;

  SteppedPhysics(Context& context, SteppedDomain<View>& domain, const ParticleProblem& problem)
      : context_(context), domain_(domain), method_(problem.method), physics_(problem.physics) {
    const View geometry = domain.view();
    fixed_.walls = physics_.walls;
    fixed_.restitution = Real(physics_.restitution);
    fixed_.slips = physics_.slips();
    fixed_.isDeepGlobe = !isGrid && physics_.isInDegrees && domain.cellsPerLength().z > 0;
    fixed_.drift = geometry.unstretchedOf(physics_.drift);
    // On the globe an eastward drift crosses more of a grid's cells near a pole, and any drift turns on a
    // mesh.
    const double turning = isGrid ? std::abs(physics_.drift.x) : largestMagnitude(physics_.drift);
    fixed_.carriedVaries = physics_.wind || !physics_.drifts.empty() || (physics_.isInDegrees && turning > 0);
    fixed_.drifts = table<Vector>(physics_.drifts, [&](const Vec3d& v) { return geometry.unstretchedOf(v); });
    for (int w = 0; w < 3; ++w) {
      fastestDrift_[w] = std::abs(physics_.drift[w]);
      for (const Vec3d& drift : physics_.drifts)
        fastestDrift_[w] = std::max(fastestDrift_[w], std::abs(drift[w]));
    }
    fixed_.releaseTimes = table<double>(physics_.releaseTimes, [](double time) { return time; });
    fixed_.maximumAge = physics_.maximumAge;
    fixed_.dispersion = {domain.spreads().template as<Real>(), method_.randomSeed, {}, {}};
    fixed_.integrandCount = physics_.integrands.components;
    fixed_.isInDegrees = physics_.isInDegrees;
    tallies_ = context.device().upload(std::vector<SweepTallies>(1));
    fixed_.tallies = tallies_.as<SweepTallies>();
    if (!physics_.facets.empty()) finder_.emplace(context, physics_.facets, physics_.crossingBytes);
    if (!physics_.inertia) return;
    const InertiaProblem& inertia = *physics_.inertia;
    for (std::size_t seed = 0; seed < inertia.tableLength(); ++seed) {
      const double size = inertia.diameter.of(seed);
      if (inertia.density.of(seed) < 10 * inertia.fluidDensity)
        lightRelaxation_ = std::max(lightRelaxation_, inertia.fluidDensity * size * size / inertia.perMass);
    }
    const auto perSeed = [&](const SeedValues& values) {
      return SeedTable<Real>{table<Real>(values.each, [](double value) { return Real(value); }),
                             Real(values.common)};
    };
    fixed_.inertia = {
        true,
        perSeed(inertia.diameter),
        perSeed(inertia.density),
        Real(inertia.fluidDensity),
        Real(inertia.perMass),
        Real(inertia.reynolds),
        Real(inertia.radiusPerDiameter),
        geometry.unstretchedOf(inertia.gravity),
        table<Vector>(inertia.velocities, [&](const Vec3d& v) { return geometry.unstretchedOf(v); })};
  }

  void enter(double elapsed) override {
    if (physics_.layers.components > 0) enterLayers(physics_.layers.clock.intervalAfter(elapsed));
    if (physics_.integrands.components > 0) enterIntegrands(physics_.integrands.clock.intervalAfter(elapsed));
    if (physics_.wind) enterWind(*physics_.wind, elapsed);
    if constexpr (!isGrid) {
      if (method_.diffusivity > 0)
        walls_.update(context_, domain_.view().stepper.flow, domain_.view().cellWidth);
      fixed_.wallMap = walls_.view();
    }
  }

  FlowScales scales() const override {
    FlowScales scales = domain_.scales();
    const Vec3d cells = domain_.cellsPerLength();
    double added = 0;
    for (int w = 0; w < 3; ++w)
      added = std::max(added, cells[w] * (fastestDrift_[w] + windScales_.fastest[w]));
    scales.speed += added;
    if (!physics_.wind) return scales;
    // A step must also suit the wind's cells, if they are the finer.
    const Vec3d windCells = physics_.wind->domain->cellsPerLength();
    double finer = 1;
    for (int w = 0; w < 3; ++w) finer = std::max(finer, cells[w] > 0 ? windCells[w] / cells[w] : 0);
    scales.shear += windScales_.shear;
    if (windScales_.shear > 0) scales.speed *= finer;
    return scales;
  }

  double walkSpread() const override {
    const Vec3d cells = domain_.cellsPerLength();
    double spread = 0;
    for (int w = 0; w < 3; ++w)
      spread = std::max(spread, cells[w] * std::sqrt(2 * method_.diffusivity * method_.anisotropy[w]));
    return spread *
           (physics_.layers.components > 0 ? std::sqrt(std::max(layers_[0].largest, layers_[1].largest)) : 1);
  }

  // A particle on a flat grid is at its seed's height, on whichever rank it is.
  void setSeeds(const Buffer& points, const SeedRange& own) override {
    seedCount_ = own.all;
    if (!View::pointsNeedSeeds || !domain_.isDistributed() || !(physics_.wind || finder_)) return;
    allSeeds_ =
        context_.device().upload(joinLists(context_.ranks(), listOnHost<Vector>(context_.device(), points)));
  }

  void forgetSweeps() override {
    constexpr int words = sizeof(SweepTallies) / sizeof(std::uint32_t);
    if (hasTallies()) forEachItem(context_, words, FillItems<std::uint32_t>{tallies_.as<std::uint32_t>(), 0});
  }

  void sweep(const StepRange& steps, const ParticleSet& from, const ParticleSet& to,
             std::int64_t firstRelease) override {
    constexpr double shortStepWork = 32;
    PhysicsSweep<View> sweep{};
    sweep.physics = view();
    sweep.to = to.particles.as<P>();
    sweep.velocitiesTo = velocitiesOf(to);
    sweep.integralsTo = integralsOf(to);
    sweep.firstId = std::uint32_t(firstRelease * seedCount_);
    const bool isShort = domain_.hasShortPath() && !fixed_.carriedVaries && !physics_.isWatched();
    sweep.cutsSteps = physics_.hasLifetimes() || firstRelease > 0;
    sweep.textures[0] = domain_.texture(0);
    sweep.textures[1] = domain_.texture(1);
    sweep.begin = steps.begin;
    sweep.wholeStep = steps.whole;
    sweep.length = Real(steps.length);
    const double stepWork = sweep.physics.view.stepper.tolerance > 0 ? adaptiveStepWork
                            : isShort && method_.diffusivity == 0    ? shortStepWork
                                                                     : 4 * generalStepWork;
    domain_.inLaunches(steps, from.particles, to, stepWork,
                       [&](const StepRange& some, const P* source, ItemCost cost) {
                         const ParticleSet& held = source == sweep.to ? to : from;
                         sweep.from = source;
                         sweep.velocitiesFrom = velocitiesOf(held);
                         sweep.integralsFrom = integralsOf(held);
                         sweep.firstStep = some.first;
                         sweep.stepCount = some.count;
                         sweep.stepsBefore = some.before;
                         if (!isShort)
                           return sweepGenerally(context_, GeneralSteps<View>{sweep}, to.count, cost);
                         if (physics_.inertia) return launch<true>(sweep, to.count, cost);
                         launch<false>(sweep, to.count, cost);
                       });
  }

  bool record(PhysicsRecord& record) override {
    // The flow of a mesh has no measure of shear, so it is taken to change over ten cells.
    const FlowScales& flow = domain_.scales();
    const double strainRate = isGrid ? flow.shear : flow.speed / 10;
    record.lacksAddedMass = record.lacksAddedMass || lightRelaxation_ * strainRate > 0.1;
    if (!hasTallies()) return true;
    const SweepTallies found = listOnHost<SweepTallies>(context_.device(), tallies_).front();
    record.swallowed += found.swallowed;
    record.leaked += found.leaked;
    record.hasMissedWind = record.hasMissedWind || found.hasMissedWind != 0;
    return !finder_ || !context_.ranks().any(!finder_->collect(found.crossings, record.crossings));
  }

  ParticleMotion motionOf(const ParticleSet& set, const SeedOwners& owners, double elapsed,
                          double step) override {
    return domain_.exportMotion(set, owners, [&](auto... arrays) {
      forEachItem(context_, set.count,
                  ExportPhysics<View>{view(), set.particles.as<P>(), velocitiesOf(set), elapsed,
                                      2 * stepSlack * step, !domain_.isDistributed(), arrays...},
                  {generalStepWork});
    });
  }

  Buffer integralsOf(const ParticleSet& set, const SeedOwners& owners, int first, int components) override {
    const Buffer tuples = context_.device().template allocate<Real>(set.count * components);
    forEachItem(
        context_, set.count,
        ExportIntegrals<P, Real>{set.particles.as<P>(), integralsOf(set), physics_.integrands.components,
                                 first, components, !domain_.isDistributed(), tuples.as<Real>()});
    return domain_.toOwners(set, owners, {{tuples, components * sizeof(Real)}}).front();
  }

private:
  struct LoadedLayers {
    Buffer factors;
    double largest = 0;
  };

  template <bool Inertial>
  void launch(const PhysicsSweep<View>& sweep, std::int64_t count, ItemCost cost) {
    const FlowClock<Real>& clock = sweep.physics.view.stepper.clock;
    const auto stepsOn = [&](auto path) {
      return ShortSteps<View, typename decltype(path)::Type, Inertial>{
          sweep,
          clock.weightAt(sweep.begin),
          Real(clock.weightRate * sweep.wholeStep),
          Real(clock.weightRate),
          nullptr,
          nullptr};
    };
    withCuda(
        context_.device(),
        [&] {
          withShortPath<!Inertial>(sweep,
                                   [&](auto path) { sweepInRounds(context_, stepsOn(path), count, cost); });
        },
        [&] {
          withShortPath<false>(sweep, [&](auto path) { sweepInTurn(context_, stepsOn(path), count, cost); });
        });
  }

  /// Null if there are no values.
  template <class Entry, class Value, class Convert>
  const Entry* table(const std::vector<Value>& values, const Convert& convert) {
    if (values.empty()) return nullptr;
    tables_.push_back(uploadEach<Entry>(context_.device(), std::int64_t(values.size()),
                                        [&](std::int64_t n) { return convert(values[n]); }));
    return tables_.back().template as<Entry>();
  }

  bool hasTallies() const { return method_.diffusivity > 0 || physics_.slips() || finder_; }
  Vector* velocitiesOf(const ParticleSet& set) const {
    return physics_.inertia ? set.carried.front().tuples.as<Vector>() : nullptr;
  }
  double* integralsOf(const ParticleSet& set) const {
    return physics_.integrands.components > 0 ? set.carried.back().tuples.as<double>() : nullptr;
  }

  PhysicsView<View> view() const {
    PhysicsView<View> made = fixed_;
    made.view = domain_.view();
    if constexpr (View::pointsNeedSeeds) {
      if (allSeeds_) made.view.useSeeds(allSeeds_.as<Vector>(), {0, seedCount_, seedCount_});
    }
    made.rule = domain_.partRule(physics_.slips());
    if (finder_) made.surfaces = finder_->view();
    made.surfaces.count = &made.tallies->crossings;
    return made;
  }

  /// A time step's factors depend on the interval's solids, so only its array serves the next interval.
  void enterLayers(const InputInterval& interval) {
    fixed_.dispersion.clock = FlowClock<Real>::over(interval);
    const std::array steps{interval.first, interval.second};
    if (steps == layerSteps_) return;
    layerSteps_ = {-1, -1};
    layers_ = {};
    diffusivities_.enter(interval, physics_.layers.load);
    for (const int end : {0, 1}) {
      layers_[end] = end == 1 && steps[0] == steps[1] ? layers_[0] : layersOf(diffusivities_[end].front());
      fixed_.dispersion.factors[end] = layers_[end].factors.template as<Real>();
    }
    layerSteps_ = steps;
  }

  LoadedLayers layersOf(const SampledArray& array) {
    const Buffer factors = context_.device().template allocate<Real>(domain_.layerCount());
    Buffer isOnBoundary;
    if constexpr (!isGrid) {
      const auto nodes = std::int64_t(array.planes.front().bytes() / sizeof(Real));
      if (!array.onCells) isOnBoundary = findBoundaryNodes(context_, domain_.view().stepper.flow, nodes);
    }
    const LayerRange range =
        reduceItems(context_, domain_.layerCount(),
                    FindLayers<View>{domain_.view(), array.planes.front().as<Real>(), array.onCells,
                                     isOnBoundary.as<std::uint32_t>(), factors.as<Real>()});
    if (range.isFaulty) {
      throw Error("DiffusivityArray '", physics_.diffusivityName,
                  "' is negative, not finite or a fill value somewhere in the fluid. Correct it, or mask "
                  "those samples.");
    }
    return {factors, context_.ranks().largest(range.largest)};
  }

  void enterIntegrands(const InputInterval& interval) {
    fixed_.integrandClock = FlowClock<Real>::over(interval);
    arrays_.enter(interval, physics_.integrands.load);
    std::vector<Integrand<Real>> list;
    for (std::size_t n = 0; n < arrays_[0].size(); ++n) {
      const SampledArray& first = arrays_[0][n];
      const SampledArray& second = arrays_[1][n];
      for (std::size_t c = 0; c < first.planes.size(); ++c)
        list.push_back(
            {{first.planes[c].as<Real>(), second.planes[c].as<Real>()}, {first.onCells, second.onCells}});
    }
    integrands_ = context_.device().upload(list);
    fixed_.integrands = integrands_.as<Integrand<Real>>();
  }

  void enterWind(const WindProblem& problem, double elapsed) {
    ParticleDomain& domain = *problem.domain;
    try {
      domain.enter(problem.clock.intervalAfter(elapsed));
    } catch (const Error& error) {
      throw Error("", problem.reword(error.what()));
    }
    const WorldScales own = domain.worldScales();
    windScales_ = {problem.share * own.fastest, problem.share * own.shear};
    Wind<Real> wind{};
    const auto* grid = dynamic_cast<const SteppedDomain<GridView<Real>>*>(&domain);
    wind.isOnGrid = grid != nullptr;
    if (wind.isOnGrid) {
      wind.grid = grid->view();
    } else {
      wind.mesh = dynamic_cast<const SteppedDomain<MeshView<Real>>&>(domain).view();
    }
    wind.share = problem.share;
    wind.middleLongitude = problem.middleLongitude.value_or(notANumber<double>);
    wind_ = context_.device().uploadBytes(&wind, sizeof wind);
    fixed_.wind = wind_.as<Wind<Real>>();
  }

  Context& context_;
  SteppedDomain<View>& domain_;
  const ParticleMethod& method_;
  const PhysicsProblem& physics_;
  PhysicsView<View> fixed_{};  ///< all but what `view` adds
  /// The longest relaxation time of the fluid that a light sphere displaces.
  double lightRelaxation_ = 0;
  Vec3d fastestDrift_{};
  std::uint32_t seedCount_ = 0;
  Buffer allSeeds_;
  std::vector<Buffer> tables_;
  Buffer tallies_;
  MappedWalls<Real> walls_;
  std::optional<CrossingFinder> finder_;
  IntervalEnds<std::vector<SampledArray>> diffusivities_;
  std::array<int, 2> layerSteps_{-1, -1};
  std::array<LoadedLayers, 2> layers_{};
  IntervalEnds<std::vector<SampledArray>> arrays_;
  Buffer integrands_;
  Buffer wind_;
  WorldScales windScales_{};  ///< of its share
};

template <class View>
std::unique_ptr<ParticlePhysics> makePhysicsOn(Context& context, SteppedDomain<View>& domain,
                                               const ParticleProblem& problem) {
  return std::make_unique<SteppedPhysics<View>>(context, domain, problem);
}

}  // namespace kinema
