#pragma once

#include <memory>

#include "time/step_lengths.h"
#include "transport/field_stepper.h"

namespace kinema {

/// Advects and diffuses fields. It chooses the steps, which never straddle one of the input's time steps.
/// A state's buffers are the fields of each group in turn, less any offset.
template <class Real>
class FieldSolver final : public Simulation {
public:
  FieldSolver(Context& context, FieldProblem problem);

  bool stepsDependOnDuration() const { return method_.timeStep == 0 || !forcing_.isSteady(); }
  /// Takes a new duration of the same sign, and throws Error if that is too many steps.
  void setDuration(double duration);

  State initialState() override;
  double stepEnd(const State& state) override;
  State advance(const State& state, double limit) override;
  State partialStep(const State& state, double elapsed) override;

  /// The state's fields with their offsets restored. Throws Error if one has overflowed.
  std::vector<Buffer> fieldsOf(const State& state) const;
  /// Collective. One for each field, given what fieldsOf gave.
  std::vector<FieldReport> reportsOf(const State& state, const std::vector<Buffer>& fields);
  /// A warning about a place in the conditions that has matched nothing so far, or else empty.
  std::string unmatchedPlace() const;

  /// Each group's links at a frame; empty for a group that has no solids then.
  std::vector<Buffer> linksAt(double elapsed);
  /// The name of a field whose slow changes may have rounded away by this state, or else empty.
  std::string fieldLosingPrecision(const State& state) const;
  std::string interpolation() const { return steppers_.front()->interpolation(); }

private:
  struct Plan : EqualSteps {
    bool userChoseStep;
  };

  const Plan& planAfter(double elapsed);
  void enterFrame(double elapsed);
  double chooseStep(const InputInterval& interval, const StepBounds& bounds) const;
  void checkLength(const Plan& plan) const;
  State step(const State& state, double length, int repeats = 1);

  FieldMethod method_;
  const InputClock clock_;
  const ForcingTimes forcing_;
  std::vector<std::unique_ptr<FieldStepper<Real>>> steppers_;
  std::optional<Plan> plan_;
};

}  // namespace kinema
