// Finite-volume diffusion. Tables of weights carry the spacing, the metric and the half cells at the faces.
#pragma once

#include "grid/kernels/pointwise.h"

namespace kinema {

enum class Material {
  Uniform,
  Masked,     ///< uniform, with solids
  Varying,    ///< has a resistivity, 1 / diffusivity, which is infinite in solids
  Insulating  ///< only the sources act
};

template <class Real>
struct DiffusionWeights {
  /// The weights of the differences to the low and the high neighbour, scaled so that a sample's sum is at
  /// most 1.
  const Real* toward[3][2];
  /// Along axes 1 and 2, a factor on the weights of axis 0: meridians converge toward the poles.
  const Real* across[3];
  const Real* fraction[3];
};

/// `base` + `weight` times an array. Where there is none, any array stands in with a weight of 0, which costs
/// a pass less than a test would.
template <class Real>
struct ScaledPlane {
  const Real* values;
  Real weight;
  Real base;

  KINEMA_HOST_DEVICE Real operator[](std::int64_t index) const { return base + weight * values[index]; }
};

/// Sources and a capacity. The gain and the loss are those of the whole pass.
template <class Real>
struct PassSources {
  ScaledPlane<Real> gain;
  ScaledPlane<Real> loss;
  ScaledPlane<Real> capacity;
  Links alwaysFluid;  ///< not 0 without solids, when `links` is a stand-in too
};

/// The part of a plain step's change that survives a loss of `lost` over the step, which is at most 1. It
/// makes decay exact, and leaves a steady state where it is.
template <class Real>
KINEMA_HOST_DEVICE Real survivingFraction(Real lost) {
  return quotient<Real>(1, 1 + lost * (Real(0.5) + lost * Real(1. / 12)));
}

/// A plain step, `in + rate·L(in)`, or a stage of a super-step, which works on increments:
/// `rate·L(in) + inWeight·in + olderWeight·older + firstWeight·first`. `out` may be `older`.
template <class Real, Material Kind, bool IsStage, bool HasSources = false>
struct Diffuse : Pointwise<Real> {
  static constexpr int reach = Kind == Material::Insulating ? 0 : 1;
  DiffusionWeights<Real> weights;
  const Links* links;
  const Real* resistivity[3];  ///< the same array thrice, unless it is on faces
  int resistorsApart;          ///< 1 sample; 0 on faces, where both halves are the same
  FaceValues<Real> faces;
  const Real* in;
  Real rate;
  Real inWeight;
  const Real* older;
  Real olderWeight;
  const Real* first;
  Real firstWeight;
  PassSources<Real> sources;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    const Real own = in[s.index];
    const Real alongRow = inflow<Inner>(s, own, 0, 0) + inflow<Inner>(s, own, 0, 1);
    Real laplacian = alongRow * (weights.across[1][s.at[1]] * weights.across[2][s.at[2]]);
    KINEMA_UNROLL
    for (int face = 2; face < 6; ++face) laplacian += inflow<Inner>(s, own, face / 2, face % 2);

    bool evolves = this->lattice.template isFree<Inner>(s);
    if constexpr (Kind == Material::Masked) evolves = both(evolves, links[s.index] != 0);
    if constexpr (Kind >= Material::Varying && HasSources) {
      evolves = both(evolves, (links[s.index] | sources.alwaysFluid) != 0);
    } else if constexpr (Kind == Material::Varying) {
      Real openFaces = 0;
      KINEMA_UNROLL
      for (int face = 0; face < 6; ++face) {
        openFaces += choose<Real>(resistance<Inner>(s, face / 2, face % 2) < infinity<Real>, 1, 0);
      }
      evolves = both(evolves, openFaces > 0);
    }
    if constexpr (HasSources) {
      const Real perCapacity = quotient<Real>(1, sources.capacity[s.index]);
      const Real loss = sources.loss[s.index];
      const Real change =
          ((Kind == Material::Insulating ? 0 : rate * laplacian) + (sources.gain[s.index] - loss * own)) *
          perCapacity;
      if constexpr (!IsStage)
        return choose(evolves, own + change * survivingFraction(loss * perCapacity), own);
      const Real history = inWeight * own + olderWeight * older[s.index] + firstWeight * first[s.index];
      return choose<Real>(evolves, change + history, 0);
    } else if constexpr (IsStage) {
      const Real history = inWeight * own + olderWeight * older[s.index] + firstWeight * first[s.index];
      return choose<Real>(evolves, rate * laplacian + history, 0);
    } else {
      return choose(evolves, own + rate * laplacian, own);
    }
  }

