#pragma once

#include "filters/particles/particle_run.h"

class vtkImageData;

namespace kinema {

/// The request's flow is a GridInput. The run's output is this rank's piece of `lattice`, with the exponents.
std::unique_ptr<Run> startLatticeLyapunovRun(ParticleRequest request, vtkImageData* lattice, int ghostLevels);

/// The run's output is a copy of `shown`, which is this rank's piece of any dataset, with the exponents at
/// its points.
std::unique_ptr<Run> startPointLyapunovRun(ParticleRequest request, vtkDataObject* shown);

/// Throws Error unless the schedule gives an exponent.
void checkLyapunovSchedule(const Schedule& schedule);

}  // namespace kinema
