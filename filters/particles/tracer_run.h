#pragma once

#include "filters/particles/particle_run.h"

namespace kinema {

/// The run's outputs are the particles and their trails.
std::unique_ptr<Run> startTracerRun(ParticleRequest request, std::function<int()> trailLength);

}  // namespace kinema
