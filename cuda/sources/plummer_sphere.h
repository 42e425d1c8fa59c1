#pragma once

#include "core/counter_random.h"
#include "gravity/body_steps.h"

namespace kinema {

/// A Plummer sphere, cut off at the radius that holds `kept` of the uncut sphere's mass.
struct PlummerSphere {
  double mass;
  double scale;
  double kept;

  double massWithin(double radius) const;
  /// Up to a constant factor.
  double density(double radius) const;
  /// The square of the one-dimensional velocity dispersion of the uncut sphere, alone.
  double ownDispersionSquared(double radius) const;

  double drawRadius(CounterRandom& random) const;
  /// An isotropic body at this radius, with Plummer's distribution of speeds scaled to the dispersion.
  static Motion draw(CounterRandom& random, double radius, double dispersionSquared);
};

}  // namespace kinema
