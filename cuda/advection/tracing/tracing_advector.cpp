// The semi-Lagrangian and MacCormack schemes.
#include <algorithm>
#include <cmath>
#include <utility>

#include "advection/tracing/fused_maccormack_gpu.h"
#include "advection/tracing/path_finder.h"
#include "advection/tracing/semi_lagrangian.h"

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
        corrected_(corrected),
        sampling_{context, grid, medium, wantsHardware},
        finder_(sampling_, corrected) {}

  StepBounds findStepBounds(double) override {
    const double speed = finder_.survey();
    return {preferredTracingCourant / speed, largestTracingCourant / speed, 1 / speed};
  }

  int reachOf(const AdvectionStep& step) const override {
    return reachOfPaths(finder_.courantOf(step), corrected_);
  }

  std::unique_ptr<Advector<Real>> forSlab(Context& context, const Grid& slab) const override {
    auto other = std::make_unique<TracingAdvector>(context, slab, sampling_.medium, corrected_, false);
    other->finder_.inherit(finder_);
    return other;
  }

  void beginStep(const FrozenFlow& flow, const Buffer& links, const AdvectionStep& step) override {
    links_ = links.as<Links>();
    paths_ = {};
    paths_ = finder_.find(flow, links_, step);
  }

  Buffer carry(const Buffer& values, const FaceValues<Real>& faces, const ValueBounds<Real>&) override {
    Buffer result;
    sampling_.with(sampling_.modeFor(false), [&](auto mode, auto flat, const auto& runHere) {
      const auto planes = [](const Velocity& v, int axis) { return v[axis].as<Real>(); };
      const Velocity& departures = paths_.departures;
      const Velocity& arrivals = paths_.arrivals;
      result = allocate();
      CorrectCarry<Real, mode, flat> step{
          {{grid_.lattice(), result.as<Real>()},
           links_,
           {planes(departures, 0), planes(departures, 1), planes(departures, 2)},
           {values.as<Real>(), sampling_.loadVolume(fieldVolume_, {values}), faces}},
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
      step.carried = {carried.as<Real>(), sampling_.loadVolume(fieldVolume_, {carried}), faces};
      runHere(step);
    });
    return result;
  }

  void endStep() override { paths_ = {}; }

  std::string interpolation() const override {
    if (!sampling_.wantsHardware) return "Exact";
    const char* obstacle = sampling_.obstacleToHardware();
    return obstacle == nullptr ? "Hardware" : std::string("Exact, because ") + obstacle;
  }

private:
  Buffer allocate() const { return context_.device().template allocate<Real>(grid_.count()); }

  /// Decided from the whole grid, so that every window rounds as the whole grid would. A path on an uneven
  /// axis may be longer than the flow's speed promises.
  bool fusesCorrection() const {
    constexpr double roundOff = 4 * std::numeric_limits<Real>::epsilon();
    return corrected_ && context_.device().isGpu() && !grid_.isUneven() &&
           finder_.courantOf(paths_.step) <= device::longestFusedPath * (1 + roundOff) &&
           device::suitsFusedCorrection(grid_.wholeBox());
  }

  Context& context_;
  const Grid& grid_;
  const bool corrected_;
  const SamplingChoice<Real> sampling_;
  PathFinder<Real> finder_;
  // These two are set during a step.
  const Links* links_ = nullptr;
  Paths paths_;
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
