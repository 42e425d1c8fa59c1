// Paths that serve one step alone are estimated, at a fraction of the cost of Runge-Kutta. Each estimate
// comes with a doubt, and Trace then mends the paths that have any: those near solids, or in a rough flow.
#pragma once

#include "advection/tracing/trajectory.h"

namespace kinema {

/// Longer paths, in samples, are not estimated. Automatic steps may pass 2 by a rounding of the input's
/// times.
inline constexpr double longestEstimate = 2.01;
/// Along a shorter periodic axis a path may wrap, and two paths could not be mixed.
inline constexpr int shortestPeriodForEstimates = 8;

template <class Real>
struct PathEstimate {
  Vector3<Real> ways[2];
  /// The size in samples of the path's third-order term. The estimate's own error is of the next order.
  Real misfit;
};

/// Way 0 leads to the departure, which goes into `offsets`, and way 1 to the arrival.
template <class Real, Sampling Mode, bool Flat>
struct EstimatePaths : Trace<Real, Mode, Flat> {
  Real* arrivals[3];  ///< null if only departures are wanted
  Doubt* newDoubts;

  KINEMA_HOST_DEVICE int ways() const { return arrivals[0] != nullptr ? 2 : 1; }
  KINEMA_HOST_DEVICE Real stepOf(int way) const { return way == 0 ? -this->step : this->step; }

  KINEMA_HOST_DEVICE Vector3<Real> speedAt(std::int64_t index) const {
    const Real* const* v = this->velocity;
    return {{v[0][index], Flat ? 0 : v[1][index], v[2][index]}};
  }

  /// A solid may hold any velocity, and so may the neighbour of a sample beside it.
  KINEMA_HOST_DEVICE Vector3<Real> ifClear(const Sample& s, Vector3<Real> vector) const {
    if constexpr (isGuarded(Mode)) {
      KINEMA_UNROLL
      for (Real& part : vector.along) part = choose<Real>(this->links[s.index] == allLinksOpen, part, 0);
    }
    return vector;
  }

  KINEMA_HOST_DEVICE Real misfitBesideSolids(const Sample& s) const {
    if constexpr (!isGuarded(Mode)) return 0;
    return choose<Real>(both(this->links[s.index] != 0, this->links[s.index] != allLinksOpen), 1, 0);
  }

  /// An estimate that is trusted meets no solid.
  KINEMA_HOST_DEVICE Vector3<Real> restOf(const Sample& s, const Vector3<Real>& heading, int way) const {
    return this->template endOf<0, false>(s, {}, heading, way == 1);
  }

  /// The mean gap to a sample's two neighbours, in mean spacings.
  KINEMA_HOST_DEVICE Real gapAt(const Sample& s, int axis) const {
    if constexpr (!isGuarded(Mode)) return 1;
    return (this->axes[axis].gap[s.at[axis] - 1] + this->axes[axis].gap[s.at[axis]]) / 2;
  }

  KINEMA_HOST_DEVICE static int doubtOf(Real misfit) {
    constexpr Real trusted = Real(1) / 32;
    return int(clampTo<Real>((misfit - trusted) * (fullDoubt / trusted), 0, fullDoubt));
  }

  KINEMA_HOST_DEVICE void store(std::int64_t index, const PathEstimate<Real>& estimate) const {
    this->put(this->offsets, index, estimate.ways[0]);
    if (ways() == 2) this->put(arrivals, index, estimate.ways[1]);
    newDoubts[index] = Doubt(doubtOf(estimate.misfit));
  }
};

/// Heun's third-order method. Its second stage comes from the flow's slopes at the sample, which serve both
/// ways, so each way interpolates once where Runge-Kutta does four times.
template <class Real, Sampling Mode, bool Flat>
struct ProbePaths : EstimatePaths<Real, Mode, Flat> {
  static constexpr int reach = 1;

  struct Start {
    Vector3<Real> speed;
    Vector3<Real> turn;  ///< the acceleration along the path
  };

  template <int Inner>
  KINEMA_HOST_DEVICE PathEstimate<Real> compute(const Sample& s) const {
    const Start start = startAt<Inner>(s);
    const auto gaps = [&](int axis) { return this->gapsAround(s, axis, 0); };
    PathEstimate<Real> estimate{{}, this->misfitBesideSolids(s)};
    KINEMA_UNROLL
    for (int way = 0; way < 2; ++way) {
      if (way == this->ways()) break;
      const Real time = this->stepOf(way);
      const Vector3<Real> probe = this->placed(s, probeOf(start, time, gaps));
      const Vector3<Real> probed = this->velocityAt(s, probe);
      estimate.misfit = larger(estimate.misfit, misfitAt(s, probe, misfitOf(s, start, probed, time)));
      estimate.ways[way] = this->restOf(s, headingOf(start, probed, time, gaps), way);
    }
    return estimate;
  }

  template <int Inner>
  KINEMA_HOST_DEVICE Start startAt(const Sample& s) const {
    const Start start = startFrom<Inner>(s, this->speedAt(s.index), [&](int axis, int side) {
      return this->speedAt(this->lattice.template neighbour<Inner>(s, axis, side));
    });
    return {this->ifClear(s, start.speed), this->ifClear(s, start.turn)};
  }

