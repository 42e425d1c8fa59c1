// Checks what the user has said of the particles' physics, and puts it in the engine's units.
#pragma once

#include "filters/tracking/tracer_run.h"

namespace kinema {

struct InertiaSettings {
  double diameter;
  double particleDensity;
  double fluidDensity;
  double viscosity;
  Vec3d gravity;
  ArraySelection diameters;
  ArraySelection densities;
  ArraySelection velocities;
};

struct ReleaseSettings {
  double injectionInterval;
  double injectionDuration;
  double maximumAge;
  double halfLife;
  ArraySelection times;
  ArraySelection weights;
};

// These are collective. They throw Error for a bad setting, and add a warning to the flow for one that has no
// effect.
void poseInertia(const InertiaSettings& settings, const GridOptions& units, ParticleRequest& request);
void poseDrift(const Vec3d& drift, const GridOptions& units, ParticleRequest& request);
/// Follows those two. A mesh with depth on the globe is not to scale, so a velocity cannot be carried through
/// it. Its cells are vast beside a sphere's lag, so there each sphere becomes a tracer that drifts at its
/// terminal velocity.
void settleOnGlobe(ParticleRequest& request);
void poseReleases(const ReleaseSettings& settings, double startTime, ParticleRequest& request,
                  ParticleWeights& weights);

}  // namespace kinema
