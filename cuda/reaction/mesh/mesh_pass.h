#pragma once

#include "reaction/mesh/mesh_derivatives.h"

namespace kinema {

/// One pass of a reaction over a mesh: a program for the operands that are not planes already, the
/// derivatives, and then a program for the results.
template <class Real>
class MeshPass {
public:
  MeshPass(Context& context, const Grid& grid, const MeshDomain& domain,
           const std::vector<equations::Id>& stores, const std::vector<equations::Id>& maxima);

  /// Returns this rank's maxima. `planes` takes the place of the bindings' own. The outputs' ghosts are left
  /// to be refreshed.
  std::vector<double> run(MeshDerivatives<Real>& derivatives, std::vector<Buffer> planes,
                          const equations::Bindings<Real>& bindings);

private:
  struct Part {
    std::unique_ptr<equations::Kernel<Real>> kernel;
    std::vector<int> planes;

    std::vector<double> run(const std::vector<Buffer>& all, equations::Bindings<Real> bindings) const;
  };

  Part partOf(MeshDomain::PointwiseProgram program, std::int64_t samples) const;
  bool reads(int plane) const;

  Context& context_;
  const Grid& grid_;
  const int planeCount_;
  Part results_;
  Part operands_;
  std::vector<int> operandPlanes_;
  std::vector<MeshDerivative> derivatives_;
};

}  // namespace kinema
