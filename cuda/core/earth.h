#pragma once

#include <cmath>

namespace kinema {

inline constexpr double earthRadius = 6'371'000;  ///< in metres
inline constexpr double radiansPerDegree = M_PI / 180;

}  // namespace kinema
