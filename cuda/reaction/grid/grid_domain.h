#pragma once

#include "equations/program.h"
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
/// Each field's error is divided by the first, plus the second times its magnitude at the sample.
inline constexpr int absoluteTolerances = neighbourScales + equations::mostFields;
inline constexpr int relativeTolerances = absoluteTolerances + equations::mostFields;
inline constexpr int count = relativeTolerances + equations::mostFields;
}  // namespace slot

/// Turns a model's derivatives into finite volumes on one grid, which leaves plain arithmetic on a sample
/// and its six neighbours.
///
/// The planes are the fields, then the inputs, then the inputs at their next time step, then any others.
class ReactionStencils {
public:
  using Id = equations::Id;

  /// A value for each sample along an axis.
  struct Table {
    int axis;
    std::vector<double> entries;
  };

  /// With `incremented`, a field's value is its plane plus a multiple of the first of its other planes.
  ReactionStencils(const ReactionProblem& problem, bool hasSolids, bool incremented = false);

  /// The field's n-th plane among the others.
  int otherPlane(int n, int field) const;

  equations::Graph& graph() { return graph_; }
  const std::vector<Table>& tables() const { return tables_; }

  /// Nodes of graph() for these of the model. With `blends`, arrays move between their time steps.
  std::vector<Id> lower(const std::vector<Id>& roots, bool blends);

  /// `yes` at the samples that are not solid, and `no` at the rest.
  Id ifFluid(Id yes, Id no);
  /// The same for the samples that are neither solid nor held by a face.
  Id ifEvolving(Id yes, Id no);

private:
  using Places = std::array<Id, equations::centre + 1>;

  Id leafAt(const equations::Node& leaf, int place, bool blends);
  Id loadAt(int plane, int place);
  Id diffusion(const Places& values, const Places* conductivity, bool conductivityEvolves);
  Id faceConductivity(const Places& conductivity, int axis, int side, bool evolves);
  Id derivative(const Places& values, int worldAxis, bool evolves);
  Id addDifference(Id weight, Id to, Id from, Id sum);
  Id towardPoles(Id value, double power);
  Id table(const std::string& name, int axis, const std::function<double(int)>& entry);
  /// `then` on the outermost samples at this side, and `otherwise` on the rest.
  Id onFace(int axis, int side, Id then, Id otherwise);

  const ReactionProblem& problem_;
  const bool hasSolids_;
  const bool incremented_;
  std::vector<int> axes_;  ///< those with more than one sample
  equations::Graph graph_;
  std::vector<Table> tables_;
  std::map<std::pair<std::string, int>, Id> knownTables_;
};

}  // namespace kinema
