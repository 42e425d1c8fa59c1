#pragma once

#include <optional>

#include "advection/advector.h"
#include "advection/flow_geometry.h"
#include "reaction/passes/reaction_passes.h"
#include "reaction/reaction_progress.h"
#include "time/simulation.h"

namespace kinema {

inline const ReactionProgress& progressOf(const State& state) {
  return detailsOf<ReactionProgress>(state);
}

/// A reaction's fields in their medium: all that does not depend on how steps are chosen.
template <class Real>
class ReactionSystem {
public:
  ReactionSystem(Context& context, ReactionProblem problem);

  const ReactionProblem& problem() const { return problem_; }
  Context& context() const { return context_; }
  const Medium<Real>& medium() const { return medium_; }
  ReactionConditions<Real>& conditions() { return conditions_; }
  ReactionPasses<Real>& passes() { return passes_; }
  int fieldCount() const { return int(problem_.model.fields.size()); }

  Fields initialValues();

  /// Loads the input for the interval that a step from `elapsed` lies in.
  const InputInterval& enter(double elapsed);
  /// The limits that the velocity sets on a step in the current interval.
  const StepBounds& flowBounds() const { return flowBounds_; }
  /// Empty if no sample is solid in the current interval.
  Buffer links() const { return medium_.hasSolids() ? medium_.links() : Buffer(); }

  /// The fields that a step from `state` starts with: Fixed Value faces have taken their values.
  Fields beginStep(const State& state);

  enum class Turn { BeforeReaction, AfterReaction, Whole };
  /// Moves the fields with the velocity, if there is one. `number` alternates the order of the axes.
  Fields carry(Fields values, double elapsed, double length, Turn turn, std::int64_t number);

  /// Gives fields that have just been computed the held values of that time, if those change.
  void hold(double elapsed, const Fields& values);

  /// Fills in the repeated last samples of periodic axes, in fields that have just been computed.
  void endStep(const Fields& values);

  /// Reduces over the fields, and updates their scales and Single's shortfall in `progress`. With
  /// `acceptableStiffness` it also updates the bound on the stiffness, and tightens a bound that is over that
  /// value. Returns the rates. If a value is not finite, returns nothing and leaves `progress` alone.
  Fields review(const State& state, const Fields& values, std::optional<double> acceptableStiffness,
                ReactionProgress& progress);

  /// Finds the tightest bound on the stiffness, at the cost of a pass for each field.
  void balance(double elapsed, const Fields& values, double acceptableStiffness, ReactionProgress& progress);
  /// A bound on the stiffness of the reactions alone. It is tightened if it is over the
  /// acceptable.
  double stiffnessOfReactions(double elapsed, const Fields& values, double acceptableStiffness,
                              const ReactionProgress& progress);

  /// A bound on the stiffness of the derivatives and the means, or of the means alone.
  double stiffnessOfTransport(double elapsed, const Fields& values, const ReactionProgress& progress,
                              bool isOfSums = false);

  /// Collective. The model's outputs, for a state in the interval that was last entered.
  std::vector<Buffer> outputs(const State& state);
  /// Collective. For a state in the interval that was last entered.
  std::vector<FieldReport> reports(const State& state);
  std::string unmatchedPlace() { return conditions_.balance().unmatchedPlace(); }

  /// The first field with a fluid sample that is not finite, or -1.
  int firstNotFinite(const Fields& values) const;

private:
  using Disturbance = typename ReactionPasses<Real>::Disturbance;

  void startFromConditions();
  void checkPosedness(double elapsed, const Fields& values);
  double boundUnder(double elapsed, const Fields& values, const Disturbance& disturbance);
  /// Gives `disturbance`, whose scales are the fields' sizes, the scales that make the bound tightest.
  void rescale(double elapsed, const Fields& values, double acceptableStiffness, Disturbance& disturbance);

  Context& context_;
  ReactionProblem problem_;
  Medium<Real> medium_;
  ReactionConditions<Real> conditions_;
  ReactionPasses<Real> passes_;
  std::unique_ptr<Advector<Real>> advector_;
  std::optional<FlowGeometry<Real>> inlets_;
  std::vector<ValueBounds<Real>> inflowRanges_;
  std::vector<ValueRange> inputRanges_;
  InputInterval interval_;
  InputInterval smooth_;  ///< the part of that in which the conditions do not switch
  StepBounds flowBounds_;
  bool hasFlowBounds_ = false;
};

}  // namespace kinema
