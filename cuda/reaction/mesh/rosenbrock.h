#pragma once

#include "balance/implicit/balance_system.h"
#include "reaction/reaction_system.h"

namespace kinema {

/// Linearly implicit steps on a mesh, whose cost does not depend on its smallest cells: ROS2 (Verwer, Spee,
/// Blom and Hundsdorfer 1999). It is second order whatever stands in for the Jacobian. Here that is each
/// field's own diffusion, with the losses of its conditions. All is collective.
template <class Real>
class Rosenbrock {
public:
  using Assessment = typename ReactionPasses<Real>::Assessment;
  using Step = typename ReactionPasses<Real>::Step;

  explicit Rosenbrock(ReactionSystem<Real>& system) : system_(system), context_(system.context()) {}

  /// The largest of each field's.
  std::vector<double> diffusivities(double elapsed, const Fields& values);
  /// About how much stiffness a step takes care of.
  double stiffnessOf(const std::vector<double>& diffusivities, double elapsed);

  /// The fields at the step's end, and their assessment. A field's error is infinite if a solve fails.
  /// The errors allow for a forcing at the ends of this many `pieces` of the step.
  std::pair<Fields, Assessment> take(double elapsed, double end, Step step,
                                     const std::vector<double>& diffusivities,
                                     const std::vector<double>& balance, int pieces);

private:
  /// The matrix 1 − time·J.
  struct Matrix {
    struct Key {
      double time;
      double diffusivity;
      int field;  ///< -1 if any field can use it
      double since;
      Buffer couplings;  ///< the geometry's, which change with the solids

      bool operator==(const Key& other) const {
        return time == other.time && diffusivity == other.diffusivity && field == other.field &&
               since == other.since && couplings == other.couplings;
      }
    };

    Key key;
    MediumView medium;  ///< which the system reads
    std::unique_ptr<BalanceSystem> system;
  };

  void prepare(double elapsed, double time, const std::vector<double>& diffusivities);
  /// Replaces each field's right-hand side with its solution, and marks the fields that have none.
  void solve(Fields& values, const LinearSolver::Goal& goal, std::vector<bool>& failed);

  ReactionSystem<Real>& system_;
  Context& context_;
  std::vector<std::shared_ptr<Matrix>> matrices_;  ///< for each field; null if it is not stiff
};

}  // namespace kinema
