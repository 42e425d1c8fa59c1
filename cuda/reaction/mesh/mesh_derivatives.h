#pragma once

#include "balance/mesh/mesh_geometry.h"
#include "reaction/mesh/mesh_domain.h"

namespace kinema {

/// Finds the derivatives of planes on a mesh. What each kind needs is made when it is first asked for.
template <class Real>
class MeshDerivatives {
public:
  explicit MeshDerivatives(Context& context) : context_(context) {}

  /// Call before `find`, with a geometry that has its medium.
  void use(const MeshGeometry& geometry);

  /// Collective. Fills in the derivative's planes, for this rank's own samples.
  void find(const MeshDerivative& derivative, bool needsBounds, std::vector<Buffer>& planes);

private:
  /// A derivative with fixed weights.
  struct Linear {
    std::unique_ptr<MeshOperator<Real>> slopes;  ///< null for the Laplacian, which the geometry has
    Buffer bounds;
    /// For each plane that is repeated, its latest values and their derivative.
    std::map<int, std::array<Buffer, 2>> latest;
  };

  Linear& linearOf(const MeshDerivative& derivative);
  void conduct(const MeshDerivative& derivative, bool needsBounds, std::vector<Buffer>& planes);

  Context& context_;
  const MeshGeometry* geometry_ = nullptr;
  Buffer couplings_;  ///< the geometry's, which change with the solids
  std::map<std::tuple<equations::Op, int, bool>, Linear> linear_;
  Buffer couplingShares_;
  Buffer correctionShares_;
};

}  // namespace kinema
