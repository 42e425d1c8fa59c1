// Bodies as the user gives them, and the scales that can be read off them.
#pragma once

#include <cstdint>
#include <vector>

#include "math/body_output.h"
#include "runtime/ranks.h"

namespace kinema {

/// One rank's bodies; some rank has at least one. Every value is finite, and no mass is negative.
struct Bodies {
  std::vector<Motion> motions;
  std::vector<double> masses;

  std::int64_t count() const { return std::int64_t(masses.size()); }
};

// These are collective, and speak of the bodies of all ranks, in the order of the ranks.

double totalMassOf(Ranks& ranks, const Bodies& bodies);

/// The centre of mass, or the plain mean if there is no mass.
Motion centreOfMass(Ranks& ranks, const Bodies& bodies);

/// Units in which typical distances and speeds are near 1, so that SI fits in a float.
BodyUnits naturalUnits(Ranks& ranks, const Bodies& bodies, double gravity, double softening);

/// A fraction of the spacing between bodies.
double suggestSoftening(Ranks& ranks, const Bodies& bodies);

/// About one orbit of a typical body.
double suggestDuration(Ranks& ranks, const Bodies& bodies, double gravity);

}  // namespace kinema
