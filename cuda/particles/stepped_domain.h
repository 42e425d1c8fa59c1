// What grids and meshes do alike, written once over a view of the domain.
//
// A view is plain data for kernels. It has the types Real, P and Walker (see TraceLines), a ParticleStepper
// called `stepper`, and:
//
//   bool hasSeedOf(p);  Vec3d seedOf(p);
//   Vec3d pointOf(p, seed, wraps, laps&);  // in the input's coordinates; `laps` hashes the periods taken off
//   Vec3 velocityOf(p, weight);            // in the input's units
//   Real sampleAt(p, values, onCells);  Real cellWidthAt(p);  int exitPatchOf(p);
//   P drifted(p, elapsed, length);         // as the stepper's drift, with any division that the domain needs
#pragma once

#include "core/algorithms/launch_limits.h"
#include "core/error.h"
#include "particles/lines/line_rounds.h"
#include "particles/output/particle_output.h"
#include "particles/particle_domain.h"
#include "particles/particle_migration.h"
#include "particles/particle_steps.h"
#include "particles/physics/particle_physics.h"

namespace kinema {

/// The cost of one step, in grid samples visited (see ItemCost).
inline constexpr double generalStepWork = 64;
inline constexpr double adaptiveStepWork = 1024;

/// Advances each new particle, whose id is `firstId` or more, from its birth to `elapsed`.
template <class View>
struct ReleaseParticles {
  View view;
  typename View::P* particles;
  std::uint32_t firstId;
  double elapsed;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    auto p = particles[index];
    if (p.id() < firstId || !p.moves()) return;
    const auto& stepper = view.stepper;
    if (stepper.flow.isSolid(p)) p.stop(ParticleStatus::StoppedAtSolid, 0);
    const double birth = stepper.releases.birthOf(p.id());
    const auto age = typename View::Real(elapsed - birth);
    if (age > 0 && p.moves()) p = view.drifted(p, birth, age);
    particles[index] = p;
  }
};

template <class View>
class SteppedDomain : public ParticleDomain {
public:
  using Real = typename View::Real;
  using P = typename View::P;

  std::size_t valueBytes() const override { return sizeof(Real); }
  std::size_t particleBytes() const override { return sizeof(P); }

  std::unique_ptr<ParticlePhysics> makePhysics(const ParticleProblem& problem) override {
    return makePhysicsOn(context_, *this, problem);
  }

  // A new particle starts on the rank that holds its seed, then migrates to the rank that owns its cell, and
  // only there takes its first step.
  ParticleSet release(const ParticleSet& set, std::int64_t first, std::int64_t end) override {
    const std::int64_t born = (end - first) * seedsHeld();
    create(first, end - first, set.particles.as<P>() + set.count);
    for (const ParticleColumn& column : set.carried) zeroTuples(context_, column, set.count, born);
    return migrated({set.particles, set.count + born, set.carried});
  }

  void catchUp(const ParticleSet& set, std::int64_t skipped, std::int64_t first, double elapsed,
               double step) override {
    forEachItem(context_, set.count - skipped,
                ReleaseParticles<View>{view(), set.particles.as<P>() + skipped,
                                       std::uint32_t(first * seeds_.all), elapsed},
                {generalStepWork, costFactorOf(generalStepWork, step)});
  }

  bool takeWindowMiss() override {
    if (!windowMiss_) return false;
    const bool missed = readCount(context_, windowMiss()) != 0;
    if (missed) forEachItem(context_, 1, FillItems<std::uint32_t>{windowMiss(), 0});
    return context_.ranks().any(missed);
  }

  ParticleSet migrated(const ParticleSet& set) override {
    if (!isDistributed()) return set;
    return migrate(context_, view().stepper.flow, set, [this](P& p) { return sendHome(p); });
  }

  ParticlePositions positionsOf(const ParticleSet& given, const SeedOwners& owners, double elapsed,
                                PositionKind kind) override {
    Device& device = context_.device();
    ParticleSet set = given;
    const bool travelsWhole = isDistributed() && View::pointsNeedSeeds;
    if (travelsWhole) {
      const Buffer own = toOwners(set, owners, {{set.particles, sizeof(P)}}).front();
      set = {own, std::int64_t(own.bytes() / sizeof(P))};
    }
    const bool wraps = kind != PositionKind::Unwrapped;
    const std::size_t pointBytes = wraps ? sizeof(Vec3<Real>) : sizeof(Vec3d);
    std::vector<ParticleColumn> columns{{device.pool().allocate(set.count * pointBytes), pointBytes}};
    if (kind == PositionKind::WrappedWithLaps)
      columns.push_back({device.allocate<std::uint32_t>(set.count), sizeof(std::uint32_t)});
    const Buffer& points = columns[0].tuples;
    forEachItem(context_, set.count,
                ExportPositions<View>{shown(set, elapsed), wraps ? points.as<Vec3<Real>>() : nullptr,
                                      wraps ? nullptr : points.as<Vec3d>(),
                                      columns.size() > 1 ? columns[1].tuples.as<std::uint32_t>() : nullptr});
    const std::vector<Buffer> sent = travelsWhole ? tuplesOf(columns) : toOwners(set, owners, columns);
    return {sent[0], sent.size() > 1 ? sent[1] : Buffer()};
  }

