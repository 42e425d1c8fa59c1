// Follows the flow from every sample, to find where its value comes from. For a steady flow that is done
// once, and each step is then one interpolation. Offsets are in samples, so steps need no geometry.
#pragma once

#include "grid/axis_tables.h"
#include "grid/interpolation.h"

namespace kinema {

/// The most samples that one Trace may cross.
KINEMA_HOST_DEVICE constexpr double longestTrace(Sampling sampling) {
  return isGuarded(sampling) ? 2 : 3;
}

/// How much of a path is to come from Runge-Kutta rather than from an estimate (see estimated_paths.h).
/// Round-off may change it by one, which with 8 bits would move a path by 1e-5 of a sample.
using Doubt = std::uint16_t;
inline constexpr int fullDoubt = 65535;

/// Advances the offsets by one fourth-order Runge-Kutta step, in place. A path stops short of a solid and
/// is held within the domain. With `marksLost`, such a path gets NaN in component 0 instead.
///
/// With `doubts`, the offsets are estimates of whole paths instead. Those in doubt are traced from their
/// start, in `pieces` steps, and mixed with their estimates.
template <class Real, Sampling Mode, bool Flat>
struct Trace {
  static constexpr int reach = 0;
  Lattice lattice;
  AxisTables<Real> axes[3];
  const Links* links;
  const Real* velocity[3];  ///< in mean spacings per unit of time
  Texture velocityTexture;
  Real* offsets[3];
  Real step;
  bool marksLost;
  bool isUneven;
  const Doubt* doubts = nullptr;
  int pieces = 1;

  KINEMA_HOST_DEVICE bool mends() const {
    return (Mode == Sampling::Plain || Mode == Sampling::Guarded) && doubts != nullptr;
  }

  template <int Inner>
  KINEMA_HOST_DEVICE Vector3<Real> compute(const Sample& s) const {
    if (mends() && doubts[s.index] == 0) return {};
    Vector3<Real> path = mends() ? Vector3<Real>{} : stored(s.index);
    int left = mends() ? pieces : 1;
    do {
      const Vector3<Real> start = startOf(path);
      const auto gaps = [&](int axis) { return gapsAround(s, axis, start.along[axis]); };
      const Vector3<Real> k1 = velocityAt(s, placed(s, start));
      const Vector3<Real> k2 = velocityAt(s, placed(s, moved(start, k1, step / 2, gaps)));
      const Vector3<Real> k3 = velocityAt(s, placed(s, moved(start, k2, step / 2, gaps)));
      const Vector3<Real> k4 = velocityAt(s, placed(s, moved(start, k3, step, gaps)));
      path = endOf<Inner>(s, path, moved(start, meanOf(k1, k2, k3, k4), step, gaps), marksLost);
    } while (--left > 0);
    return path;
  }

  KINEMA_HOST_DEVICE Vector3<Real> stored(std::int64_t index) const {
    return {{offsets[0][index], Flat ? 0 : offsets[1][index], offsets[2][index]}};
  }

  /// The offset at which earlier Runge-Kutta steps left a path, without the mark of being lost.
  KINEMA_HOST_DEVICE static Vector3<Real> startOf(Vector3<Real> path) {
    path.along[0] = choose<Real>(isNan(path.along[0]), 0, path.along[0]);
    return path;
  }

  KINEMA_HOST_DEVICE static Vector3<Real> meanOf(const Vector3<Real>& k1, const Vector3<Real>& k2,
                                                 const Vector3<Real>& k3, const Vector3<Real>& k4) {
    Vector3<Real> mean{};
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const Real base = k1.along[a];  // so that a uniform flow is exact
      mean.along[a] =
          base + ((k2.along[a] - base + k3.along[a] - base) * 2 + k4.along[a] - base) * Real(1. / 6);
    }
    return mean;
  }