  /// `speedBeside(axis, side)` is a neighbour's velocity. Beyond a face it is the sample's own.
  template <int Inner, class SpeedBeside>
  KINEMA_HOST_DEVICE Start startFrom(const Sample& s, const Vector3<Real>& speed,
                                     const SpeedBeside& speedBeside) const {
    const Lattice& grid = this->lattice;
    Start start{speed, {}};
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!hasAxis<Flat>(axis)) continue;
      const int room = smaller(s.at[axis], grid.size[axis] - 1 - s.at[axis]) + int(grid.periodic[axis]);
      const Real share = (Inner >> axis & 1) != 0 ? Real(0.5) : choose<Real>(room == 0, 1, 0.5);
      const Real rate = quotient(speed.along[axis] * share, this->gapAt(s, axis));
      const Vector3<Real> below = speedBeside(axis, -1);
      const Vector3<Real> above = speedBeside(axis, 1);
      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) {
        const Real change = above.along[a] - below.along[a];
        start.turn.along[a] = axis == 0 ? rate * change : start.turn.along[a] + rate * change;
      }
    }
    return start;
  }

  /// Where the path is after two thirds of the time.
  template <class GapsAlong>
  KINEMA_HOST_DEVICE Vector3<Real> probeOf(const Start& start, Real time, const GapsAlong& gaps) const {
    Vector3<Real> speed;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a)
      speed.along[a] = start.speed.along[a] + time * Real(1. / 3) * start.turn.along[a];
    return this->moved({}, speed, time * Real(2. / 3), gaps);
  }

  template <class GapsAlong>
  KINEMA_HOST_DEVICE Vector3<Real> headingOf(const Start& start, Vector3<Real> probed, Real time,
                                             const GapsAlong& gaps) const {
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) probed.along[a] = mix(start.speed.along[a], probed.along[a], Real(0.75));
    return this->moved({}, probed, time, gaps);
  }

  /// A path ends next to its probe, so it is clear of solids if its sample and its probe are.
  KINEMA_HOST_DEVICE Real misfitAt(const Sample& s, const Vector3<Real>& probe, Real misfit) const {
    if constexpr (!isGuarded(Mode)) return misfit;
    const Links around = Cell<Real, Mode, Flat>(this->lattice, this->links, s, probe).links;
    return choose<Real>(this->links[s.index] == allLinksOpen, choose<Real>(around == allLinksOpen, misfit, 1),
                        0);
  }

  /// A sharp turn counts too, so that a trusted probe is always under two samples away.
  KINEMA_HOST_DEVICE Real misfitOf(const Sample& s, const Start& start, const Vector3<Real>& probed,
                                   Real time) const {
    Real misfit = 0;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!hasAxis<Flat>(a)) continue;
      const Real foreseen = time * Real(2. / 3) * start.turn.along[a];
      const Real unforeseen = probed.along[a] - start.speed.along[a] - foreseen;
      const Real perSample = isGuarded(Mode) ? this->axes[a].inverseGap[s.at[a]] : 1;
      misfit = larger(misfit, perSample * larger(std::fabs(unforeseen), std::fabs(foreseen) * Real(1. / 20)));
    }
    return misfit * std::fabs(time);
  }
};

/// The paths of part of a step, from those of the whole `step`: a cubic through the departure, the sample and
/// the arrival, with the sample's velocity. The axes are even. It may work in place.
template <class Real, Sampling Mode, bool Flat>
struct ShortenPaths : EstimatePaths<Real, Mode, Flat> {
  const Real* wholePaths[2][3];
  Real fraction;

  template <int Inner>
  KINEMA_HOST_DEVICE PathEstimate<Real> compute(const Sample& s) const {
    const Vector3<Real> speed = this->ifClear(s, this->speedAt(s.index));
    PathEstimate<Real> estimate{};
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!hasAxis<Flat>(a)) continue;
      const Real straight = speed.along[a] * this->step;
      const Real arrival = wholePaths[1][a][s.index];
      const Real bendBack = wholePaths[0][a][s.index] + straight;
      const Real bendOn = choose(isNan(arrival), bendBack, arrival - straight);
      const Real bend = (bendOn + bendBack) / 2 * fraction;
      const Real odd = straight + (bendOn - bendBack) / 2 * fraction * fraction;
      estimate.ways[0].along[a] = (bend - odd) * fraction;
      estimate.ways[1].along[a] = (bend + odd) * fraction;
      estimate.misfit =
          larger(estimate.misfit, choose<Real>(isNan(arrival), 1, std::fabs(bendOn - bendBack)));
    }
    if constexpr (isGuarded(Mode)) {
      estimate.misfit = choose<Real>(this->links[s.index] == 0, 0, estimate.misfit);
      estimate.misfit = larger(estimate.misfit, this->misfitBesideSolids(s));
    }
    KINEMA_UNROLL
    for (int way = 0; way < 2; ++way) estimate.ways[way] = this->restOf(s, estimate.ways[way], way);
    return estimate;
  }
};

}  // namespace kinema

// The instantiations that each back end compiles. It passes in a macro that instantiates its launcher.
// clang-format off
#define KINEMA_ESTIMATING_OPERATIONS(RUN, Real, Flat) \
  RUN(ProbePaths<Real, Sampling::Plain, Flat>) RUN(ProbePaths<Real, Sampling::Guarded, Flat>) \
  RUN(ShortenPaths<Real, Sampling::Plain, Flat>) RUN(ShortenPaths<Real, Sampling::Guarded, Flat>)
// clang-format on
