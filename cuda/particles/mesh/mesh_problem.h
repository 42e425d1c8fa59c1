#pragma once

#include <functional>
#include <memory>

#include "mesh/mesh.h"
#include "particles/mesh/velocity_passes.h"
#include "particles/particle_domain.h"

namespace kinema {

/// One time step's arrays, on the device, for the points or the cells of the mesh's CellList.
struct MeshStep {
  Buffer velocities;  ///< Vec4<Real> in the mesh's units, and 0 where solid
  bool onCells = false;
  Buffer solidPoints{};  ///< Real: 1 or 0. Empty if no rank has any.
  Buffer solidCells{};   ///< a byte each. Empty if no rank has any.
};

/// A mesh that particles move through.
struct MeshProblem {
  /// Collective.
  std::function<MeshStep(int step)> load;
  std::function<void()> noteMotion{};
  std::string velocityName{};  ///< for messages
  Vec3d periods{};
  /// For the sides XMin to ZMax, and then for the patches.
  std::vector<FaceChoice> choices = std::vector<FaceChoice>(6);
  double speedUnit = 1;  ///< see MeshView
  /// Null if one rank has the whole mesh.
  std::shared_ptr<const MeshHalo> halo{};
};

template <class Real>
std::unique_ptr<ParticleDomain> makeMeshDomain(Context& context, std::shared_ptr<Mesh<Real>> mesh,
                                               MeshProblem problem, const ParticleMethod& method);

/// The memory of the flow, beside the mesh's own.
double meshFlowBytes(const MeshSize& size, bool isSteady, bool onCells, bool usesDouble, bool isDistributed);

}  // namespace kinema
