// Bodies as the user gives them, and the scales that can be read off them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/ranks.h"
#include "gravity/body_output.h"

namespace kinema {

/// Up to this many bodies are stars or planets, and not samples of a smooth mass distribution.
inline constexpr int fewBodies = 20;

/// One rank's bodies; some rank has at least one. Every value is finite, and no mass is negative.
struct Bodies {
  std::vector<Motion> motions;
  std::vector<double> masses;
  /// Lengths that are not negative; empty unless the settings call for them.
  std::vector<double> softenings{};
  std::vector<double> radii{};

  std::int64_t count() const { return std::int64_t(masses.size()); }
};

// These functions are collective, and cover the bodies of all ranks, in the order of the ranks.

double totalMassOf(Ranks& ranks, const Bodies& bodies);

/// The centre of mass, or the plain mean if there is no mass.
Motion centreOfMass(Ranks& ranks, const Bodies& bodies);

/// Units in which typical distances and speeds are near 1, so that SI fits in a float.
BodyUnits naturalUnits(Ranks& ranks, const Bodies& bodies, double gravity, double softening);

/// Whether all bodies have the same coordinate along this axis.
bool isFlatAlong(Ranks& ranks, const Bodies& bodies, int axis);

/// Whether few bodies have mass, or one outweighs the rest, or two or three have nearly all of it.
bool arePointMasses(Ranks& ranks, const Bodies& bodies);

/// Whether many light bodies have over 10% of the mass between them, as a disc round a heavy centre may.
/// Their close passes would set the step if they were not softened.
bool hasMassiveDisc(Ranks& ranks, const Bodies& bodies);

/// A softening length that is a fraction of the typical spacing between bodies.
double suggestSoftening(Ranks& ranks, const Bodies& bodies);

/// About one orbit of a typical body.
double suggestDuration(Ranks& ranks, const Bodies& bodies, double gravity);

}  // namespace kinema
