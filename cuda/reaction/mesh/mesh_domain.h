#pragma once

#include "reaction/reaction_domain.h"

namespace kinema {

/// A pass over a mesh's links, from planes to planes.
struct MeshDerivative {
  equations::Op op;  ///< Laplacian, Diffuse or Derivative
  int axis;
  /// Whether a Derivative's operand, or else the conductivity, depends on a field.
  bool evolves;
  int operand;
  int conductivity;  ///< -1 but for Diffuse
  int result = 0;
  bool isRepeated = false;  ///< whether the next pass may well have the same operand

  /// Half of the sum of the magnitudes of a sample's weights, its own included.
  int bound() const { return result + 1; }
  /// For Diffuse, the same of the result's slopes with respect to the conductivities.
  int steepness() const { return result + 2; }
};

/// A program on a mesh reads no neighbours. Its derivatives are further planes, which are found before it
/// runs.
///
/// Until `programOf`, each also has a term that compares its operand with one stand-in for all the
/// neighbours. That term is 0, but it shows the analyses how the derivative depends on the fields.
class MeshDomain final : public ReactionDomain {
public:
  /// An expression that is differentiated, and the plane to compute it into.
  struct Operand {
    Id value;
    int plane;
  };

  /// Plane n of the program is the domain's `planes[n]`.
  struct PointwiseProgram {
    equations::Program program;
    std::vector<int> planes;
  };

  MeshDomain(const ReactionProblem& problem, bool hasSolids, Planes planes);

  int planeCount() const { return planeCount_; }
  const std::vector<Operand>& operands() const { return operands_; }
  const std::vector<MeshDerivative>& derivatives() const { return derivatives_; }

  PointwiseProgram programOf(std::vector<Id> stores, std::vector<Id> maxima) const;

private:
  std::vector<int> neighbours() const override;
  Id diffusion(const Values& values, const Values* conductivity, bool conductivityEvolves,
               int worldAxis) override;
  Id derivative(const Values& values, int worldAxis, bool obeysFaces) override;

  Id differentiate(MeshDerivative derivative, const Values& values, const Values* conductivity);
  bool readsFields(Id value) const;
  int planeOf(Id value);
  MeshDerivative listed(MeshDerivative derivative, Id operand);

  int planeCount_;
  std::vector<Operand> operands_;
  std::vector<MeshDerivative> derivatives_;
};

}  // namespace kinema
