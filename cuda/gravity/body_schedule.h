#pragma once

#include "gravity/body_stepper.h"
#include "gravity/mergers/mergers.h"

namespace kinema {

/// Decides which bodies move when: shared or individual steps, and the mergers that interrupt them. Times are
/// in the user's units. All is collective.
template <class Field>
class BodySchedule {
public:
  BodySchedule(Context& context, const BodySystem& system, const BodyStepper<Field>& stepper);

  /// Merges the bodies that overlap, and finds the first fields and steps.
  void start(BodyState& state) const;
  double stepEnd(const BodyState& state) const;
  /// See BodyStepper::take for `mayOverwrite`.
  void advance(BodyState& state, bool& mayOverwrite) const;
  /// Brings all the bodies to a time short of stepEnd. Nothing continues from the result.
  void synchronise(BodyState& state, double elapsed) const;

  void recentre(BodyState& state) const;

private:
  void takeShared(BodyState& state, double length) const;
  void takeIndividual(BodyState& state, double clock, bool movesAll, bool& mayOverwrite) const;
  QuickestBody moveAll(BodyState& state, double length) const;
  QuickestBody merge(BodyState& state, const std::vector<Contact>& contacts) const;
  /// `before` is the last valid state.
  void chooseNext(BodyState& state, const QuickestBody& quickest, const BodyState& before) const;

  Context& context_;
  const BodySystem& system_;
  const BodyStepper<Field>& stepper_;
};

}  // namespace kinema
