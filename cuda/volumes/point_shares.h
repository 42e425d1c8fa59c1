#pragma once

#include "volumes/control_volumes.h"

namespace kinema {

/// Collective. This rank's own samples among those that share a point of the input, with their weights. There
/// are none if the point is outside the mesh. `context` is on the CPU.
std::vector<Coupling<double>> samplesAround(Context& context, const ControlVolumes& volumes,
                                            const Vec3d& point);

}  // namespace kinema
