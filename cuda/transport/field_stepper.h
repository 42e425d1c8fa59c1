#pragma once

#include <map>
#include <memory>
#include <optional>

#include "diffusion/diffuser.h"
#include "time/simulation.h"
#include "time/step_lengths.h"
#include "transport/field_conditions.h"
#include "transport/field_memory.h"
#include "transport/field_problem.h"

namespace kinema {

/// Takes one group of fields through a step: advection, between two halves of diffusion.
template <class Real>
class FieldStepper {
public:
  struct Step {
    const State& from;
    const EqualSteps& plan;
    double length;    ///< less than the plan's for a partial step
    int repeats = 1;  ///< at most stepsAtOnce
  };

  FieldStepper(Context& context, FieldGroup group, const FieldMethod& method, const ForcingTimes& forcing,
               bool isUnsteady);

  const FieldGroup& group() const { return group_; }
  /// Empty if no sample is solid in the interval that was last entered.
  Buffer links() const { return medium_.hasSolids() ? medium_.links() : Buffer(); }
  bool diffuses() const { return diffuser_.has_value(); }
  std::string interpolation() const { return advector_ ? advector_->interpolation() : ""; }

  /// Loads and checks the input for an interval and a stretch of it, which later steps must lie in.
  StepBounds enter(const InputInterval& interval, const ForcingTimes::Stretch& stretch);

  /// About how many passes the diffusion in a step of this length takes; at least 1.
  double passesFor(double step) const;

  /// More than 1 only for steps that are single passes of diffusion, or of advection alone in slabs.
  int stepsAtOnce(double step) const;

  /// Replaces `values`, one for each field, with their values after the step.
  void step(const Step& step, Buffer* values);

  /// Once, after the first `enter`: subtracts any large offset from each field (see grid/kernels/offset.h).
  void removeOffsets();
  /// Field n with its offset restored.
  Buffer withOffsetRestored(int n, const Buffer& values) const;
  /// The name of a field whose slow changes may round away over this many steps, or else empty.
  std::string fieldLosingPrecision(double steps, const Buffer* values) const;

  /// Collective. `values` are as a state holds them, and `restored` have their offsets.
  FieldReport report(int n, const Buffer& values, const Buffer& restored, double elapsed);
  std::string unmatchedPlace() const { return conditions_.balance().unmatchedPlace(); }

  /// Throws Error if a field has overflowed.
  void checkFinite(const Buffer* values) const;

private:
  StepBounds enterMedium(const InputInterval& interval);
  void limitForTerms(StepBounds& bounds);
  bool hasTerms() const;
  Advector<Real>& advectorFor(const PassRegion& region, std::unique_ptr<Advector<Real>>& forOneVisit);
  void advect(const Step& step, const Velocity& blend, const std::vector<ValueRange>& ranges, Buffer* values);
  void carry(Advector<Real>& advector, const Step& step, int n, const ValueRange& range, Buffer& values);
  void diffuse(int n, const Step& step, double from, double length, const ValueRange& range, Buffer& values);
  void reviewPiling(int n, const Buffer& values, double elapsed, FieldReport& report);
  double longestSplitStep(double crossing) const;
  double largestDiffusivityOf(const Field& field) const;
  double stiffnessOf(int n, const Terms& terms);

  Context& context_;
  FieldGroup group_;
  const FieldMethod method_;
  const bool isSteady_;
  Medium<Real> medium_;
  FieldConditions<Real> conditions_;
  const PassExecutor executor_;
  std::unique_ptr<Advector<Real>> advector_;
  std::map<int, std::unique_ptr<Advector<Real>>> rimAdvectors_;
  std::optional<Diffuser<Real>> diffuser_;
  std::vector<ValueRange> ranges_;
  /// The size and range of a field's values in the fluid at the start, and the offset removed from them.
  struct Level {
    Buffer original;  ///< empty unless an offset was removed
    double offset = 0;
    double magnitude = 0;
    double range = 0;
  };
  std::vector<Level> levels_;
  std::optional<StepBounds> bounds_;
  InputInterval interval_;
  ForcingTimes::Stretch stretch_{};
  std::vector<double> stiffnesses_;  ///< of each field, in the middle of that stretch
};

}  // namespace kinema
