#pragma once

#include <string>
#include <vector>

#include "gravity/planets/planet_map.h"
#include "gravity/planets/planetary_system.h"

namespace kinema {

/// What the steps have not followed, judged from the start, from one frame's survey, and from its planets.
std::vector<std::string> warningsAboutOrbits(const PlanetarySystem& system, const OrbitSurvey& now,
                                             const JacobiPlanets& planets);

}  // namespace kinema
