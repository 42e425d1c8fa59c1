#pragma once

#include <tuple>

#include "particles/mesh/mesh_problem.h"

namespace kinema {

/// What the schemes that trace paths need to walk through a mesh, as particles do.
///
/// The Mesh is made from the same CellList as the JoinedCells, halo and all, and the problem has that halo,
/// the periods and the medium's time steps. A path that reaches the halo's rim throws HaloTooNarrow on all
/// ranks, and the run must begin again with a MeshHalo of RunSettings::leastHalo. Lines need none of this.
struct MeshTracing {
  template <class Real>
  struct Flow {
    std::shared_ptr<Mesh<Real>> mesh;
    MeshProblem problem;
  };

  /// Collective. Prepares the mesh on the run's device, so it is called only by a scheme that needs it.
  std::tuple<std::function<Flow<float>()>, std::function<Flow<double>()>> open;
};

}  // namespace kinema
