#pragma once

#include "filters/particles/particle_run.h"
#include "filters/tracking/particle_weights.h"

class vtkPolyData;

namespace kinema {

/// Collective. Writes a vertex for each crossing so far by a particle of this rank's seeds, in order of time.
void writeCrossings(Ranks& ranks, const ParticleRequest& request, const ParticleSnapshot& now,
                    const ParticleWeights& weights, const Schedule& schedule, vtkPolyData* output);

}  // namespace kinema
