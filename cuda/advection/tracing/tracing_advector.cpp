// The semi-Lagrangian and MacCormack schemes.
#include <algorithm>
#include <cmath>
#include <utility>

#include "advection/advector.h"
#include "advection/tracing/estimates_gpu.h"
#include "advection/tracing/fused_maccormack_gpu.h"
#include "advection/tracing/semi_lagrangian.h"
#include "core/algorithms/for_each.h"
#include "grid/filtered_volume_gpu.h"
#include "grid/flow_scales.h"
#include "grid/grid_tables.h"
#include "grid/kernels/launch.h"

namespace kinema {
namespace {

/// An interpolation reads one sample past the end of a path, and one more allows for an uneven axis.
/// MacCormack's correction reads what the plain step has carried.
int reachOfPaths(double courant, bool corrected) {
  return (int(courant) + 2) * (corrected ? 2 : 1);
}

template <class Real>
class TracingAdvector final : public Advector<Real> {
public:
  TracingAdvector(Context& context, const Grid& grid, const Medium<Real>& medium, bool corrected,
                  bool wantsHardware)
      : context_(context),
        grid_(grid),
        lattice_(grid.lattice()),
        medium_(medium),
        corrected_(corrected),
        wantsHardware_(wantsHardware),
        tables_(context.device()) {
    for (int axis = 0; axis < 3; ++axis) axes_[axis] = tables_.addGeometry(grid.axes[axis]);
  }

  StepBounds findStepBounds(double) override {
    whole_ = {};
    // Only Runge-Kutta needs the shear, and a smooth unsteady flow may never come to that. Windows and slabs
    // could not find the whole grid's later.
    lacksShear_ = !isSteady() && !grid_.isUneven() && !medium_.hasSolids() && !grid_.isWindow() &&
                  context_.streaming().device == nullptr;
    scales_ = lacksShear_ ? FlowScales{std::max({medium_.fastest(0), medium_.fastest(1), medium_.fastest(2)})}
                          : findFlowScales(context_, grid_, axes_, medium_);
    return {preferredTracingCourant / scales_.speed, largestTracingCourant / scales_.speed,
            1 / scales_.speed};
  }

  int reachOf(const AdvectionStep& step) const override {
    return reachOfPaths(courantOf(shortens(step) ? step.whole : step.length), corrected_);
  }

  std::unique_ptr<Advector<Real>> forSlab(Context& context, const Grid& slab) const override {
    auto other = std::make_unique<TracingAdvector>(context, slab, medium_, corrected_, false);
    other->scales_ = scales_;
    other->isSlab_ = true;
    return other;
  }

  void beginStep(const FrozenFlow& flow, const Buffer& links, const AdvectionStep& step) override {
    links_ = links.as<Links>();
    partial_ = {};
    current_ = &partial_;
    const bool isCached = isSteady() && (step.isWhole() || shortens(step));
    if (!isCached && mayEstimate(step.length)) {
      partial_ = probed(flow, step.length);
      return;
    }
    const Velocity velocity = blended<Real>(context_, grid_, flow);
    if (!isCached) {
      partial_ = traced(velocity, step.length);
      return;
    }
    if (whole_.velocity != velocity || whole_.step != step.whole) {
      whole_ = {};
      whole_ = traced(velocity, step.whole);
    }
    if (step.isWhole()) {
      current_ = &whole_;
    } else {
      partial_ = shortened(step.length);
    }
  }

