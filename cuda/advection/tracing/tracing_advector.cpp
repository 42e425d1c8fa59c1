// The semi-Lagrangian and MacCormack schemes.
#include <algorithm>
#include <cmath>
#include <utility>

#include "advection/advector.h"
#include "advection/tracing/fused_maccormack_gpu.h"
#include "advection/tracing/semi_lagrangian.h"
#include "advection/tracing/trajectory.h"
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
    scales_ = findFlowScales(context_, grid_, axes_, medium_);
    return {preferredTracingCourant / scales_.speed, largestTracingCourant / scales_.speed,
            1 / scales_.speed};
  }

  int reachOf(double step) const override { return reachOfPaths(scales_.speed * std::abs(step), corrected_); }

  std::unique_ptr<Advector<Real>> forSlab(Context& context, const Grid& slab) const override {
    auto other = std::make_unique<TracingAdvector>(context, slab, medium_, corrected_, false);
    other->scales_ = scales_;
    return other;
  }

  void beginStep(const Velocity& velocity, const Buffer& links, double step, bool isWhole,
                 std::int64_t) override {
    links_ = links.as<Links>();
    partial_ = {};
    current_ = isWhole ? &whole_ : &partial_;
    if (current_->velocity == velocity && current_->step == step) return;
    *current_ = {};
    const Texture texture = loadVolume(velocityVolume_, velocity);
    Paths paths{velocity, step, trace(velocity, texture, -step, false)};
    if (corrected_) paths.arrivals = trace(velocity, texture, step, true);
    *current_ = paths;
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

  void endStep() override {
    partial_ = {};
    if (medium_.velocities().size() > 1) whole_ = {};  // an unsteady flow never repeats
  }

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
    const double courant = scales_.speed * std::abs(current_->step);
    return corrected_ && context_.device().isGpu() && !grid_.isUneven() &&
           courant <= device::longestFusedPath * (1 + roundOff) &&
           device::suitsFusedCorrection(grid_.wholeBox());
  }

  Velocity trace(const Velocity& velocity, Texture texture, double step, bool marksLost) {
    Velocity offsets;
    for (int axis = 0; axis < 3; ++axis) {
      if (!velocity[axis]) continue;
      offsets[axis] = allocate();
      run(context_, Fill<Real>{{lattice_, offsets[axis].as<Real>()}, 0});
    }
    // Shear shortens the pieces too, but noise in the data must not shorten them without end.
    const double courant = scales_.speed * std::abs(step);
    const double forShear = std::min(2 * scales_.shear * std::abs(step), 4 * courant);
    const int pieces =
        int(std::ceil(std::max({1.0, courant / longestTrace(sampling(true)), forShear}) - 1e-6));
    withSampling(sampling(true), [&](auto mode, auto flat, const auto& runHere) {
      Trace<Real, mode, flat> piece{};
      piece.lattice = lattice_;
      for (int a = 0; a < 3; ++a) {
        piece.axes[a] = axes_[a];
        piece.velocity[a] = velocity[a].as<Real>();
        piece.offsets[a] = offsets[a].as<Real>();
      }
      piece.links = links_;
      piece.velocityTexture = texture;
      piece.step = Real(step / pieces);
      piece.marksLost = marksLost;
      piece.isUneven = grid_.isUneven();
      for (int done = 0; done < pieces; ++done) runHere(piece);
    });
    return offsets;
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
  Paths whole_;
  Paths partial_;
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
