#pragma once

#include "equations/analysis/domain.h"
#include "reaction/reaction_problem.h"

namespace kinema {

/// The uniforms that come with each run of a reaction's programs.
namespace slot {
inline constexpr int time = 0;
inline constexpr int mapWeight = equations::mostStepsPerPass;
inline constexpr int mapRate = mapWeight + 1;     ///< how fast that weight rises
inline constexpr int implicitTime = mapRate + 1;  ///< of KineticsMatrix
inline constexpr int weights = implicitTime + 1;  ///< four, whose meaning is the program's own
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

/// What a reaction's programs read, on a grid or a mesh. The planes are the fields, then the inputs, then the
/// inputs at their next time step, then three sets of others, and then the stored values.
class ReactionDomain : public equations::Domain {
public:
  using Id = equations::Id;

  struct Planes {
    /// Whether a field's value is its plane plus slot::incrementWeight times otherPlane(0, field).
    bool isIncremented;
    /// Whether input arrays are interpolated between their time steps.
    bool blendsInputs;
    /// If false, derivatives and the losses that conditions bring are 0.
    bool hasTransport;
    int storedCount;
  };

  /// The index of the field's plane in the n-th set of planes after the inputs.
  int otherPlane(int n, int field) const;
  /// The plane after it bounds how far the value can move.
  int storedPlane(int n) const { return storedPlane(problem_.model, n); }
  static int storedPlane(const equations::Model& model, int n);

  /// `yes` at the samples that are not solid, and `no` at the rest.
  Id ifFluid(Id yes, Id no);
  /// The same for the samples that are neither solid nor pinned by a boundary condition.
  virtual Id ifEvolving(Id yes, Id no) { return ifFluid(yes, no); }

protected:
  ReactionDomain(const ReactionProblem& problem, bool hasSolids, Planes planes)
      : problem_(problem), hasSolids_(hasSolids), planes_(planes) {}

  Id leafAt(const equations::Node& leaf, int place) override;
  virtual Id loadAt(int plane, int place) { return graph_.leaf(equations::Op::Load, plane, place); }
  Id addDifference(Id weight, Id to, Id from, Id sum);

  const ReactionProblem& problem_;
  const bool hasSolids_;
  const Planes planes_;
};

}  // namespace kinema
