#pragma once

#include "filters/particles/particle_run.h"

class vtkImageData;

namespace kinema {

/// The run's output is this rank's piece of `lattice`, with the exponents.
std::unique_ptr<Run> startLyapunovRun(ParticleRequest request, vtkImageData* lattice, int ghostLevels);

/// Throws Error unless the schedule gives an exponent.
void checkLyapunovSchedule(const Schedule& schedule);

}  // namespace kinema