  Buffer carry(const Buffer& values, const FaceValues<Real>& faces, const ValueBounds<Real>&) override {
    Buffer result;
    withSampling(sampling(false), [&](auto mode, auto flat, const auto& runHere) {
      const auto planes = [](const Velocity& v, int axis) { return v[axis].as<Real>(); };
      const Velocity& departures = current_->departures;
      const Velocity& arrivals = current_->arrivals;
      result = allocate();
      CorrectCarry<Real, mode, flat> step{
          {{lattice_, result.as<Real>()},
           links_,
           {planes(departures, 0), planes(departures, 1), planes(departures, 2)},
           {values.as<Real>(), loadVolume(fieldVolume_, {values}), faces}},
          {planes(arrivals, 0), planes(arrivals, 1), planes(arrivals, 2)},
          {nullptr, 0, faces}};
      if constexpr (!flat && (mode == Sampling::Plain || mode == Sampling::Guarded)) {
        if (fusesCorrection())
          return withCuda(context_.device(), [&] { device::carryAndCorrect(context_, step); });
      }

      const Carry<Real, mode, flat>& plain = step;
      runHere(plain);
      if (!corrected_) return;
      const Buffer carried = std::exchange(result, allocate());
      step.out = result.as<Real>();
      step.carried = {carried.as<Real>(), loadVolume(fieldVolume_, {carried}), faces};
      runHere(step);
    });
    return result;
  }

  void endStep() override { partial_ = {}; }

  std::string interpolation() const override {
    if (!wantsHardware_) return "Exact";
    const char* obstacle = obstacleToHardware();
    return obstacle == nullptr ? "Hardware" : std::string("Exact, because ") + obstacle;
  }

private:
  struct Paths {
    Velocity velocity{};
    double step = 0;
    Velocity departures{};
    Velocity arrivals{};
  };

  Buffer allocate() const { return context_.device().template allocate<Real>(grid_.count()); }

  /// Decided from the whole grid, so that every window rounds as the whole grid would. A path on an uneven
  /// axis may be longer than the flow's speed promises.
  bool fusesCorrection() const {
    constexpr double roundOff = 4 * std::numeric_limits<Real>::epsilon();
    return corrected_ && context_.device().isGpu() && !grid_.isUneven() &&
           courantOf(current_->step) <= device::longestFusedPath * (1 + roundOff) &&
           device::suitsFusedCorrection(grid_.wholeBox());
  }

  bool isSteady() const { return medium_.velocities().size() == 1; }
  double courantOf(double step) const { return scales_.speed * std::abs(step); }

  bool mayEstimate(double step) const {
    const auto mayWrap = [](const Axis& window) {
      const Axis& axis = window.whole();
      return axis.isPeriodic() && axis.size > 1 && axis.size < shortestPeriodForEstimates;
    };
    // A steady flow's frames match its whole steps, whose paths follow unequal gaps more closely.
    return courantOf(step) <= longestEstimate && !(isSteady() && grid_.isUneven()) &&
           std::none_of(grid_.axes.begin(), grid_.axes.end(), mayWrap) &&
           (sampling(true) == Sampling::Plain || sampling(true) == Sampling::Guarded);
  }

  /// With departures alone, nothing would show where shortening them goes wrong.
  bool shortens(const AdvectionStep& step) const {
    return corrected_ && !step.isWhole() && isSteady() && mayEstimate(step.whole);
  }

  Paths roomForPaths(const Velocity& velocity, double step) const {
    Paths paths{velocity, step};
    for (int axis = 0; axis < 3; ++axis) {
      if (velocity[axis]) paths.departures[axis] = allocate();
      if (velocity[axis] && corrected_) paths.arrivals[axis] = allocate();
    }
    return paths;
  }

  Paths traced(const Velocity& velocity, double step) {
    const Paths paths = roomForPaths(velocity, step);
    for (const Velocity& offsets : {paths.departures, paths.arrivals}) {
      for (const Buffer& plane : offsets) {
        if (plane) run(context_, Fill<Real>{{lattice_, plane.as<Real>()}, 0});
      }
    }
    trace(paths, {});
    return paths;
  }

