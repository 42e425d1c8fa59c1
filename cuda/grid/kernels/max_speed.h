#pragma once

#include "grid/links.h"

namespace kinema {

/// Finds the largest speed, in samples per unit of time, and its largest change between neighbours.
template <class Real, int Component, bool Masked>
struct MaxSpeed {
  struct Largest {
    double speed;
    double shear;
  };

  static constexpr int reach = 1;
  Lattice lattice;
  const Real* inverseGap;  ///< of the component's own axis
  const Links* links;
  const Real* velocity;

  template <int Inner>
  KINEMA_HOST_DEVICE Maxima<Real> compute(const Sample& s) const {
    const Links own = Masked ? links[s.index] : ~Links(0);
    const Real speed = choose<Real>(own != 0, velocity[s.index], 0);
    Real change = 0;
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Real below =
          choose(isOpen(own, axis, -1), velocity[lattice.neighbour<Inner>(s, axis, -1)], speed);
      const Real above = choose(isOpen(own, axis, 1), velocity[lattice.neighbour<Inner>(s, axis, 1)], speed);
      change += larger(std::fabs(below - speed), std::fabs(above - speed));
    }
    const Real scale = inverseGap[s.at[Component]];
    return {{std::fabs(speed) * scale, change * scale}};
  }
};

}  // namespace kinema

// The instantiations that each back end compiles. It passes in a macro that instantiates its launcher.
// clang-format off
#define KINEMA_SPEED_REDUCTIONS(REDUCE, Real) \
  REDUCE(MaxSpeed<Real, 0, false>) REDUCE(MaxSpeed<Real, 1, false>) REDUCE(MaxSpeed<Real, 2, false>) \
  REDUCE(MaxSpeed<Real, 0, true>) REDUCE(MaxSpeed<Real, 1, true>) REDUCE(MaxSpeed<Real, 2, true>)
// clang-format on
