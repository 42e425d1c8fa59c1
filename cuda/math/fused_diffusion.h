// Several plain steps of diffusion in one pass over memory. A tile is read with a margin as wide as the steps
// reach, and stepped while it is in the cache or in registers. Every face becomes values and weights in that
// margin, and a solid becomes NaN, to which nothing flows; so the inner loops have no tests.
#pragma once

#include "math/diffusion_stencil.h"

namespace kinema {

template <class Real>
struct FusedDiffusion {
  /// What stands at a position along an axis, in the grid or past its faces.
  struct Place {
    int home;       ///< the sample whose value it starts with
    int ghostSide;  ///< -1 unless it holds a face's value instead
    Real toLow;
    Real toHigh;
    Real moves;  ///< 1, or 0 if it keeps its value
  };

  Lattice lattice;
  DiffusionWeights<Real> weights;  ///< `across` must be 1 throughout
  const Links* links;              ///< null without solids
  FaceValues<Real> faces;
  const Real* in;
  Real* out;
  Real rate;
  int steps;

  KINEMA_HOST_DEVICE Place placeOf(int axis, int position) const {
    const int size = lattice.size[axis];
    if (lattice.periodic[axis] && unsigned(position) >= unsigned(size))
      position = (position % size + size) % size;
    const int home = clampTo(position, 0, size - 1);
    const int side = position < 0 ? 0 : 1;
    const bool isGhost = home != position && (side == 0 ? lattice.ghost[axis][0] : lattice.ghost[axis][1]);
    const bool moves = position >= lattice.firstFree[axis] && position <= lattice.lastFree[axis];
    return {home, isGhost ? side : -1, weights.toward[axis][0][home], weights.toward[axis][1][home],
            Real(moves ? 1 : 0)};
  }

  KINEMA_HOST_DEVICE Real orGhost(Real value, int axis, int ghostSide) const {
    return ghostSide < 0 ? value : ghostSide == 0 ? faces.value[axis][0] : faces.value[axis][1];
  }
};

template <bool Masked, class Real>
KINEMA_HOST_DEVICE Real differenceInFluid(Real to, Real from) {
  const Real difference = to - from;
  return Masked ? choose<Real>(isNan(difference), 0, difference) : difference;
}

}  // namespace kinema
