// Seeds in a mesh. Every function is collective.
#pragma once

#include "particles/mesh/mesh_problem.h"
#include "particles/mesh/seed_passes.h"

namespace kinema {

/// The particles of the first release that this rank holds: those in its own cells, and those of its own
/// seeds that are in no rank's. They are in Morton order. `homes` is a host copy of the flow's, if it has
/// any.
template <class Real>
ParticleSet locateSeeds(Context& context, const MeshFlow<Real>& flow, const CellSurvey& survey,
                        const MeshHalo* halo, const std::vector<SimplexHome>& homes, const Buffer& points,
                        const SeedRange& own);

/// See ParticleDomain::seedsFillingFluid.
template <class Real>
Buffer seedsFillingMesh(Context& context, const MeshFlow<Real>& flow, std::uint64_t randomSeed,
                        const SeedRange& own);

/// See ParticleDomain::facetsOf.
template <class Real>
std::vector<InletFacet> inletFacetsOf(Context& context, const MeshFlow<Real>& flow, std::int64_t faceCount,
                                      const BoundaryPart& part);

}  // namespace kinema
