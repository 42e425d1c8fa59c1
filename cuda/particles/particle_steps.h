// How particles' steps are chosen, and the methods that take them.
#pragma once

#include "grid/flow_scales.h"
#include "particles/particle_problem.h"

namespace kinema {

/// The length of the equal steps that cross the interval. Throws Error if the run would take too many.
double chooseParticleStep(const ParticleProblem& problem, const InputInterval& interval,
                          const FlowScales& flow);

/// A halo width that is enough for an automatic step, and usually for a few in a row.
int usualParticleHalo(ParticleIntegrator integrator);

/// The random walk's standard deviation after a unit of time, in mean spacings.
Vec3d walkSpread(const ParticleProblem& problem);

template <class Real>
Tableau<Real> tableauOf(ParticleIntegrator integrator);

}  // namespace kinema
