// What the solvers share in choosing how long a step is.
#pragma once

#include <algorithm>
#include <cmath>

namespace kinema {

/// The intervals between the default frames. A frame that lands on a step needs no partial one.
inline constexpr double usualFrames = 100;

/// How many pieces no longer than `longest` make up `length`, forgiving `slack` of a piece.
inline double piecesOf(double length, double longest, double slack = 1e-6) {
  return std::max(1.0, std::ceil(length / longest * (1 - slack)));
}

}  // namespace kinema
