#pragma once

#include "steady/projection.h"
#include "volumes/mesh_medium.h"

namespace kinema {

struct ProjectedVelocity {
  Projection projection;
  /// Vec3d in host memory, for each sample: along the input's axes, over the velocity's scale, and 0 where
  /// solid.
  Buffer velocity;
  /// As solidSamplesOf gives them.
  Buffer solids;
};

/// Collective. Finds the velocity nearest to that of `arrays` for which faceFlowsOf has no divergence and
/// crosses no wall; on skewed cells, the nearest to it once its gradient part is gone. The samples of
/// `volumes` must be what the velocity is given on: cells, or points. `velocityScale` is all that the input's
/// numbers were multiplied by, but for MeshChart::vectorToMesh.
ProjectedVelocity removeMeshDivergence(Context& context, const ControlVolumes& volumes,
                                       const MeshArrays& arrays, const OpeningRules& openings,
                                       double velocityScale, double tolerance);

/// The most bytes that it holds on the device, for a mesh of this size.
double meshProjectionBytes(const MeshSize& size, bool onCells);

}  // namespace kinema
