// Grid operations that look at one sample each.
#pragma once

#include "math/links.h"

namespace kinema {

/// Files mark missing data with values at least this large. The margin admits 1e20 rounded to a float.
inline constexpr double smallestFillValue = 0.999999e20;

/// NaN, or a finite value whose magnitude is `fillFrom` or more.
template <class Real>
KINEMA_HOST_DEVICE bool isMissing(Real value, Real fillFrom) {
  return both(!(std::fabs(value) < fillFrom), std::fabs(value) != infinity<Real>);
}

/// The base of an operation that writes one value a sample.
template <class Value>
struct Pointwise {
  static constexpr int reach = 0;
  Lattice lattice;
  Value* out;

  KINEMA_HOST_DEVICE void store(std::int64_t index, Value result) const { out[index] = result; }
};

template <class Value>
struct Fill : Pointwise<Value> {
  Value value;

  template <int Inner>
  KINEMA_HOST_DEVICE Value compute(const Sample&) const {
    return value;
  }
};

/// Writes one component of an array of tuples.
template <class Real>
struct Interleave : Pointwise<Real> {
  const Real* in;
  int components;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    return in[s.index];
  }

  KINEMA_HOST_DEVICE void store(std::int64_t index, Real result) const {
    this->out[index * components] = result;
  }
};

template <class Real>
struct Blend : Pointwise<Real> {
  const Real* from;
  const Real* to;
  Real weight;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    return mix(from[s.index], to[s.index], weight);
  }
};

/// Adds the samples whose value is missing to the solids in `out`.
template <class Real>
struct MarkMissing : Pointwise<std::uint8_t> {
  const Real* values;
  Real fillFrom;

  template <int Inner>
  KINEMA_HOST_DEVICE std::uint8_t compute(const Sample& s) const {
    return out[s.index] | std::uint8_t(isMissing(values[s.index], fillFrom));
  }
};

struct MarkSolids : Pointwise<std::uint8_t> {
  const std::uint8_t* more;

  template <int Inner>
  KINEMA_HOST_DEVICE std::uint8_t compute(const Sample& s) const {
    return out[s.index] | more[s.index];
  }
};

/// Gives fluid points on a Fixed Value face that value.
template <class Real>
struct PinFaces : Pointwise<Real> {
  const Real* in;
  const Links* links;  ///< null without solids
  FaceValues<Real> faces;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    Real value = in[s.index];
    if (links != nullptr && links[s.index] == 0) return value;
    const Lattice& grid = this->lattice;
    FaceClaim<Real> held{value, 0};
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      held = stronger(held, faces.claim(grid, axis, s.at[axis], grid.firstFree[axis], grid.lastFree[axis]));
    return held.value;
  }
};

/// Finds the largest usable value, minus the smallest, and whether any is missing or infinite.
template <class Real, bool FluidOnly>
struct SurveyValues {
  static constexpr int reach = 0;
  Lattice lattice;
  const Real* values;
  const Links* links;
  Real fillFrom;

  template <int Inner>
  KINEMA_HOST_DEVICE Maxima<Real> compute(const Sample& s) const {
    const Real value = values[s.index];
    const bool counts = !FluidOnly || links[s.index] != 0;
    const bool usable = both(counts, std::fabs(value) < fillFrom);
    return {{choose(usable, value, -infinity<Real>), choose(usable, -value, -infinity<Real>),
             choose<Real>(both(counts, isMissing(value, fillFrom)), 1, 0),
             choose<Real>(both(counts, std::fabs(value) == infinity<Real>), 1, 0)}};
  }
};

/// Finds whether a value that began finite no longer is.
template <class Real>
struct SurveyOverflow {
  static constexpr int reach = 0;
  Lattice lattice;
  const Real* initial;
  const Real* values;

  template <int Inner>
  KINEMA_HOST_DEVICE Maxima<Real> compute(const Sample& s) const {
    return {{choose<Real>(both(isFinite(initial[s.index]), !isFinite(values[s.index])), 1, 0)}};
  }
};

}  // namespace kinema
