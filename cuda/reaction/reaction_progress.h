// What a reaction carries from step to step, beside its fields.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/portable.h"

namespace kinema {

/// One field's range and rates over the fluid, from the latest ReactionSystem::review.
struct FieldScale {
  double low = 0;
  double high = 0;
  /// The range over all reviews so far.
  double lowest = infinity<double>;
  double highest = -infinity<double>;
  double fastest = 0;  ///< the largest magnitude of its rate
  /// How much the field's rate changes if every field and the time change by their own size. Times the
  /// machine epsilon, this is the rate's round-off.
  double roundOff = 0;

  double size() const { return std::max(-low, high); }
  double peak() const { return std::max(-lowest, highest); }
  /// What round-off adds to the estimate of a step's error. Each stage rounds the values that it reads.
  double noise(double epsilon, double step, double stages) const {
    return epsilon * step * roundOff * stages / 4;
  }
  double span() const { return highest - lowest; }
};

/// Why Single is not enough for the rest of a run.
struct SingleShortfall {
  enum Kind {
    None,
    Precaution,  ///< it may come to matter
    Rounding,    ///< the result would be less accurate
    Fatal        ///< there would be no result, or a meaningless one
  };
  Kind kind = None;
  std::string reason{};  ///< worded to follow "because"
};

/// Automatic absolute tolerances follow a field down to this fraction of its largest magnitude so far.
inline constexpr double smallestFractionOfPeak = 1e-12;

/// What the latest step leaves for a field's automatic absolute tolerance.
struct ToleranceBasis {
  double size = 0;  ///< at the step's end
  double fractionOfPeak = smallestFractionOfPeak;
};

struct ReactionProgress {
  std::vector<FieldScale> fields;
  std::vector<ToleranceBasis> bases;
  /// The size of a disturbance of each field that makes the bound on the stiffness tight.
  std::vector<double> balance;
  double stiffness = 0;
  double step = 0;    ///< the length to try next
  double stages = 1;  ///< of the latest step
  bool usesDouble = false;
  SingleShortfall shortfall;  ///< in Double, the reason for leaving Single
  std::string warning;        ///< about the accuracy, once there is cause

  // For Adaptive: when the latest lap of steps began, and how long the one before it lasted.
  double lapBegan = 0;
  double lapBefore = 0;
  // For StepPlanner: the stiffness of all but the reactions, and the step before which it was found; and the
  // longest steps that are thought accurate with explicit reactions, and with the transport solved.
  double stiffnessOfTransport = 0;
  double transportFoundAt = -infinity<double>;
  double longestExplicit = infinity<double>;
  double longestSolved = infinity<double>;
  bool solvedReactions = false;
  int shortestSteps = 0;  ///< how many in a row were as short as a step can be
  // For Euler: each field's errors, summed up to the latest review.
  std::vector<double> drift;
  double reviewedAt = 0;
};

}  // namespace kinema
