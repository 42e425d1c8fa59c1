#pragma once

#include "reaction/reaction_domain.h"

namespace kinema {

/// The place of a neighbour. Past a face that is not periodic, a Load there reads the sample itself.
inline constexpr int placeOf(int axis, int side) {
  return 2 * axis + side;
}

/// Turns a model's derivatives into finite volumes on one grid, which leaves plain arithmetic on a sample
/// and its six neighbours.
class GridDomain final : public ReactionDomain {
public:
  /// A value for each sample along an axis.
  struct Table {
    int axis;
    std::vector<double> entries;
  };

  GridDomain(const ReactionProblem& problem, bool hasSolids, Planes planes);

  const std::vector<Table>& tables() const { return tables_; }

  Id ifEvolving(Id yes, Id no) override;

private:
  std::vector<int> neighbours() const override;
  Id leafAt(const equations::Node& leaf, int place) override;
  Id diffusion(const Values& values, const Values* conductivity, bool conductivityEvolves,
               int worldAxis) override;
  Id derivative(const Values& values, int worldAxis, bool obeysFaces) override;

  Id loadAt(int plane, int place) override;
  Id faceConductivity(const Values& conductivity, int axis, int side, bool evolves);
  Id scaleByLatitude(Id value, double power);
  Id table(const std::string& name, int axis, const std::function<double(int)>& entry);
  /// `then` on the outermost samples at this side, and `otherwise` on the rest.
  Id onFace(int axis, int side, Id then, Id otherwise);

  std::vector<int> axes_;  ///< those with more than one sample
  std::vector<Table> tables_;
  std::map<std::pair<std::string, int>, Id> knownTables_;
};

}  // namespace kinema
