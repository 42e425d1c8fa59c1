#pragma once

#include "volumes/flows/openings.h"

namespace kinema {

/// Collective. Whether the adjoint of the divergence is a poor gradient, as it is on skewed cells. A
/// projection then turns a share of any gradient into noise, however fine the mesh is.
bool distortsGradients(Context& onHost, const ControlVolumes& volumes);

/// Collective. For each sample, the part of a velocity that is a gradient, from a potential on the vertices
/// that is 0 at the openings. It converges on any mesh, but leaves a little divergence. It is 0 if the
/// potential cannot be found. `solids` may be null.
std::vector<Vec3d> gradientPartOf(Context& context, const ControlVolumes& volumes,
                                  const MeshVectors& velocity, const Openings& openings,
                                  const std::uint8_t* solids, double throughput);

}  // namespace kinema
