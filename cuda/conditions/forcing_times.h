#pragma once

#include "equations/conditions.h"

namespace kinema {

/// Cuts a run into stretches over which the conditions change linearly in time, so that no step passes over a
/// switch, a pulse or a wave.
class ForcingTimes {
public:
  /// In elapsed time.
  struct Stretch {
    double begin;
    double end;
    double lastJump;  ///< at or before `begin`; 0 if there has been none
  };

  using Bounds = std::array<std::array<double, 2>, 3>;

  /// For conditions that never change.
  ForcingTimes() = default;
  /// `bounds` are the domain's. Throws Error if the conditions change too quickly for so long a run.
  ForcingTimes(const equations::Conditions& conditions, const Bounds& bounds, double startTime,
               double duration);

  bool isSteady() const { return knots_.empty(); }
  /// The stretch that a step from `elapsed` lies in.
  Stretch stretchAfter(double elapsed) const;
  /// A time inside the stretch through which a run reaches `elapsed`.
  double justBefore(double elapsed) const { return std::max(0.0, elapsed - hair_); }
  /// The nearest time that is within a stretch by a hair, and so on the right side of a switch at its ends.
  double within(const Stretch& stretch, double elapsed) const;

private:
  std::vector<double> knots_;
  std::vector<double> jumps_;
  double hair_ = 0;
};

}  // namespace kinema
