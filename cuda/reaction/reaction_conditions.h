#pragma once

#include "balance/balance.h"
#include "reaction/reaction_problem.h"

namespace kinema {

/// A typed model's conditions at any time of a run. Fields are numbered as in the model. All is collective.
template <class Real>
class ReactionConditions {
public:
  /// `problem` and `medium` must outlive this.
  ReactionConditions(Context& context, const ReactionProblem& problem, Medium<Real>& medium);

  Balance& balance() { return balance_; }
  /// Whether the passes need terms. Fixed Value faces alone do not.
  bool hasLines() const { return !problem_.balance.conditions.lines.empty(); }
  /// Whether the terms may change within an interval of the input.
  bool change() const;

  /// Call once the medium has entered the interval.
  void enter(const InputInterval& interval, const ForcingTimes::Stretch& stretch);

  /// One for each of the model's inputs, and empty unless that is a Term. A convective face needs the
  /// diffusivity of the half cell beside it.
  const std::vector<Buffer>& planesAt(double elapsed,
                                      const std::function<std::vector<Buffer>()>& findDiffusivities);

  /// Writes the held values, in place.
  void hold(double elapsed, const std::vector<Buffer>& fields);
  /// The list of Inlet for a step; empty if there are none.
  Buffer inletsOf(int field, double elapsed, double length);
  /// After a scheme has carried a field over a step, brings in its inlets' values and its held ones, in
  /// place. `before` is empty if the scheme has taken the inlets.
  void admit(int field, double elapsed, double length, const Buffer& before, const Buffer& after);

  /// With the solids of the interval.
  const Geometry& geometry();
  /// The largest sum of a sample's conductances over its content, for a diffusivity of 1.
  double fastestExchange(double elapsed);
  /// A field with a diffusivity of its own, and its terms. Also sets the medium to that time.
  std::pair<Balance::Field, std::shared_ptr<const Terms>> diffusionOf(int field, double diffusivity,
                                                                      double elapsed);
  /// When what is held, the losses and the capacity were last liable to change.
  double lossesSteadySince(double elapsed) const;

  /// Whether a report needs the fields' free rates and diffusivities.
  bool reportsDiffusion() const { return !balance_.setup().conditions.lines.empty(); }
  /// The faces' fluxes are found from `valuesAtFaces`; see Model::standInsAtFaces.
  FieldReport report(int field, double elapsed, const Buffer& values, const Buffer& rates,
                     const Buffer& valuesAtFaces, const Buffer& diffusivities);

private:
  BalanceSetup setupOfAllFields();
  Moment::Instant instantAt(double elapsed) const;
  /// Sets the medium to that time, unless nothing depends on it.
  Moment moveTo(double elapsed, bool needsFlow);
  std::shared_ptr<const Terms> termsAt(int field, double elapsed, bool needsFlow);

  Context& context_;
  const ReactionProblem& problem_;
  Medium<Real>& medium_;
  const equations::Conditions::Reads reads_;
  std::vector<Balance::Field> fields_;
  Balance balance_;
  equations::Conditions::Reads lossReads_{};
  bool needsDiffusivities_ = false;
  bool diffusivitiesChange_ = false;
  InputInterval interval_;
  ForcingTimes::Stretch stretch_{0, infinity<double>, 0};
  std::optional<double> mediumWeight_;
  std::optional<double> planesTime_;
  std::vector<Buffer> planes_;
  std::vector<Buffer> diffusivities_;
  std::vector<std::shared_ptr<const Terms>> termsOfPlanes_;
};

}  // namespace kinema
