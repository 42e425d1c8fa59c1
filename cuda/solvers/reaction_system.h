#pragma once

#include "solvers/advector.h"
#include "solvers/reaction_passes.h"
#include "solvers/simulation.h"

namespace kinema {

/// A reaction's fields in their medium: all that does not depend on how steps are chosen.
template <class Real>
class ReactionSystem {
public:
  ReactionSystem(Context& context, ReactionProblem problem);

  const ReactionProblem& problem() const { return problem_; }
  ReactionPasses<Real>& passes() { return passes_; }
  int fieldCount() const { return int(problem_.model.fields.size()); }

  State initialState();

  /// Loads the input for the interval that a step from `elapsed` lies in.
  const InputInterval& enter(double elapsed);
  /// What the velocity allows there.
  const StepBounds& flowBounds() const { return flowBounds_; }
  /// Empty if no sample is solid there.
  Buffer links() const { return medium_.hasSolids() ? medium_.links() : Buffer(); }

  /// The fields that a step from `state` starts with: Fixed Value faces have taken their values.
  Fields beginStep(const State& state);
  /// Moves the fields with the velocity, if there is one. `turn` alternates the order of the axes.
  Fields carry(Fields values, double elapsed, double length, std::int64_t turn);
  /// Fills in the repeated ends of fields that have just been computed.
  void endStep(const Fields& values);

  /// A bound on the fastest rate of decay or growth at these values, given their sensitivities to a
  /// disturbance of 1. It is tightened, at the cost of further passes, while it is over `goodEnough`.
  double stiffness(double elapsed, const Fields& values, const std::vector<double>& sensitivities,
                   double goodEnough);

  /// The first field with a fluid sample that is not finite, or -1.
  int firstNotFinite(const Fields& values) const;

private:
  Context& context_;
  const ReactionProblem problem_;
  Medium<Real> medium_;
  ReactionPasses<Real> passes_;
  std::unique_ptr<Advector<Real>> advector_;
  InputInterval interval_;
  StepBounds flowBounds_;
  bool hasFlowBounds_ = false;
};

}  // namespace kinema
