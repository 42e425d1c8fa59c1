#pragma once

#include "filters/particles/particle_run.h"
#include "particles/lines/streamlines.h"

namespace kinema {

/// The run's output is the lines of this rank's seeds, through the flow as it is at the start.
std::unique_ptr<Run> startStreamlineRun(ParticleRequest request, const LineSettings& settings,
                                        LineDirection direction);

}  // namespace kinema
