// What direct gravity is measured against on a GPU.
#pragma once

#include "gravity/forces/gravity.h"

namespace kinema::bench {

/// Shared-memory tiles, four bodies a thread. `count` must be a multiple of 1,024, and the softening
/// positive, since a body pulls itself too.
void textbookGravity(const PointMass<float>* bodies, int count, float softeningSquared,
                     Vec3<float>* accelerations);

}  // namespace kinema::bench
