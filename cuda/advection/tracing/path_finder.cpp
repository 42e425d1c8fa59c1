#include "advection/tracing/path_finder.h"

#include <algorithm>
#include <cmath>

#include "advection/tracing/estimates_gpu.h"
#include "advection/tracing/fused_maccormack_gpu.h"
#include "grid/kernels/pointwise.h"

namespace kinema {

template <class Real>
PathFinder<Real>::PathFinder(const SamplingChoice<Real>& sampling, bool withArrivals)
    : sampling_(sampling),
      context_(sampling.context),
      grid_(sampling.grid),
      lattice_(grid_.lattice()),
      medium_(sampling.medium),
      withArrivals_(withArrivals),
      tables_(context_.device()) {
  for (int axis = 0; axis < 3; ++axis) axes_[axis] = tables_.addGeometry(grid_.axes[axis]);
}

template <class Real>
double PathFinder<Real>::survey() {
  kept_ = {};
  // Only Runge-Kutta needs the shear, and a smooth unsteady flow may never come to that. Windows and slabs
  // could not find the whole grid's later.
  lacksShear_ = !isSteady() && !grid_.isUneven() && !medium_.hasSolids() && !grid_.isWindow() &&
                context_.streaming().device == nullptr;
  scales_ = lacksShear_ ? FlowScales{std::max({medium_.fastest(0), medium_.fastest(1), medium_.fastest(2)})}
                        : findFlowScales(context_, grid_, axes_, medium_);
  return scales_.speed;
}

template <class Real>
void PathFinder<Real>::inherit(const PathFinder& ofWhole) {
  scales_ = ofWhole.scales_;
  isSlab_ = true;
}

template <class Real>
Paths PathFinder<Real>::find(const FrozenFlow& flow, const Links* links, const AdvectionStep& step) {
  links_ = links;
  const bool isShortened = shortens(step);
  const bool isWhole = step.isWhole() || isShortened;
  const double length = isWhole ? step.whole : step.length;
  const auto anew = [&] {
    return !(isWhole && isSteady()) && mayEstimate(length)
               ? probed(flow, length)
               : traced(blended<Real>(context_, grid_, flow), length);
  };
  if (!isWhole || medium_.velocities().size() > 1) return anew();
  if (kept_.velocity != flow.from || kept_.step != length) {
    kept_ = {};
    kept_ = anew();
    kept_.velocity = flow.from;
  }
  return isShortened ? shortened(Paths(kept_), step.length) : kept_;
}

// Whether two time steps share their buffers depends on a cache, so it must not decide the method.
template <class Real>
bool PathFinder<Real>::isSteady() const {
  return medium_.interval().first == medium_.interval().second;
}

template <class Real>
bool PathFinder<Real>::mayEstimate(double step) const {
  const auto mayWrap = [](const Axis& window) {
    const Axis& axis = window.whole();
    return axis.isPeriodic() && axis.size > 1 && axis.size < shortestPeriodForEstimates;
  };
  // A steady flow's frames match its whole steps, whose paths follow unequal gaps more closely.
  return courantOf(step) <= longestEstimate && !(isSteady() && grid_.isUneven()) &&
         std::none_of(grid_.axes.begin(), grid_.axes.end(), mayWrap) &&
         (sampling_.modeFor(true) == Sampling::Plain || sampling_.modeFor(true) == Sampling::Guarded);
}

// With departures alone, nothing would show where shortening them goes wrong.
template <class Real>
bool PathFinder<Real>::shortens(const AdvectionStep& step) const {
  return withArrivals_ && !step.isWhole() && isSteady() && mayEstimate(step.whole);
}

template <class Real>
Paths PathFinder<Real>::roomForPaths(const Velocity& velocity, double step) const {
  Paths paths{velocity, step};
  for (int axis = 0; axis < 3; ++axis) {
    if (velocity[axis]) paths.departures[axis] = context_.device().template allocate<Real>(grid_.count());
    if (velocity[axis] && withArrivals_)
      paths.arrivals[axis] = context_.device().template allocate<Real>(grid_.count());
  }
  return paths;
}

template <class Real>
Paths PathFinder<Real>::traced(const Velocity& velocity, double step) {
  Paths paths = roomForPaths(velocity, step);
  for (const Velocity& offsets : {paths.departures, paths.arrivals}) {
    for (const Buffer& plane : offsets) {
      if (plane) run(context_, Fill<Real>{{lattice_, plane.as<Real>()}, 0});
    }
  }
  trace(paths, {});
  return paths;
}

template <class Real>
Paths PathFinder<Real>::probed(const FrozenFlow& flow, double step) {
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

template <class Real>
Paths PathFinder<Real>::shortened(const Paths& whole, double step) {
  // A slab has no room for two sets of paths.
  if (isSlab_) kept_ = {};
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

// Runge-Kutta, from offsets of 0, or for the estimates that have `doubts`.
template <class Real>
void PathFinder<Real>::trace(const Paths& paths, const Buffer& doubts) {
  const Texture texture = sampling_.loadVolume(velocityVolume_, paths.velocity);
  if (lacksShear_) scales_.shear = findFlowScales(context_, grid_, axes_, medium_).shear;
  lacksShear_ = false;
  // Shear shortens the pieces too, but noise in the data must not shorten them without end.
  const double courant = courantOf(paths.step);
  const double forShear = std::min(2 * scales_.shear * std::abs(paths.step), 4 * courant);
  const int pieces =
      int(std::ceil(std::max({1.0, courant / longestTrace(sampling_.modeFor(true)), forShear}) - 1e-6));
  sampling_.with(sampling_.modeFor(true), [&](auto mode, auto flat, const auto& runHere) {
    for (int way = 0; way < (withArrivals_ ? 2 : 1); ++way) {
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

template <class Real>
template <Sampling Mode, bool Flat>
Trace<Real, Mode, Flat> PathFinder<Real>::tracing(const Velocity& velocity, const Velocity& offsets,
                                                  double step) const {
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

template <class Real>
template <Sampling Mode, bool Flat>
EstimatePaths<Real, Mode, Flat> PathFinder<Real>::estimating(const Paths& paths, double step,
                                                             const Buffer& doubts) const {
  const Velocity& arrivals = paths.arrivals;
  return {tracing<Mode, Flat>(paths.velocity, paths.departures, step),
          {arrivals[0].as<Real>(), arrivals[1].as<Real>(), arrivals[2].as<Real>()},
          doubts.as<Doubt>()};
}

template <class Real>
template <class Use>
void PathFinder<Real>::withEstimates(const Use& use) {
  withFlag(grid_.isFlat(), [&](auto flat) {
    withConstant<Sampling::Plain, Sampling::Guarded>(sampling_.modeFor(true),
                                                     [&](auto mode) { use(mode, flat); });
  });
}

template class PathFinder<float>;
template class PathFinder<double>;

}  // namespace kinema
