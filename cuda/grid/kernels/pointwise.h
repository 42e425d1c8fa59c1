// Grid operations that look at one sample each.
#pragma once

#include "grid/fill_values.h"
#include "grid/links.h"

namespace kinema {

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

template <class Real>
struct FillValueToNan : Pointwise<Real> {
  const Real* in;
  Real typed;
  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    return choose(isFillValue(in[s.index], typed), notANumber<Real>, in[s.index]);
  }
};

struct Widen : Pointwise<double> {
  const float* in;
  template <int Inner>
  KINEMA_HOST_DEVICE double compute(const Sample& s) const {
    return in[s.index];
  }
};

/// The largest diffusivity divided by each sample's, which is interpolated between two time steps.
template <class Real>
struct FindResistivity : Pointwise<Real> {
  const Real* from;
  const Real* to;
  Real weight;
  Real largest;
  const Links* links;  ///< null without solids
  int link;            ///< the link that must be open to conduct

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    const Real diffusivity = mix(from[s.index], to[s.index], weight);
    const bool conducts = diffusivity > 0 && (links == nullptr || hasLink(links[s.index], link));
    return conducts ? largest / diffusivity : infinity<Real>;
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

/// Runs over the repeated ends too, which have no links of their own.
struct MarkFluid : Pointwise<std::uint8_t> {
  Lattice linked;
  const Links* links;
  template <int Inner>
  KINEMA_HOST_DEVICE std::uint8_t compute(const Sample& s) const {
    const Sample first =
        linked.sample(linked.inside(0, s.at[0]), linked.inside(1, s.at[1]), linked.inside(2, s.at[2]));
    return std::uint8_t(links[first.index] != 0);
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

/// Finds the largest usable value, the negated smallest, and whether any is missing or infinite.
template <class Real, bool FluidOnly>
struct FindValueRange {
  struct Largest {
    double value;
    double negatedValue;
    double isMissing;
    double isInfinite;
  };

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
struct FindOverflow {
  struct Largest {
    double hasOverflowed;
  };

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

// The instantiations that each back end compiles. It passes in a macro that instantiates its launcher.
// clang-format off
#define KINEMA_POINTWISE_OPERATIONS(RUN, REDUCE) \
  RUN(FindLinks) RUN(MarkSolids) RUN(Fill<std::uint8_t>) RUN(Widen) RUN(MarkFluid) REDUCE(FindAnyFluid) \
  KINEMA_POINTWISE_IN(RUN, REDUCE, float) KINEMA_POINTWISE_IN(RUN, REDUCE, double)
#define KINEMA_POINTWISE_IN(RUN, REDUCE, Real) \
  RUN(Fill<Real>) RUN(Interleave<Real>) RUN(Blend<Real>) RUN(MarkMissing<Real>) RUN(FillValueToNan<Real>) \
  RUN(PinFaces<Real>) REDUCE(FindValueRange<Real, false>) REDUCE(FindValueRange<Real, true>) \
  REDUCE(FindOverflow<Real>) RUN(FindResistivity<Real>)
// clang-format on
