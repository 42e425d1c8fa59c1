#pragma once

#include "balance/implicit/balance_system.h"
#include "reaction/reaction_system.h"
#include "reaction/stepping/step_costs.h"

namespace kinema {

/// Linearly implicit steps, whose cost does not depend on the smallest cells: ROS2 (Verwer, Spee, Blom and
/// Hundsdorfer 1999). It is second order whatever stands in for the Jacobian. Here the matrix is a product of
/// factors: the stiff reactions, each field's own diffusion with the losses of its conditions, and its own
/// fourth derivative. All is collective.
template <class Real>
class Rosenbrock {
public:
  using Assessment = typename ReactionPasses<Real>::Assessment;
  using Step = typename ReactionPasses<Real>::Step;

  explicit Rosenbrock(ReactionSystem<Real>& system) : system_(system), context_(system.context()) {}

  ImplicitTransport transportOf(double elapsed, const Fields& values);
  /// About how much stiffness a step takes care of.
  double stiffnessOf(const ImplicitTransport& transport, double elapsed);

  /// The fields at the step's end, and their assessment. A field's error is infinite if a solve fails.
  /// The errors allow for a forcing at the ends of this many `pieces` of the step.
  std::pair<Fields, Assessment> take(double elapsed, double end, Step step,
                                     const ImplicitTransport& transport, bool solvesReactions,
                                     const std::vector<double>& balance, int pieces);

private:
  /// The matrix 1 − time·J.
  struct Matrix {
    struct Key {
      double time;
      double diffusivity;
      int field;  ///< -1 if any field can use it
      double since;
      Buffer couplings;  ///< a mesh's, or a grid's links, which change with the solids

      bool operator==(const Key& other) const {
        return time == other.time && diffusivity == other.diffusivity && field == other.field &&
               since == other.since && couplings == other.couplings;
      }
    };

    Key key;
    MediumView medium;  ///< which the system reads
    std::unique_ptr<BalanceSystem> system;
  };

  /// A field's factors; null for one that is not stiff.
  struct Factors {
    std::shared_ptr<Matrix> diffusion;
    std::shared_ptr<Matrix> rootOfFourthOrder;
  };

  std::vector<double> largestOf(PassKind kind, const std::vector<equations::Id>& coefficients, double elapsed,
                                const Fields& values);
  double largestCapacity();
  std::shared_ptr<Matrix> matrixFor(int field, double elapsed, double time, double diffusivity);
  void prepare(double elapsed, double time, const ImplicitTransport& transport);
  /// Replaces each field's right-hand side with its solution, and marks the fields that have none.
  void solve(Fields& values, double tolerance, std::vector<bool>& failed);

  ReactionSystem<Real>& system_;
  Context& context_;
  std::vector<Factors> factors_;
};

}  // namespace kinema