  /// Where a path that heads for `end` comes to rest. Without `MeetsSolids`, the way there is known to be
  /// open.
  template <int Inner, bool MeetsSolids = isGuarded(Mode)>
  KINEMA_HOST_DEVICE Vector3<Real> endOf(const Sample& s, const Vector3<Real>& path, Vector3<Real> end,
                                         bool marks) const {
    Real strayed = choose<Real>(isNan(path.along[0]), 1, 0);  // an earlier piece may have lost the path
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!hasAxis<Flat>(axis)) continue;
      const Real held = heldInside(s, axis, end.along[axis], !marks);
      strayed = larger(strayed, std::fabs(held - end.along[axis]));
      end.along[axis] = held;
    }
    bool isFree = lattice.isFree<Inner>(s);
    if constexpr (isGuarded(Mode) && !MeetsSolids) isFree = both(isFree, links[s.index] != 0);
    const Real stopped = walk<MeetsSolids>(s, startOf(path), end, choose<Real>(isFree, 0, 1));
    strayed = larger(strayed, stopped);

    // Flow along a wall crosses it by round-off, which must not mark the path as lost.
    const Real allowed = marks ? Real(1e-3) : infinity<Real>;
    end.along[0] = choose(strayed > allowed, notANumber<Real>, end.along[0]);
    return end;
  }

  KINEMA_HOST_DEVICE void store(std::int64_t index, const Vector3<Real>& end) const {
    if (!mends()) return put(offsets, index, end);
    if (doubts[index] > 0) put(offsets, index, mended(index, end));
  }

  /// The share grows with the doubt, so that round-off cannot make a path jump from one method to the other.
  KINEMA_HOST_DEVICE Vector3<Real> mended(std::int64_t index, Vector3<Real> traced) const {
    const Vector3<Real> estimate = stored(index);
    const Real trust = Real(fullDoubt - doubts[index]) * (Real(1) / fullDoubt);
    const bool mixes = both(trust > 0, !isNan(estimate.along[0] + traced.along[0]));
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      traced.along[a] = choose(mixes, mix(traced.along[a], estimate.along[a], trust), traced.along[a]);
      traced.along[a] = choose(doubts[index] == 0, estimate.along[a], traced.along[a]);
    }
    return traced;
  }

  KINEMA_HOST_DEVICE static void put(Real* const (&planes)[3], std::int64_t index, const Vector3<Real>& end) {
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (hasAxis<Flat>(axis)) planes[axis][index] = end.along[axis];
    }
  }

  KINEMA_HOST_DEVICE Real heldInside(const Sample& s, int axis, Real offset, bool reachesGhosts) const {
    constexpr int unbounded = 1 << 20;
    const int below = lattice.periodic[axis] ? unbounded : int(both(reachesGhosts, lattice.ghost[axis][0]));
    const int above = lattice.periodic[axis] ? unbounded : int(both(reachesGhosts, lattice.ghost[axis][1]));
    return clampTo(offset, Real(-below - s.at[axis]), Real(lattice.size[axis] - 1 + above - s.at[axis]));
  }

  KINEMA_HOST_DEVICE Real withinPeriod(int axis, Real offset) const {
    const Real period = lattice.periodic[axis] ? Real(lattice.size[axis]) : 0;
    return offset - period * std::rint(offset * (1 / Real(lattice.size[axis])));
  }

  /// The offset, clamped to the grid and wrapped to less than a period.
  KINEMA_HOST_DEVICE Vector3<Real> placed(const Sample& s, Vector3<Real> offset) const {
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (hasAxis<Flat>(axis))
        offset.along[axis] = withinPeriod(axis, heldInside(s, axis, offset.along[axis], false));
    }
    return offset;
  }

  KINEMA_HOST_DEVICE Vector3<Real> velocityAt(const Sample& s, const Vector3<Real>& offset) const {
    const Cell<Real, Mode, Flat> cell(lattice, links, s, offset);
#ifdef __CUDA_ARCH__
    if constexpr (Mode == Sampling::Hardware) {
      if (!cell.wraps) {
        const auto texel = filtered<float4>(velocityTexture, s, offset);
        return {{texel.x, texel.y, texel.z}};
      }
    }
#endif
    Vector3<Real> result{};
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!hasAxis<Flat>(axis)) continue;
      Corners<Real> corners = cell.gather(velocity[axis]);
      if constexpr (isGuarded(Mode)) cell.applyWalls(corners);
      result.along[axis] = choose<Real>(cell.isInFluid(), cell.interpolate(corners), 0);
    }
    return result;
  }

  /// The gaps around the sample nearest to a path's start, as the tables give them.
  struct TabledGaps {
    const Real* gap;
    int nearest;

    KINEMA_HOST_DEVICE Real past(int samples, bool isBelow) const {
      return gap[nearest + choose(isBelow, -1 - samples, samples)];
    }
  };

  KINEMA_HOST_DEVICE TabledGaps gapsAround(const Sample& s, int axis, Real offset) const {
    return {axes[axis].gap, lattice.inside(axis, s.at[axis] + int(std::rint(offset)))};
  }

  /// `gapsAlong(axis)` gives the gaps around `offset`.
  template <class GapsAlong>
  KINEMA_HOST_DEVICE Vector3<Real> moved(Vector3<Real> offset, const Vector3<Real>& speed, Real time,
                                         const GapsAlong& gapsAlong) const {
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!hasAxis<Flat>(axis)) continue;
      const Real distance = speed.along[axis] * time;
      offset.along[axis] = isGuarded(Mode) && mayHold(isUneven)
                               ? movedOverGaps(gapsAlong(axis), offset.along[axis], distance)
                               : offset.along[axis] + distance;
    }
    return offset;
  }

  /// On an uneven axis. The move passes at most two samples, so there is nothing to search for.
  template <class Gaps>
  KINEMA_HOST_DEVICE static Real movedOverGaps(const Gaps& gaps, Real offset, Real distance) {
    const Real whole = std::rint(offset);
    const Real rest = offset - whole;
    const Real fromNearest = rest * gaps.past(0, rest < 0) + distance;
    Real left = std::fabs(fromNearest);
    Real samples = 0;
    KINEMA_UNROLL
    for (int passed = 0; passed < 3; ++passed) {
      const Real next = gaps.past(passed, fromNearest < 0);
      samples += clampTo<Real>(quotient(left, next), 0, passed < 2 ? 1 : Real(0.495));
      left -= next;
    }
    return whole + std::copysign(samples, fromNearest);
  }

  /// Wraps `end` to within a period, and pulls it back to the last fluid on the way to it. `stopped` is 0 or
  /// 1. A third of a move is under one sample, so it ends next to the sample that it left, whose links tell
  /// whether the way is open.
  template <bool MeetsSolids>
  KINEMA_HOST_DEVICE Real walk(const Sample& s, const Vector3<Real>& start, Vector3<Real>& end,
                               Real stopped) const {
    constexpr int strides = MeetsSolids ? 3 : 1;
    Vector3<Real> here = start;
    KINEMA_UNROLL
    for (int stride = 1; stride <= strides; ++stride) {
      Vector3<Real> there{};
      int bit = ownLink;
      KINEMA_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (!hasAxis<Flat>(axis)) continue;
        const Real ahead = stride == strides
                               ? end.along[axis]
                               : mix(start.along[axis], end.along[axis], Real(stride) / strides);
        there.along[axis] = withinPeriod(axis, ahead);
        // Rounding the wrapped offset, which is the one stored, leaves no tie that could skip a sample.
        const Real jump = std::rint(there.along[axis]) - std::rint(here.along[axis]);
        bit += int(withinPeriod(axis, jump)) * linkStride(axis);
      }
      if constexpr (MeetsSolids) {
        stopped = choose<Real>(hasLink(Cell<Real, Mode, Flat>(lattice, links, s, here).links, bit & 31),
                               stopped, 1);
      }
      KINEMA_UNROLL
      for (int axis = 0; axis < 3; ++axis)
        here.along[axis] = choose(stopped == 0, there.along[axis], here.along[axis]);
    }
    end = here;
    return stopped;
  }
};

}  // namespace kinema
