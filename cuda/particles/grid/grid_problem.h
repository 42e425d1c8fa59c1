#pragma once

#include <memory>
#include <optional>

#include "grid/medium.h"
#include "particles/grid/particle_seeds.h"
#include "particles/particle_domain.h"

namespace kinema {

/// A grid that particles move through.
struct GridProblem {
  Grid grid;  ///< this rank's window
  Placement placement{};
  MediumSource medium;
  /// Seeds to use if the ParticleProblem has no points, in place of those that fill the fluid.
  std::optional<SeedLattice> seedLattice;
  /// For each of the engine's faces, its patch: XMin to ZMax of the world.
  std::array<std::array<int, 2>, 3> patchOfFace{{{0, 1}, {2, 3}, {4, 5}}};
  std::array<FaceChoice, 6> choices{};  ///< for each patch
};

template <class Real>
std::unique_ptr<ParticleDomain> makeGridDomain(Context& context, GridProblem problem,
                                               const ParticleMethod& method);

/// The memory of the flow, estimated before the data has been read.
double gridFlowBytes(const Grid& grid, bool isSteady, bool usesDouble, bool usesHardware);

}  // namespace kinema