  ParticleMotion motionOf(const ParticleSet& set, const SeedOwners& owners, double elapsed) override {
    return exportMotion(set, owners, [&](Vec3<Real>* velocities, auto... others) {
      if (!isDistributed())
        forEachItem(context_, set.count, PresetMotion<View>{shown(set, elapsed), others...});
      forEachItem(context_, set.count, ExportMotion<View>{shown(set, elapsed), velocities, others...});
    });
  }

  Buffer cellWidthsAt(const ParticleSet& set, const SeedOwners& owners) override {
    const Buffer widths = context_.device().template allocate<float>(set.count);
    forEachItem(context_, set.count, ExportCellWidths<View>{shown(set, 0), widths.as<float>()});
    return toOwners(set, owners, {{widths, sizeof(float)}}).front();
  }

  Buffer sampleAt(const ParticleSet& set, const SeedOwners& owners, const SampledArray& array) override {
    return toOwners(set, owners, {sampled(shown(set, 0), set.count, array)}).front();
  }

  std::vector<LineBlock> traceLines(const LineSettings& settings, bool isBackward, const SeedOwners& owners,
                                    const std::vector<SampledArray>& arrays) override {
    View frozen = view();
    frozen.stepper.clock.weightRate = 0;
    frozen.stepper.motion.direction = isBackward ? -1 : 1;
    frozen.stepper.flow.setDirection(frozen.stepper.motion.direction);
    const ParticleSet first{context_.device().template allocate<P>(seedsHeld()), seedsHeld()};
    create(0, 1, first.particles.as<P>());
    LineRounds<View> rounds(context_, frozen, settings, scales().speed, first);
    std::vector<LineBlock> blocks;
    for (double bytes = 0; rounds.gatherHeads(isDistributed(), [this](P& p) { return sendHome(p); });) {
      LineBlock block = rounds.advance(!arrays.empty());
      if (takeWindowMiss()) throw HaloTooNarrow{haloWidth() * 3 / 2 + 1};
      for (const SampledArray& array : arrays) {
        const ParticleSet& visited = rounds.visited();
        block.columns.push_back(sampled({frozen, visited.particles.as<P>(), 0, false}, visited.count, array));
      }
      for (ParticleColumn& column : block.columns)
        column.tuples = readableOnHost(context_.device(), column.tuples);
      blocks.push_back(isDistributed() ? sendToOwners(context_.ranks(), owners, block) : block);
      checkLinesFit(bytes += blocks.back().bytes(), settings);
    }
    return blocks;
  }

  // The rest is for the physics that moves particles through this domain.
  virtual View view() const = 0;
  /// The random walk's standard deviation after a unit of time, as the flow's `stretched` takes it.
  virtual Vec3d spreads() const = 0;
  /// How many cells the flow's `layerOf` counts.
  virtual std::int64_t layerCount() const = 0;
  virtual bool hasShortPath() const = 0;
  /// 0 unless the hardware interpolates.
  virtual std::uint64_t texture(int /*end*/) const { return 0; }
  /// `slips` if particles may outrun the fluid.
  virtual PartRule<Real> partRule(bool slips) const = 0;

  /// Calls `write(velocities, ages, statuses, exitPatches)` with room for them on the device.
  template <class Write>
  ParticleMotion exportMotion(const ParticleSet& set, const SeedOwners& owners, const Write& write) const {
    std::vector<ParticleColumn> columns;
    for (const std::size_t bytes :
         {sizeof(Vec3<Real>), sizeof(Real), sizeof(ParticleStatus), sizeof(std::int16_t)})
      columns.push_back({context_.device().pool().allocate(set.count * bytes), bytes});
    write(columns[0].tuples.as<Vec3<Real>>(), columns[1].tuples.as<Real>(),
          columns[2].tuples.as<ParticleStatus>(), columns[3].tuples.as<std::int16_t>());
    const std::vector<Buffer> sent = toOwners(set, owners, columns);
    return {sent[0], sent[1], sent[2], sent[3]};
  }

  /// Calls `launch(steps, from, cost)` for runs of the steps that are short enough for one launch each.
  template <class Launch>
  void inLaunches(StepRange steps, const Buffer& from, const ParticleSet& to, double stepWork,
                  const Launch& launch) const {
    const double costFactor = costFactorOf(stepWork, steps.length);
    const P* source = from.as<P>();
    for (int left = steps.count; left > 0; left -= steps.count) {
      steps.count = std::min(left, device::mostStepsPerLaunch(stepWork * costFactor));
      launch(steps, source, ItemCost{steps.count * stepWork, costFactor});
      source = to.particles.as<P>();
      steps.first += steps.count;
      steps.before += steps.count;
    }
  }