  Paths probed(const FrozenFlow& flow, double step) {
    Paths paths = roomForPaths(flow.from, step);
    const Buffer doubts = context_.device().template allocate<Doubt>(grid_.count());
    bool needsMending = true;
    withEstimates([&](auto mode, auto flat) {
      const auto probing = [&] {
        return ProbePaths<Real, mode, flat>{estimating<mode, flat>(paths, step, doubts)};
      };
      bool isProbed = false;
      if constexpr (std::is_same_v<Real, float> && !flat) {
        isProbed = context_.device().isGpu() && device::suitsFusedCorrection(grid_.wholeBox());
        const std::array<const float*, 3> later{flow.to[0].as<float>(), flow.to[1].as<float>(),
                                                flow.to[2].as<float>()};
        needsMending = !isProbed || withCuda(context_.device(), [&] {
          return device::probeBetween(context_, probing(), later, float(flow.weight));
        });
      }
      if (needsMending) paths.velocity = blended<Real>(context_, grid_, flow);
      if (!isProbed) run(context_, probing());
    });
    if (needsMending) trace(paths, doubts);
    paths.velocity = {};
    return paths;
  }

  Paths shortened(double step) {
    // A slab has no room for two sets of paths.
    const Paths whole = isSlab_ ? std::exchange(whole_, {}) : whole_;
    Paths paths = isSlab_ ? whole : roomForPaths(whole.velocity, step);
    paths.step = step;
    const Buffer doubts = context_.device().template allocate<Doubt>(grid_.count());
    withEstimates([&](auto mode, auto flat) {
      ShortenPaths<Real, mode, flat> shorten{
          estimating<mode, flat>(paths, whole.step, doubts), {}, Real(step / whole.step)};
      for (int a = 0; a < 3; ++a) {
        shorten.wholePaths[0][a] = whole.departures[a].template as<Real>();
        shorten.wholePaths[1][a] = whole.arrivals[a].template as<Real>();
      }
      run(context_, shorten);
    });
    trace(paths, doubts);
    return paths;
  }

  /// Runge-Kutta, from offsets of 0, or for the estimates that have `doubts`.
  void trace(const Paths& paths, const Buffer& doubts) {
    const Texture texture = loadVolume(velocityVolume_, paths.velocity);
    if (lacksShear_) scales_.shear = findFlowScales(context_, grid_, axes_, medium_).shear;
    lacksShear_ = false;
    // Shear shortens the pieces too, but noise in the data must not shorten them without end.
    const double courant = courantOf(paths.step);
    const double forShear = std::min(2 * scales_.shear * std::abs(paths.step), 4 * courant);
    const int pieces =
        int(std::ceil(std::max({1.0, courant / longestTrace(sampling(true)), forShear}) - 1e-6));
    withSampling(sampling(true), [&](auto mode, auto flat, const auto& runHere) {
      for (int way = 0; way < (corrected_ ? 2 : 1); ++way) {
        Trace<Real, mode, flat> piece =
            tracing<mode, flat>(paths.velocity, way == 0 ? paths.departures : paths.arrivals,
                                (way == 0 ? -paths.step : paths.step) / pieces);
        piece.velocityTexture = texture;
        piece.marksLost = way == 1;
        piece.doubts = doubts.as<Doubt>();
        piece.pieces = pieces;
        for (int done = 0; done < (doubts ? 1 : pieces); ++done) runHere(piece);
      }
    });
  }

  template <Sampling Mode, bool Flat>
  Trace<Real, Mode, Flat> tracing(const Velocity& velocity, const Velocity& offsets, double step) const {
    Trace<Real, Mode, Flat> trace{};
    trace.lattice = lattice_;
    for (int a = 0; a < 3; ++a) {
      trace.axes[a] = axes_[a];
      trace.velocity[a] = velocity[a].as<Real>();
      trace.offsets[a] = offsets[a].as<Real>();
    }
    trace.links = links_;
    trace.step = Real(step);
    trace.isUneven = grid_.isUneven();
    return trace;
  }

  template <Sampling Mode, bool Flat>
  EstimatePaths<Real, Mode, Flat> estimating(const Paths& paths, double step, const Buffer& doubts) const {
    const Velocity& arrivals = paths.arrivals;
    return {tracing<Mode, Flat>(paths.velocity, paths.departures, step),
            {arrivals[0].as<Real>(), arrivals[1].as<Real>(), arrivals[2].as<Real>()},
            doubts.as<Doubt>()};
  }

