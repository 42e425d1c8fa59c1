#pragma once

#include "equations/analysis/domain.h"
#include "reaction/reaction_problem.h"

namespace kinema {

/// The uniforms that come with each run of a reaction's programs.
namespace slot {
inline constexpr int time = 0;
inline constexpr int mapWeight = equations::mostStepsPerPass;
inline constexpr int weights = mapWeight + 1;  ///< four, whose meaning is the program's own
inline constexpr int incrementWeight = weights + 4;
inline constexpr int isLastStage = incrementWeight + 1;
/// The size of a disturbance of the time, and of each field at the sample itself and at its neighbours.
inline constexpr int timeScale = isLastStage + 1;
inline constexpr int ownScales = timeScale + 1;
inline constexpr int neighbourScales = ownScales + equations::mostFields;
/// Each field's error is divided by its absolute tolerance plus its relative tolerance times its magnitude at
/// the sample.
inline constexpr int absoluteTolerances = neighbourScales + equations::mostFields;
inline constexpr int relativeTolerances = absoluteTolerances + equations::mostFields;
inline constexpr int count = relativeTolerances + equations::mostFields;
}  // namespace slot

/// The place of a neighbour. Past a face that is not periodic, a Load there reads the sample itself.
inline constexpr int placeOf(int axis, int side) {
  return 2 * axis + side;
}

/// Turns a model's derivatives into finite volumes on one grid, which leaves plain arithmetic on a sample
/// and its six neighbours.
///
/// The planes are the fields, then the inputs, then the inputs at their next time step, then any others.
class GridDomain final : public equations::Domain {
public:
  using Id = equations::Id;

  /// A value for each sample along an axis.
  struct Table {
    int axis;
    std::vector<double> entries;
  };

  struct Planes {
    /// Whether a field's value is its plane plus slot::incrementWeight times otherPlane(0, field).
    bool isIncremented;
    /// Whether input arrays are interpolated between their time steps.
    bool blendsInputs;
  };

  GridDomain(const ReactionProblem& problem, bool hasSolids, Planes planes);

  /// The index of the field's plane in the n-th set of planes after the inputs.
  int otherPlane(int n, int field) const;

  const std::vector<Table>& tables() const { return tables_; }

  /// `yes` at the samples that are not solid, and `no` at the rest.
  Id ifFluid(Id yes, Id no);
  /// The same for the samples that are neither solid nor pinned by a boundary condition.
  Id ifEvolving(Id yes, Id no);

private:
  std::vector<int> neighbours() const override;
  Id leafAt(const equations::Node& leaf, int place) override;
  Id diffusion(const Values& values, const Values* conductivity, bool conductivityEvolves) override;
  Id derivative(const Values& values, int worldAxis, bool evolves) override;

  Id loadAt(int plane, int place);
  Id faceConductivity(const Values& conductivity, int axis, int side, bool evolves);
  Id addDifference(Id weight, Id to, Id from, Id sum);
  Id scaleByLatitude(Id value, double power);
  Id table(const std::string& name, int axis, const std::function<double(int)>& entry);
  /// `then` on the outermost samples at this side, and `otherwise` on the rest.
  Id onFace(int axis, int side, Id then, Id otherwise);

  const ReactionProblem& problem_;
  const bool hasSolids_;
  const Planes planes_;
  std::vector<int> axes_;  ///< those with more than one sample
  std::vector<Table> tables_;
  std::map<std::pair<std::string, int>, Id> knownTables_;
};

}  // namespace kinema
