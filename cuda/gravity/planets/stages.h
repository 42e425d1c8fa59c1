// The drifts and kicks that make up a step, and the symplectic corrector.
#pragma once

#include <vector>

namespace kinema {

/// A drift along the Kepler orbits, and then a kick from all other pulls. Times are the solver's, and
/// negative in a backward run.
struct Stage {
  double drift;
  double kick;
  double watch;  ///< close passes are looked for this long before and after the kick; never negative
};

using Stages = std::vector<Stage>;

/// Stages to take, and when.
struct Passage {
  const Stage* stages;
  int count;
  double startTime;  ///< the solver's, before the first drift
  double step;       ///< the length of the run's steps, against which encounters are judged
};

// A run is drift, kick, drift, with the half drifts of neighbouring steps joined. So between steps the bodies
// are half a step behind, and in the map's own coordinates, which differ from the real ones by the corrector.

Stage wholeStep(double step);
Stages stagesIntoMap(double step);
Stages stagesOutOfMap(double step);

/// One step in real coordinates, about as accurate as a corrected one. Its watch is at half of the length.
Stages stagesOfPartialStep(double length);

}  // namespace kinema
