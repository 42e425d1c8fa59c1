#pragma once

#include "core/portable.h"

namespace kinema {

struct MediumSource;

/// Sums over the samples, each weighted by its volume times its speed, so that still fluid does not count.
struct FlowBalance {
  double weight;
  double divergence;  ///< its magnitude
  double crossings;   ///< of the whole grid, in a unit of time
  double blocked;     ///< the fraction of the velocity that points through the faces of solids

  KINEMA_HOST_DEVICE void merge(const FlowBalance& other) {
    weight += other.weight;
    divergence += other.divergence;
    crossings += other.crossings;
    blocked += other.blocked;
  }
};

/// Warns, through the source, if finite volumes do not suit a flow whose sums over all ranks are these.
void warnOfFlow(const MediumSource& source, const FlowBalance& sums, bool compresses, double elapsed,
                double duration);

}  // namespace kinema
