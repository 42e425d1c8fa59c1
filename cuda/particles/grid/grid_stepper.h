#pragma once

#include "particles/grid/particle_grid.h"
#include "particles/tracer_motion.h"

namespace kinema {

template <class Real>
using GridStepper = ParticleStepper<ParticleGrid<Real>, TracerMotion<Real>>;

}  // namespace kinema
