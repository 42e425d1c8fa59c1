// Reads what the seeds' arrays say of their particles.
#pragma once

#include <vector>

#include "filters/arrays/array_selection.h"
#include "filters/particles/particle_run.h"

namespace kinema {

/// Collective. The tuples of all ranks' seeds, in order; empty if the selection is not set. Throws an Error
/// that names `property` if the array is missing, or has a value that is not finite or, if asked, negative.
std::vector<double> seedNumbers(const ParticleRequest& request, const ArraySelection& selection,
                                const char* property, bool mayBeNegative);

/// The same for an array of two or three components.
std::vector<Vec3d> seedVectors(const ParticleRequest& request, const ArraySelection& selection,
                               const char* property);

}  // namespace kinema
