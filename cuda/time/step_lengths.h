// What the solvers share in choosing how long a step is.
#pragma once

#include <algorithm>
#include <cmath>

#include "time/input_clock.h"

namespace kinema {

/// The number of intervals between the default frames. A frame at the end of a step needs no partial step.
inline constexpr double usualFrames = 100;

/// How many pieces no longer than `longest` make up `length`, with a relative tolerance of `slack`.
inline double piecesOf(double length, double longest, double slack = 1e-6) {
  return std::max(1.0, std::ceil(length / longest * (1 - slack)));
}

/// Equal steps across an interval.
struct EqualSteps {
  InputInterval interval;
  double step;

  bool crosses(const InputInterval& other) const {
    return interval.begin == other.begin && interval.end == other.end;
  }
  double stepsBefore(double elapsed) const { return std::round((elapsed - interval.begin) / step); }
  double endOfSteps(double count) const {
    const double end = interval.begin + count * step;
    return end + step / 2 > interval.end ? interval.end : end;
  }
  double endOfStepFrom(double elapsed) const { return endOfSteps(stepsBefore(elapsed) + 1); }
};

}  // namespace kinema
