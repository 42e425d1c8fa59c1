// Solves dc/dt + div(uc) = 0 by finite volumes, one axis at a time, with limited third-order fluxes.
//
// A sweep along one axis compresses even a flow without divergence. So the sweeps carry the resulting
// density, and c divided by that density, in which they make no new extremes; the last sweep multiplies the
// two. Without that product, they solve dc/dt + u·grad c = 0.
#pragma once

#include "grid/axis_tables.h"
#include "grid/links.h"

namespace kinema {

/// The volume that crosses a sample's low and high face in a unit of time, along the axis.
template <class Real>
struct FaceFlows {
  Real low;
  Real high;
};

template <int Inner, class Real>
KINEMA_HOST_DEVICE FaceFlows<Real> faceFlows(const Lattice& lattice, const Sample& s, int axis,
                                             const AxisTables<Real>& tables, const Real* velocity,
                                             Links links) {
  const int at = s.at[axis];
  const Real own = velocity[s.index];
  const Real low = mix(velocity[lattice.neighbour<Inner>(s, axis, -1)], own, tables.fraction[at - 1]);
  const Real high = mix(own, velocity[lattice.neighbour<Inner>(s, axis, 1)], tables.fraction[at]);
  return {choose<Real>(isOpen(links, axis, -1), low * tables.area[at - 1], 0),
          choose<Real>(isOpen(links, axis, 1), high * tables.area[at], 0)};
}

/// The flux through a face minus the upwind flux (`flow` times the upwind value), given the masses and the
/// four values around it. The samples on both sides of a face pass the same arguments, so a thread that has
/// both computes it once.
template <class Real>
KINEMA_HOST_DEVICE Real fluxCorrection(Real flow, Real massBelow, Real massAbove, Real farBelow, Real below,
                                       Real above, Real farAbove) {
  const bool rises = flow > 0;
  const Real mass = choose(rises, massBelow, massAbove);
  const Real behind = choose(rises, below - farBelow, farAbove - above);
  const Real ahead = above - below;
  const Real swept = std::fabs(flow);
  const Real courant = smaller<Real>(quotient(swept, mass), 1);
  const Real slope = (2 - courant) * std::fabs(ahead) + (1 + courant) * std::fabs(behind);
  const Real thirdOrder = (1 - courant) * Real(1. / 6) * slope;
  // The cell may also be draining through its other face, so no more than half of it may leave here.
  const Real room = clampTo<Real>(mass - swept, 0, mass / 2);
  const Real limited = smaller(swept * smaller(thirdOrder, std::fabs(ahead)), room * std::fabs(behind));
  const Real monotone = choose<Real>((behind > 0) == (ahead > 0), limited, 0);
  return std::copysign(monotone, ahead);
}

enum class SweepPhase { First, Middle, Last };

template <class Real, int Axis, SweepPhase Phase, bool Masked>
struct Sweep {
  static constexpr int reach = 2;
  Lattice lattice;
  AxisTables<Real> tables;
  const Links* links;
  const Real* velocity;
  Real step;
  FaceValues<Real> faces;
  const Real* in;
  const Real* densityIn;
  Real* out;
  Real* densityOut;

  struct Result {
    Real value;
    Real density;
  };

