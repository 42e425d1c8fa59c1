#pragma once

#include "filters/particles/particle_run.h"
#include "filters/tracking/particle_weights.h"

namespace kinema {

/// What AdvectParticles asks for beyond a ParticleRequest.
struct TrackingRequest {
  std::function<int()> trailLength;
  bool asksForHardware = false;
  ParticleWeights weights{};
  ArraySelection diffusivity{};
  std::vector<NamedArray> integrands{};
  InputSeries* integrandOrigin = nullptr;  ///< null if there are none
  bool windSeemsWhole = true;              ///< whether its bounds hold the input's
};

/// The run's outputs are the particles, their trails and their crossings.
std::unique_ptr<Run> startTracerRun(ParticleRequest request, TrackingRequest tracking);

}  // namespace kinema
