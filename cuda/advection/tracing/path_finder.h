#pragma once

#include "advection/advector.h"
#include "advection/tracing/estimated_paths.h"
#include "advection/tracing/sampling_choice.h"
#include "grid/grid_tables.h"

namespace kinema {

/// For one step, each sample's offsets to where its value comes from and to where it goes.
struct Paths {
  Velocity velocity{};  ///< empty unless they may be wanted again
  double step = 0;
  Velocity departures{};
  Velocity arrivals{};
};

/// Finds each step's paths in the cheapest way that suits it: traced, estimated, or kept from the step
/// before.
template <class Real>
class PathFinder {
public:
  PathFinder(const SamplingChoice<Real>& sampling, bool withArrivals);

  /// Call whenever the medium enters another interval. Returns the most samples crossed in a unit of time.
  double survey();
  /// In place of `survey`, for a slab of the other's grid.
  void inherit(const PathFinder& ofWhole);

  double courantOf(double step) const { return scales_.speed * std::abs(step); }
  /// How far the paths that are traced for a step reach, in samples.
  double courantOf(const AdvectionStep& step) const {
    return courantOf(shortens(step) ? step.whole : step.length);
  }

  Paths find(const FrozenFlow& flow, const Links* links, const AdvectionStep& step);

private:
  bool isSteady() const;
  bool mayEstimate(double step) const;
  bool shortens(const AdvectionStep& step) const;
  Paths roomForPaths(const Velocity& velocity, double step) const;
  Paths traced(const Velocity& velocity, double step);
  Paths probed(const FrozenFlow& flow, double step);
  Paths shortened(const Paths& whole, double step);
  void trace(const Paths& paths, const Buffer& doubts);
  template <Sampling Mode, bool Flat>
  Trace<Real, Mode, Flat> tracing(const Velocity& velocity, const Velocity& offsets, double step) const;
  template <Sampling Mode, bool Flat>
  EstimatePaths<Real, Mode, Flat> estimating(const Paths& paths, double step, const Buffer& doubts) const;
  template <class Use>
  void withEstimates(const Use& use);

  const SamplingChoice<Real> sampling_;
  Context& context_;
  const Grid& grid_;
  const Lattice lattice_;
  const Medium<Real>& medium_;
  const bool withArrivals_;
  GridTables<Real> tables_;
  std::array<AxisTables<Real>, 3> axes_{};
  const Links* links_ = nullptr;  ///< during `find`
  FlowScales scales_;
  bool lacksShear_ = false;
  bool isSlab_ = false;
  Paths kept_;  ///< of a whole step, if the velocity does not change
  std::shared_ptr<device::FilteredVolume> velocityVolume_;
};

}  // namespace kinema
