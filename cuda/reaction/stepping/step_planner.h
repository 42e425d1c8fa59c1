#pragma once

#include "reaction/stepping/rosenbrock.h"

namespace kinema {

/// Chooses what each adaptive step solves for, from the stiffness and from how long each kind of step has
/// lately proved accurate. What it remembers is in the ReactionProgress. All is collective.
template <class Real>
class StepPlanner {
public:
  explicit StepPlanner(ReactionSystem<Real>& system);

  /// Null unless a plan may solve the transport.
  Rosenbrock<Real>* rosenbrock() const { return rosenbrock_.get(); }
  double mostStages() const { return costs_.mostStages(); }

  /// Finds the parts of the stiffness that could make steps of up to this length cheaper.
  Stiffness stiffnessOf(const State& state, const Fields& values, double total, double length,
                        ReactionProgress& progress);
  StepPlan planFor(const State& state, double length, const Stiffness& stiffness,
                   const ReactionProgress& progress) const;

  /// After a step of this plan has had this `error`, and found that the next could be `accurate` long: the
  /// longest next step of the plan that is then cheapest.
  double longestNext(const State& state, const StepPlan& plan, double error, double accurate,
                     const Stiffness& stiffness, ReactionProgress& progress) const;

  /// Refuses a run that would not end if it stayed this stiff. Throws NeedsDouble if only Single would not.
  void checkStiffness(double elapsed, const Stiffness& stiffness, double accurate = 0) const;

private:
  ReactionSystem<Real>& system_;
  const bool hasFourthOrder_;
  const bool hasSums_;
  const StepCosts costs_;
  const std::unique_ptr<Rosenbrock<Real>> rosenbrock_;
};

}  // namespace kinema
