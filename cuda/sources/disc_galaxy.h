#pragma once

#include <vector>

#include "core/counter_random.h"
#include "gravity/body_steps.h"

namespace kinema {

/// An exponential disc in the xy plane with a bulge and a halo, of mass 1 in all, with G = 1. Velocities
/// come from the Jeans equations, so it starts near equilibrium.
class DiscGalaxy {
public:
  enum Part { DISC, BULGE, HALO, PART_COUNT };

  DiscGalaxy();

  static double massOf(Part part);
  Motion draw(Part part, CounterRandom& random) const;

private:
  /// What the velocities at one radius are drawn from.
  struct Ring {
    double circularSpeedSquared;
    double epicycleRatioSquared;  ///< (κ / 2Ω)²
    double bulgeDispersionSquared;
    double haloDispersionSquared;
  };

  double interpolate(double Ring::*quantity, double radius) const;
  Motion drawFromDisc(CounterRandom& random) const;

  std::vector<Ring> rings_;
};

}  // namespace kinema
