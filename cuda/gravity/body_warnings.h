// What to tell the user about a frame of bodies that may be wrong.
#pragma once

#include <string>
#include <vector>

#include "gravity/nbody.h"

namespace kinema {

/// Empty unless the speeds suit another constant of gravity.
std::string warningAboutUnits(double virialRatio, const NBodySettings& settings);

std::vector<std::string> warningsAbout(const BodyOutput& bodies, const NBodySettings& settings,
                                       bool usesTree);

}  // namespace kinema
