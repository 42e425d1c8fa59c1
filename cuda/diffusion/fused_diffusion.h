// Several plain steps of diffusion in one pass over memory. A tile is read with a margin as wide as the steps
// reach, and stepped while it is in the cache or in registers. Boundary conditions become values and weights
// in that margin, and a solid becomes NaN, to which nothing flows; so the inner loops have no tests.
#pragma once

#include <array>

#include "diffusion/diffusion_stencil.h"
#include "grid/index_box.h"

namespace kinema {

/// How a back end takes the plain steps of a grid.
struct Fusion {
  int steps = 1;
  /// The grid's axes that are a tile's columns, its rows, and the planes that it marches through.
  std::array<int, 3> axes{0, 1, 2};
};

template <class Real>
struct FusedDiffusion {
  /// The source of the value, and the weights, at a position along an axis, in the grid or past its faces.
  struct Place {
    int sourceIndex;  ///< the sample whose value it starts with
    int ghostSide;    ///< -1 unless it holds a face's value instead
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

  /// The same job, with the axes renumbered. Axis 0 may then have a stride.
  FusedDiffusion withAxes(const std::array<int, 3>& axes) const {
    FusedDiffusion turned = *this;
    for (int to = 0; to < 3; ++to) {
      const int from = axes[to];
      turned.lattice.size[to] = lattice.size[from];
      turned.lattice.stride[to] = lattice.stride[from];
      turned.lattice.periodic[to] = lattice.periodic[from];
      turned.lattice.firstFree[to] = lattice.firstFree[from];
      turned.lattice.lastFree[to] = lattice.lastFree[from];
      turned.lattice.precedence[to] = lattice.precedence[from];
      for (int side = 0; side < 2; ++side) {
        turned.lattice.ghost[to][side] = lattice.ghost[from][side];
        turned.weights.toward[to][side] = weights.toward[from][side];
        turned.faces.value[to][side] = faces.value[from][side];
      }
    }
    return turned;
  }

  KINEMA_HOST_DEVICE Place placeOf(int axis, int position) const {
    const int size = lattice.size[axis];
    if (lattice.periodic[axis] && unsigned(position) >= unsigned(size))
      position = (position % size + size) % size;
    const int sourceIndex = clampTo(position, 0, size - 1);
    const int side = position < 0 ? 0 : 1;
    const bool isGhost =
        sourceIndex != position && (side == 0 ? lattice.ghost[axis][0] : lattice.ghost[axis][1]);
    const bool moves = position >= lattice.firstFree[axis] && position <= lattice.lastFree[axis];
    return {sourceIndex, isGhost ? side : -1, weights.toward[axis][0][sourceIndex],
            weights.toward[axis][1][sourceIndex], Real(moves ? 1 : 0)};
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
