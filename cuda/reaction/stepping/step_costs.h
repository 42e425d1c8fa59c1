// Which parts of a step to take implicitly. Costs are counted in explicit stages.
#pragma once

#include <vector>

#include "core/portable.h"

namespace kinema {

/// What a linearly implicit step solves for: the largest of each field's coefficients.
struct ImplicitTransport {
  std::vector<double> diffusivities{};
  std::vector<double> rigidities{};
};

/// Bounds on the Jacobian's eigenvalues. One is infinite if it was not worth finding.
struct Stiffness {
  double total = 0;
  double ofTransport = infinity<double>;
  double ofReactions = infinity<double>;
  ImplicitTransport implicit{};  ///< known if `ofReactions` is
};

/// How long steps of each kind may be, if that is less than for the others.
struct AccurateLengths {
  double withExplicitReactions = infinity<double>;
  double withSolvedTransport = infinity<double>;
};

struct StepPlan {
  bool solvesReactions = false;
  bool solvesTransport = false;
  double stiffnessLeft = 0;  ///< to the explicit part
  double longestStep = 0;
  double cost = 0;
};

class StepCosts {
public:
  /// The most that one step is longer than the last.
  static constexpr double mostStepGrowth = 5;
  /// A linearly implicit step that takes the reactions explicitly is stable while its length times their
  /// stiffness is under this.
  static constexpr double mostStiffnessOfReactions = 1.9;

  /// `ofTaming` is from costOfTaming, or infinite.
  StepCosts(bool isSingle, bool alwaysSolvesReactions, bool hasFourthOrder, bool hasSums, double ofTaming);

  bool canSolveReactions() const { return ofTaming_ < infinity<double>; }
  /// Whether a cheaper step of this length might solve the reactions, or the transport.
  bool maySolveReactions(double length, double stiffness) const;
  bool maySolveTransport(double length, double stiffness) const;

  /// The cheapest way to cover this time, if accuracy allows one step.
  StepPlan cheapest(double length, const Stiffness& stiffness, const AccurateLengths& limits) const;

  /// For a plan that does not solve the transport.
  static double stagesFor(double length, const StepPlan& plan);
  double mostStages() const { return mostStages_; }

private:
  StepPlan inStages(double length, bool solvesReactions, const Stiffness& stiffness,
                    double longest = infinity<double>) const;
  double longestWithReactionsSolved(double stiffness) const;

  bool isSingle_;
  bool alwaysSolvesReactions_;
  bool maySolveBoth_;  ///< not if the transport may cancel a reaction, since their factors would still damp
                       ///< both
  double mostStages_;
  double ofTaming_;
  double ofSolvingTransport_;
};

}  // namespace kinema
