// What the flow does at the faces of a grid. These operations run over one face's samples, in place, so that
// the kernels that cover the whole grid need no tests for them.
#pragma once

#include "advection/conservative_sweep.h"
#include "grid/interpolation.h"

namespace kinema {

/// A velocity with the geometry that it lies on.
template <class Real>
struct GridFlow {
  Lattice lattice;
  AxisTables<Real> axes[3];
  const Links* links;       ///< null without solids
  const Real* velocity[3];  ///< null for an axis that the grid lacks

  KINEMA_HOST_DEVICE Links linksAt(const Sample& s) const {
    return links != nullptr ? links[s.index] : ~Links(0);
  }
  KINEMA_HOST_DEVICE Real volumeAt(const Sample& s, int axis) const { return axes[axis].volume[s.at[axis]]; }

  KINEMA_HOST_DEVICE FaceFlows<Real> flowsAt(const Sample& s, int axis) const {
    if (velocity[axis] == nullptr) return {0, 0};
    return faceFlows<0>(lattice, s, axis, axes[axis], velocity[axis], linksAt(s));
  }

  /// Adds in the world's order of the axes, so that it rounds alike however the grid is stored.
  KINEMA_HOST_DEVICE Real sumOverAxes(const Real (&terms)[3]) const {
    const int* order = lattice.precedence;
    if (order[0] > larger(order[1], order[2])) return terms[1] + terms[2] + terms[0];
    return order[1] > order[2] ? terms[0] + terms[2] + terms[1] : terms[0] + terms[1] + terms[2];
  }

  KINEMA_HOST_DEVICE Real divergenceAt(const Sample& s) const {
    Real terms[3];
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const FaceFlows<Real> flows = flowsAt(s, axis);
      terms[axis] = (flows.high - flows.low) / volumeAt(s, axis);
    }
    return sumOverAxes(terms);
  }
};

/// The samples on one face, each with its neighbour inside, over a step of signed length.
template <class Real>
struct FaceFlow : GridFlow<Real> {
  int axis;
  int side;
  Real step;

  KINEMA_HOST_DEVICE std::int64_t count() const {
    return std::int64_t(width()) * this->lattice.size[axis == 2 ? 1 : 2];
  }
  KINEMA_HOST_DEVICE int inward() const { return 1 - 2 * side; }

  KINEMA_HOST_DEVICE int width() const { return this->lattice.size[axis == 0 ? 1 : 0]; }

  KINEMA_HOST_DEVICE Sample sampleAt(std::int64_t item, int depth) const {
    const int rowLength = width();
    return sampleAt(int(item % rowLength), int(item / rowLength), depth);
  }

  KINEMA_HOST_DEVICE Sample sampleAt(int fast, int slow, int depth) const {
    const Lattice& grid = this->lattice;
    const int normal = side == 0 ? depth : grid.size[axis] - 1 - depth;
    if (axis == 0) return grid.sample(normal, fast, slow);
    return axis == 1 ? grid.sample(fast, normal, slow) : grid.sample(fast, slow, normal);
  }

  KINEMA_HOST_DEVICE bool passesTo(const Sample& outer, const Sample& inner) const {
    return isOpen(this->linksAt(outer), axis, inward()) && this->lattice.template isFree<0>(inner);
  }

  /// The Courant number: the fraction of the gap to its neighbour that a sample's fluid moves inward.
  KINEMA_HOST_DEVICE Real courantAt(const Sample& outer) const {
    return this->velocity[axis][outer.index] * step * Real(inward()) /
           this->axes[axis].gap[outer.at[axis] - side];
  }

  /// The bounds of `also`, a sample's value and the values of its fluid neighbours.
  KINEMA_HOST_DEVICE ValueBounds<Real> boundsAround(const Real* values, const Sample& s, Real also) const {
    ValueBounds<Real> bounds{smaller(also, values[s.index]), larger(also, values[s.index])};
    KINEMA_UNROLL
    for (int face = 0; face < 6; ++face) {
      const int way = 2 * (face % 2) - 1;
      if (!isOpen(this->linksAt(s), face / 2, way)) continue;
      const Real value = values[this->lattice.template neighbour<0>(s, face / 2, way)];
      bounds = {smaller(bounds.low, value), larger(bounds.high, value)};
    }
    return bounds;
  }
};

/// Prepares the points of a Fixed Value inlet for a step that follows a reaction. The fluid inside has then
/// reacted for that long already, so the fixed value belongs as far upstream as the step will carry it.
template <class Real>
struct ShiftInletUpstream : FaceFlow<Real> {
  Real* values;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    apply(this->sampleAt(item, 0), this->sampleAt(item, 1));
  }

  KINEMA_HOST_DEVICE void apply(const Sample& outer, const Sample& inner) const {
    if (!this->passesTo(outer, inner)) return;
    const Real courant = this->courantAt(outer);
    if (courant > 0)
      values[outer.index] = mix(values[outer.index], values[inner.index], courant / (1 + courant));
  }
};

