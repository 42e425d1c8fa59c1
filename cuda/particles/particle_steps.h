// How particles' steps are chosen, and the methods that take them.
#pragma once

#include "particles/particle_problem.h"
#include "particles/tracer_motion.h"
#include "time/flow_scales.h"

namespace kinema {

struct StepRule {
  double cells;          ///< crossed by the fastest particle
  double strain;         ///< the step times the shear
  double largestStrain;  ///< the largest `strain` that is stable
};

StepRule ruleOf(ParticleIntegrator integrator);

/// The length of the equal steps that cross the interval. `spread` is ParticlePhysics::walkSpread, and
/// `slip` is fastestSlip. Throws Error if the run would take too many.
double chooseParticleStep(const ParticleProblem& problem, const InputInterval& interval,
                          const FlowScales& flow, double spread, double slip);

/// A halo width that is enough for an automatic step, and usually for a few in a row.
int usualParticleHalo(ParticleIntegrator integrator);

template <class Real>
Tableau<Real> tableauOf(ParticleIntegrator integrator);

}  // namespace kinema