  template <int Inner>
  KINEMA_HOST_DEVICE Real inflow(const Sample& s, Real own, int axis, int side) const {
    if constexpr (Kind == Material::Insulating) return 0;
    const int step = 2 * side - 1;
    const std::int64_t index = this->lattice.template neighbour<Inner>(s, axis, step);
    Real other =
        choose(this->lattice.template isGhost<Inner>(s, axis, step), faces.value[axis][side], in[index]);
    Real weight = weights.toward[axis][side][s.at[axis]];
    if constexpr (Kind == Material::Masked) other = choose(isOpen(links[s.index], axis, step), other, own);
    if constexpr (Kind == Material::Varying) {
      const Real across = resistance<Inner>(s, axis, side);
      other = choose(across < infinity<Real>, other, own);
      weight = quotient(weight, across);
    }
    return weight * (other - own);
  }

  /// The two half cells are resistors in series, which gives the right flux across a jump in diffusivity.
  template <int Inner>
  KINEMA_HOST_DEVICE Real resistance(const Sample& s, int axis, int side) const {
    const std::int64_t other = this->lattice.template neighbour<Inner>(s, axis, 2 * side - 1);
    const std::int64_t low = side == 0 ? other : s.index;
    const std::int64_t high = low + (side == 0 ? s.index - other : other - s.index) * resistorsApart;
    const Real lowFraction = weights.fraction[axis][s.at[axis] + side - 1];
    return lowFraction * resistivity[axis][low] + (1 - lowFraction) * resistivity[axis][high];
  }
};

/// Ends a super-step. Diffusion makes no new extremes, so the bounds only remove what the method adds.
template <class Real>
struct AddIncrement : Pointwise<Real> {
  const Real* start;
  const Real* increment;
  Real low;
  Real high;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    const Real value = start[s.index];
    const Real change = increment[s.index];
    // An overflow must stay visible, not be clamped away.
    const Real sum = choose(isFinite(change), clampTo(value + change, low, high), change);
    return choose(change == 0, value, sum);
  }
};

}  // namespace kinema

// The instantiations that each back end compiles. It passes in a macro that instantiates its launcher.
// clang-format off
#define KINEMA_DIFFUSION_OPERATIONS(RUN, Real) \
  RUN(Diffuse<Real, Material::Uniform, false>) RUN(Diffuse<Real, Material::Uniform, true>) \
  RUN(Diffuse<Real, Material::Masked, false>) RUN(Diffuse<Real, Material::Masked, true>) \
  RUN(Diffuse<Real, Material::Varying, false>) RUN(Diffuse<Real, Material::Varying, true>) \
  RUN(AddIncrement<Real>)
#define KINEMA_DIFFUSION_WITH_SOURCES(RUN, Real) \
  RUN(Diffuse<Real, Material::Uniform, false, true>) RUN(Diffuse<Real, Material::Uniform, true, true>) \
  RUN(Diffuse<Real, Material::Masked, false, true>) RUN(Diffuse<Real, Material::Masked, true, true>) \
  RUN(Diffuse<Real, Material::Varying, false, true>) RUN(Diffuse<Real, Material::Varying, true, true>) \
  RUN(Diffuse<Real, Material::Insulating, false, true>)
// clang-format on
