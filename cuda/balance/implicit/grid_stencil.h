// The finest level of multigrid on a grid. One byte a sample says which faces conduct, and for one material
// the weights come from tables along the axes, so there is no matrix.
#pragma once

#include "grid/kernels/pointwise.h"
#include "linear/level.h"

namespace kinema {

/// Bit 2·axis + side is set if the neighbour there is an unknown that the sample is coupled to.
using StencilCode = std::uint8_t;
inline constexpr int isUnknownBit = 6;  ///< of this rank's
inline constexpr int hasLeakBit = 7;

/// Where a stencil's weights come from.
enum class Weights {
  Even,    ///< one material in equal cells: one number for each axis
  Tables,  ///< one material
  Stored
};

template <class Real>
struct GridStencil {
  Weights kind;
  Real evenWeights[3];
  const StencilCode* codes;
  const Real* leaks;
  /// For one material.
  const Real* faceWeights[3];
  const Real* widths[3];
  const Real* widthsAcross[3];
  /// Otherwise. Without a flow both sides are one array, and a low face's weight is at the neighbour.
  const Real* stored[3][2];
  int lowIsApart;

  template <Weights Kind>
  KINEMA_HOST_DEVICE Real weight(const Sample& s, int axis, int side, std::int64_t neighbour) const {
    if constexpr (Kind == Weights::Even) {
      return evenWeights[axis];
    } else if constexpr (Kind == Weights::Stored) {
      return stored[axis][side][side == 0 ? s.index + (neighbour - s.index) * lowIsApart : s.index];
    } else {
      const Real section = axis == 0 ? widthsAcross[1][s.at[1]] * widthsAcross[2][s.at[2]]
                                     : widths[0][s.at[0]] * widths[3 - axis][s.at[3 - axis]];
      return faceWeights[axis][s.at[axis] + side - 1] * section;
    }
  }
};

template <class Real, Weights Kind, MatrixPass Pass>
struct PassOverGrid : Pointwise<Real> {
  static constexpr int reach = 1;
  GridStencil<Real> stencil;
  const Real* x;
  const Real* b;
  Real weight;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    const Links code = stencil.codes[s.index];
    const Real own = Pass == MatrixPass::Start ? 0 : x[s.index];
    // Few rows leak. A branch would keep a card from having a whole column's loads in flight.
    const bool hasLeak = mayHold(hasLink(code, hasLeakBit));
    Real diagonal = Real(hasLeak) * stencil.leaks[hasLeak ? s.index : 0];
    Real product = diagonal * own;
    KINEMA_UNROLL
    for (int face = 0; face < 6; ++face) {
      const std::int64_t other = this->lattice.template neighbour<Inner>(s, face / 2, 2 * (face % 2) - 1);
      const Real coupling =
          choose<Real>(hasLink(code, face), stencil.template weight<Kind>(s, face / 2, face % 2, other), 0);
      diagonal += coupling;
      if constexpr (Pass != MatrixPass::Start) product += coupling * (own - x[other]);
    }
    return resultOfPass<Pass, Real>(own, Pass == MatrixPass::Product ? 0 : b[s.index], product, diagonal,
                                    weight);
  }
};

}  // namespace kinema

// clang-format off
#define KINEMA_GRID_PASSES(RUN, Real, kind) \
  RUN(PassOverGrid<Real, kind, MatrixPass::Product>) RUN(PassOverGrid<Real, kind, MatrixPass::Residual>) \
  RUN(PassOverGrid<Real, kind, MatrixPass::Start>) RUN(PassOverGrid<Real, kind, MatrixPass::Relax>)
#define KINEMA_GRID_STENCIL_OPERATIONS(RUN) \
  KINEMA_GRID_PASSES(RUN, float, Weights::Even) KINEMA_GRID_PASSES(RUN, double, Weights::Even) \
  KINEMA_GRID_PASSES(RUN, float, Weights::Tables) KINEMA_GRID_PASSES(RUN, double, Weights::Tables) \
  KINEMA_GRID_PASSES(RUN, float, Weights::Stored) KINEMA_GRID_PASSES(RUN, double, Weights::Stored)
// clang-format on