  ShownParticles<View> shown(const ParticleSet& set, double elapsed) const {
    return {view(), set.particles.as<P>(), elapsed, !isDistributed()};
  }

  /// Takes columns on the device, in the order that `shown` gives, to the ranks that own the particles'
  /// seeds.
  std::vector<Buffer> toOwners(const ParticleSet& set, const SeedOwners& owners,
                               std::vector<ParticleColumn> columns) const {
    if (!isDistributed()) return tuplesOf(columns);
    Device& device = context_.device();
    for (ParticleColumn& column : columns) column.tuples = readableOnHost(device, column.tuples);
    const Buffer particles = readableOnHost(device, set.particles);
    std::vector<std::uint32_t> ids(set.count);
    for (std::int64_t n = 0; n < set.count; ++n) ids[n] = particles.as<P>()[n].id();
    std::vector<Buffer> arrived = owners.send(ids, columns);
    for (Buffer& tuples : arrived) tuples = readableOnDevice(device, tuples);
    return arrived;
  }

protected:
  SteppedDomain(Context& context, const ParticleMethod& method, bool isDistributed)
      : context_(context), method_(method) {
    if (isDistributed) windowMiss_ = context.device().upload(std::vector<std::uint32_t>{0});
  }

  /// Writes the particles of these releases. They need not be in this rank's cells.
  virtual void create(std::int64_t firstRelease, std::int64_t releases, P* to) = 0;
  /// See migrate.
  virtual int sendHome(P& p) const = 0;
  /// The most parts that a step of this length is likely to be divided into, unless it is adaptive.
  virtual double partsOfStep(double length) const = 0;

  /// Null if one rank has the whole domain.
  std::uint32_t* windowMiss() const { return windowMiss_.as<std::uint32_t>(); }

  /// Fills in all but the flow. `speed` is the fastest, in the flow's units.
  template <class Stepper>
  void describeMethod(Stepper& stepper, double speed) const {
    stepper.motion.tableau = tableauOf<Real>(method_.integrator);
    stepper.motion.direction = method_.duration < 0 ? -1 : 1;
    stepper.clock = FlowClock<Real>::over(interval_);
    stepper.releases = {seeds_.all, method_.injectionInterval};
    stepper.tolerance = Real(method_.integrator == ParticleIntegrator::Rk45 ? method_.tolerance : 0);
    stepper.stillSpeed = Real(velocityRoundOff * speed);
  }

  /// For the worst case: RK45 divides a step as often as its error requires.
  double costFactorOf(double usualWork, double length) const {
    constexpr double mostParts = mostSubsteps;
    const double parts =
        method_.integrator == ParticleIntegrator::Rk45 ? mostParts : std::min(mostParts, partsOfStep(length));
    return device::launchCostFactor(context_.device().traits(), std::is_same_v<Real, double>, usualWork,
                                    parts * generalStepWork);
  }

  Context& context_;
  const ParticleMethod method_;
  InputInterval interval_;
  Buffer seedPoints_;
  SeedRange seeds_{};

private:
  ParticleColumn sampled(const ShownParticles<View>& particles, std::int64_t count,
                         const SampledArray& array) {
    const auto components = int(array.planes.size());
    const Buffer tuples = context_.device().template allocate<Real>(count * components);
    for (int c = 0; c < components; ++c) {
      forEachItem(context_, count,
                  SampleAtParticles<View>{particles, array.planes[c].as<Real>(), array.onCells,
                                          tuples.as<Real>() + c, components});
    }
    return {tuples, components * sizeof(Real)};
  }

  static std::vector<Buffer> tuplesOf(const std::vector<ParticleColumn>& columns) {
    std::vector<Buffer> tuples;
    tuples.reserve(columns.size());
    for (const ParticleColumn& column : columns) tuples.push_back(column.tuples);
    return tuples;
  }

  Buffer windowMiss_;
};

/// For a .cu file: the kernels that a SteppedDomain launches.
#define KINEMA_STEPPED_DOMAIN_ON_DEVICE(View)                           \
  KINEMA_FOR_EACH_ON_DEVICE(ReleaseParticles<View>)                     \
  KINEMA_FOR_EACH_ON_DEVICE(MarkOutgoing<decltype(View::stepper.flow)>) \
  KINEMA_FOR_EACH_ON_DEVICE(ExportPositions<View>)                      \
  KINEMA_FOR_EACH_ON_DEVICE(PresetMotion<View>)                         \
  KINEMA_FOR_EACH_ON_DEVICE(ExportMotion<View>)                         \
  KINEMA_FOR_EACH_ON_DEVICE(ExportCellWidths<View>)                     \
  KINEMA_FOR_EACH_ON_DEVICE(SampleAtParticles<View>)                    \
  KINEMA_FOR_EACH_ON_DEVICE(StartLines<View>)                           \
  KINEMA_FOR_EACH_ON_DEVICE(TraceLines<View>)

}  // namespace kinema
