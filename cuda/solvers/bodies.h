// Bodies as the user gives them, and the scales that can be read off them.
#pragma once

#include <cstdint>
#include <vector>

#include "math/body_output.h"

namespace kinema {

/// At least one body. Every value is finite, and no mass is negative.
struct Bodies {
  std::vector<Motion> motions;
  std::vector<double> masses;

  std::int64_t count() const { return std::int64_t(masses.size()); }
  double totalMass() const;
  /// The centre of mass, or the plain mean if there is no mass.
  Motion centre() const;
};

/// Units in which typical distances and speeds are near 1, so that SI fits in a float.
BodyUnits naturalUnits(const Bodies& bodies, double gravity, double softening);

/// A fraction of the spacing between bodies.
double suggestSoftening(const Bodies& bodies);

/// About one orbit of a typical body.
double suggestDuration(const Bodies& bodies, double gravity);

}  // namespace kinema