/// Runs after the sweeps, at a face whose points hold a fixed value. The sweeps see no slope upstream of the
/// face, and take the upwind value; this adds the rest of a second-order flux.
template <class Real>
struct CorrectInlet : FaceFlow<Real> {
  const Real* before;
  Real* after;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    apply(this->sampleAt(item, 0), this->sampleAt(item, 1));
  }

  KINEMA_HOST_DEVICE void apply(const Sample& outer, const Sample& inner) const {
    if (!this->passesTo(outer, inner)) return;
    const FaceFlows<Real> flows = this->flowsAt(inner, this->axis);
    const Real entered = (this->side == 0 ? flows.low : -flows.high) * this->step;
    if (!(entered > 0)) return;
    const Real toMiddle = (1 - clampTo<Real>(this->courantAt(outer), 0, 1)) / 2;
    const Real gained = entered * toMiddle * (before[inner.index] - before[outer.index]);
    const ValueBounds<Real> bounds = this->boundsAround(before, inner, after[inner.index]);
    after[inner.index] =
        clampTo(after[inner.index] + gained / this->volumeAt(inner, this->axis), bounds.low, bounds.high);
  }
};

/// Runs after the sweeps, at a Zero Gradient face, where they use the outermost sample's value for the flux.
template <class Real>
struct CorrectOpenFace : FaceFlow<Real> {
  bool isZeroGradient[3][2];
  bool onPoints;
  bool compresses;
  ValueBounds<Real> inflowRange;
  const Real* before;
  Real* after;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    apply(this->sampleAt(item, 0), this->sampleAt(item, 1));
  }

  KINEMA_HOST_DEVICE void apply(const Sample& outer, const Sample& inner) const {
    if (this->linksAt(outer) == 0 || !this->lattice.template isFree<0>(outer)) return;
    const Real courant = this->courantAt(outer);
    if (courant > 0 && compresses) correctInflow(outer, inner);
    if (courant < 0 && onPoints && this->passesTo(outer, inner)) correctOutflow(outer, inner, -courant);
  }

private:
  /// The fraction of a sample's volume that enters from outside in a step, and the axis that brings the most.
  struct Inflow {
    Real fraction;
    int axis;
  };

  KINEMA_HOST_DEVICE Inflow inflowAt(const Sample& s) const {
    const Lattice& grid = this->lattice;
    Inflow inflow{0, -1};
    Real fractions[3] = {};
    Real most = 0;
    int precedence = 0;
    KINEMA_UNROLL
    for (int face = 0; face < 6; ++face) {
      const int a = face / 2;
      if (!isZeroGradient[a][face % 2] || s.at[a] != face % 2 * (grid.size[a] - 1)) continue;
      const FaceFlows<Real> flows = this->flowsAt(s, a);
      const Real fraction = (face % 2 == 0 ? flows.low : -flows.high) * this->step / this->volumeAt(s, a);
      if (!(fraction > 0)) continue;
      fractions[a] += fraction;
      if (fraction < most || (fraction == most && grid.precedence[a] < precedence)) continue;
      most = fraction;
      precedence = grid.precedence[a];
      inflow.axis = a;
    }
    inflow.fraction = this->sumOverAxes(fractions);
    return inflow;
  }

  // If the sample were compressed, it would draw in more at its new value, and so grow without bound. So its
  // neighbour takes the compression, and what enters stays within `inflowRange`.
  KINEMA_HOST_DEVICE void correctInflow(const Sample& outer, const Sample& inner) const {
    const Real compression = -this->divergenceAt(outer) * this->step;
    const Real swept = after[outer.index];
    if (compression == 0 && swept >= inflowRange.low && swept <= inflowRange.high) return;
    const Inflow inflow = inflowAt(outer);
    if (inflow.axis != this->axis) return;

    // The limits let the correction fade out as the face becomes a wall, where nothing may be gained or lost.
    const bool handsOn = this->passesTo(outer, inner) && inflowAt(inner).axis < 0;
    const Real most = inflow.fraction * (handsOn ? 10 : 1);
    const Real relief = clampTo(compression, -most, most) / (1 + compression);
    const Real relieved = swept - relief * swept;
    const Real value = mix(relieved, clampTo(relieved, inflowRange.low, inflowRange.high),
                           smaller<Real>(inflow.fraction, 1));
    after[outer.index] = value;
    if (!handsOn) return;

    const Real old = after[inner.index];
    const Real sum =
        old + relief * swept * this->volumeAt(outer, this->axis) / this->volumeAt(inner, this->axis);
    after[inner.index] = old >= 0 && swept >= 0   ? larger<Real>(sum, 0)
                         : old <= 0 && swept <= 0 ? smaller<Real>(sum, 0)
                                                  : sum;
  }

  // What leaves has the value that reaches the face in the middle of the step.
  KINEMA_HOST_DEVICE void correctOutflow(const Sample& outer, const Sample& inner, Real courant) const {
    const FaceFlows<Real> flows = this->flowsAt(outer, this->axis);
    const Real left = (this->side == 0 ? -flows.low : flows.high) * this->step;
    const Real kept = left * courant / 2 * (before[outer.index] - before[inner.index]);
    const Real swept = after[outer.index];
    const Real value = swept + kept / this->volumeAt(outer, this->axis);
    if ((value - swept) * (before[outer.index] - value) >= 0) {
      after[outer.index] = value;
      return;
    }
    const ValueBounds<Real> bounds = this->boundsAround(before, outer, swept);
    after[outer.index] = clampTo(value, bounds.low, bounds.high);
  }
};

}  // namespace kinema