  template <class Use>
  void withEstimates(const Use& use) {
    withFlag(grid_.isFlat(), [&](auto flat) {
      withConstant<Sampling::Plain, Sampling::Guarded>(sampling(true), [&](auto mode) { use(mode, flat); });
    });
  }

  /// Offsets are in samples, so an uneven axis matters only while tracing.
  Sampling sampling(bool forTracing) const {
    if (grid_.needsWideIndices()) return Sampling::Wide;
    if (wantsHardware_ && obstacleToHardware() == nullptr) return Sampling::Hardware;
    const bool guarded = medium_.hasSolids() || grid_.hasGhosts() || (forTracing && grid_.isUneven());
    return guarded ? Sampling::Guarded : Sampling::Plain;
  }

  const char* obstacleToHardware() const {
    if (const char* obstacle = obstacleToFiltering(context_, grid_, medium_)) return obstacle;
    return grid_.hasGhosts() ? "the grid has fixed values on cell faces" : nullptr;
  }

  /// Calls `use(mode, flat, run)` with compile-time constants, and a way to run an operation made with them.
  template <class Use>
  void withSampling(Sampling sampling, const Use& use) {
    withFlag(grid_.isFlat(), [&](auto flat) {
      withConstant<Sampling::Plain, Sampling::Guarded, Sampling::Wide>(sampling, [&](auto mode) {
        use(mode, flat, [&](const auto& operation) { run(context_, operation); });
      });
      if constexpr (std::is_same_v<Real, float>) {
        withConstant<Sampling::Hardware>(sampling, [&](auto mode) {
          use(mode, flat, [&](const auto& operation) {
            withCuda(context_.device(), [&] { device::run(context_, operation); });
          });
        });
      }
    });
  }

  /// The texture of one field or of a velocity, or 0 when the hardware is not in use.
  Texture loadVolume(std::shared_ptr<device::FilteredVolume>& volume, const Velocity& planes) {
    if (sampling(false) != Sampling::Hardware) return 0;
    return withCuda(context_.device(), [&] {
      if (!volume) volume = std::make_shared<device::FilteredVolume>(lattice_, bool(planes[2]));
      return volume->load(context_, {planes[0].as<float>(), planes[1].as<float>(), planes[2].as<float>()});
    });
  }

  Context& context_;
  const Grid& grid_;
  const Lattice lattice_;
  const Medium<Real>& medium_;
  const bool corrected_;
  const bool wantsHardware_;
  GridTables<Real> tables_;
  std::array<AxisTables<Real>, 3> axes_{};
  const Links* links_ = nullptr;  ///< during a step
  FlowScales scales_;
  bool lacksShear_ = false;
  bool isSlab_ = false;
  Paths whole_;    ///< of a steady flow
  Paths partial_;  ///< for this step alone
  Paths* current_ = &whole_;
  std::shared_ptr<device::FilteredVolume> velocityVolume_;
  std::shared_ptr<device::FilteredVolume> fieldVolume_;
};

}  // namespace

int usualReach(Scheme scheme) {
  return usesSweeps(scheme) ? sweepsReach
                            : reachOfPaths(preferredTracingCourant, scheme == Scheme::MacCormack);
}

bool needsLinks(Scheme scheme, const Grid& grid) {
  return !usesSweeps(scheme) && !grid.mesh &&
         (grid.isUneven() || grid.hasGhosts() || grid.needsWideIndices());
}

template <class Real>
std::unique_ptr<Advector<Real>> makeTracingAdvector(Context& context, const Grid& grid,
                                                    const Medium<Real>& medium, bool corrected,
                                                    bool wantsHardware) {
  return std::make_unique<TracingAdvector<Real>>(context, grid, medium, corrected, wantsHardware);
}

template std::unique_ptr<Advector<float>> makeTracingAdvector(Context&, const Grid&, const Medium<float>&,
                                                              bool, bool);
template std::unique_ptr<Advector<double>> makeTracingAdvector(Context&, const Grid&, const Medium<double>&,
                                                               bool, bool);

}  // namespace kinema
