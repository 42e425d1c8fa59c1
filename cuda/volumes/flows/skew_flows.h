#pragma once

#include "volumes/face_flows.h"

namespace kinema {

/// Collective. Corrects flows that take the plain mean of two samples' velocities. On uneven cells even a
/// linear velocity does not balance without that, and one whose divergence has been removed balances only
/// without it. So the share of it is taken that leaves the least divergence.
void correctSkew(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity, double* flows);

}  // namespace kinema