  template <int Inner>
  KINEMA_HOST_DEVICE Result compute(const Sample& s) const {
    const Links ownLinks = linksAt(s.index);
    const std::int64_t below = lattice.neighbour<Inner>(s, Axis, -1);
    const std::int64_t above = lattice.neighbour<Inner>(s, Axis, 1);
    const Real own = in[s.index];
    const Real back1 = choose(isOpen(ownLinks, Axis, -1), valueAt<Inner>(s, -1), own);
    const Real back2 = choose(isOpen(ownLinks & linksAt(below), Axis, -1), valueAt<Inner>(s, -2), back1);
    const Real ahead1 = choose(isOpen(ownLinks, Axis, 1), valueAt<Inner>(s, 1), own);
    const Real ahead2 = choose(isOpen(ownLinks & linksAt(above), Axis, 1), valueAt<Inner>(s, 2), ahead1);

    const int at = s.at[Axis];
    const Real density = densityAt(s.index);
    const Real mass = density * tables.volume[at];
    const FaceFlows<Real> flows = faceFlows<Inner>(lattice, s, Axis, tables, velocity, ownLinks);
    const Real low = flows.low * step;
    const Real high = flows.high * step;

    // Fluxes are taken relative to the sample's own value, which keeps a constant field exact.
    const Real massBelow = densityAt(below) * tables.volume[at - 1];
    const Real massAbove = densityAt(above) * tables.volume[at + 1];
    const Real gainedLow = choose<Real>(low > 0, low * (back1 - own), 0) +
                           fluxCorrection(low, massBelow, mass, back2, back1, own, ahead1);
    const Real lostHigh = choose<Real>(high < 0, high * (ahead1 - own), 0) +
                          fluxCorrection(high, mass, massAbove, back1, own, ahead1, ahead2);

    const Real inverseVolume = quotient<Real>(1, tables.volume[at]);
    const Real gained = (gainedLow - lostHigh) * inverseVolume;
    const Real newDensity = density + (low - high) * inverseVolume;
    const Real value =
        Phase == SweepPhase::Last ? newDensity * own + gained : own + quotient(gained, newDensity);
    const bool evolves = both(lattice.isFree<Inner>(s), ownLinks != 0);
    return {choose(evolves, value, own), choose<Real>(evolves, newDensity, 1)};
  }

  KINEMA_HOST_DEVICE void store(std::int64_t index, const Result& result) const {
    out[index] = result.value;
    if constexpr (Phase != SweepPhase::Last) densityOut[index] = result.density;
  }

  KINEMA_HOST_DEVICE Links linksAt(std::int64_t index) const { return Masked ? links[index] : ~Links(0); }

  KINEMA_HOST_DEVICE Real densityAt(std::int64_t index) const {
    return Phase == SweepPhase::First ? 1 : densityIn[index];
  }

  template <int Inner>
  KINEMA_HOST_DEVICE Real valueAt(const Sample& s, int offset) const {
    return choose(lattice.isGhost<Inner>(s, Axis, offset), faces.value[Axis][offset > 0],
                  in[lattice.neighbour<Inner>(s, Axis, offset)]);
  }
};

/// Finds the inverse of the longest step in which no sweep, in any order, takes more from a cell than the
/// earlier ones have left. `direction` is -1 for a backward run.
template <class Real, bool Masked>
struct MaxOutflow {
  struct Largest {
    double rate;
  };

  static constexpr int reach = 1;
  Lattice lattice;
  AxisTables<Real> axes[3];
  const Links* links;
  const Real* velocity[3];
  Real direction[3];  ///< 0 for an axis that the grid does not have

  template <int Inner>
  KINEMA_HOST_DEVICE Maxima<Real> compute(const Sample& s) const {
    Real outflow = 0;
    Real thinning = 0;
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const FaceFlows<Real> flows =
          faceFlows<Inner>(lattice, s, axis, axes[axis], velocity[axis], Masked ? links[s.index] : ~Links(0));
      const Real scale = direction[axis] / axes[axis].volume[s.at[axis]];
      outflow = larger(outflow, larger<Real>(flows.high * scale, 0) + larger<Real>(-flows.low * scale, 0));
      thinning += larger<Real>((flows.high - flows.low) * scale, 0);
    }
    return {{choose<Real>(lattice.isFree<Inner>(s), outflow + thinning, 0)}};
  }
};

}  // namespace kinema

// The instantiations that each back end compiles. It passes in a macro that instantiates its launcher.
// clang-format off
#define KINEMA_SWEEP_OPERATIONS(RUN, REDUCE, Real) \
  KINEMA_SWEEPS_ALONG(RUN, Real, 0) KINEMA_SWEEPS_ALONG(RUN, Real, 1) KINEMA_SWEEPS_ALONG(RUN, Real, 2) \
  REDUCE(MaxOutflow<Real, false>) REDUCE(MaxOutflow<Real, true>)
#define KINEMA_SWEEPS_ALONG(RUN, Real, axis) \
  RUN(Sweep<Real, axis, SweepPhase::First, false>) RUN(Sweep<Real, axis, SweepPhase::First, true>) \
  RUN(Sweep<Real, axis, SweepPhase::Middle, false>) RUN(Sweep<Real, axis, SweepPhase::Middle, true>) \
  RUN(Sweep<Real, axis, SweepPhase::Last, false>) RUN(Sweep<Real, axis, SweepPhase::Last, true>)
// clang-format on
