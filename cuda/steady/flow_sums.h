#pragma once

#include "core/portable.h"

namespace kinema {

/// What a projection measures of a velocity, over the fluid.
struct FlowSums {
  double volume;
  double squares;   ///< of the divergence, integrated
  double passing;   ///< the magnitudes of the flows into every sample
  double energy;    ///< the squared speed, integrated
  double entering;  ///< through the openings
  /// The magnitudes through the openings, and through those that the flow alone makes and only just crosses.
  double crossing;
  double seeping;

  KINEMA_HOST_DEVICE void merge(const FlowSums& other) {
    volume += other.volume;
    squares += other.squares;
    passing += other.passing;
    energy += other.energy;
    entering += other.entering;
    crossing += other.crossing;
    seeping += other.seeping;
  }
};

}  // namespace kinema
