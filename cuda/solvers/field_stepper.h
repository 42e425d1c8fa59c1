#pragma once

#include <memory>
#include <optional>

#include "solvers/diffuser.h"
#include "solvers/field_problem.h"
#include "solvers/simulation.h"

namespace kinema {

/// Takes one group of fields through a step: advection, then diffusion.
template <class Real>
class FieldStepper {
public:
  struct Step {
    const State& from;
    double length;
    bool isWhole;
  };

  FieldStepper(Context& context, FieldGroup group, const FieldMethod& method);

  const FieldGroup& group() const { return group_; }
  bool diffuses() const { return diffuser_.has_value(); }
  std::string interpolation() const { return advector_ ? advector_->interpolation() : ""; }

  /// Loads and checks the input for an interval, which later steps must lie in.
  StepBounds enter(const InputInterval& interval);

  /// About how many passes the diffusion in a step of this length takes; at least 1.
  double passesFor(double step) const;

  /// Replaces `values`, one for each field, with their values after the step.
  void step(const Step& step, Buffer* values);

  /// Throws Error if a field has overflowed.
  void checkFinite(const Buffer* values) const;

private:
  FaceValues<Real> facesOf(const Field& field) const;
  typename Diffuser<Real>::Job diffusionOf(int field, const Step& step) const;
  Buffer pinned(const Buffer& values, const Field& field);
  void repeatEnds(const Buffer& values);

  Context& context_;
  const FieldGroup group_;
  const FieldMethod method_;
  Medium<Real> medium_;
  std::unique_ptr<Advector<Real>> advector_;
  std::optional<Diffuser<Real>> diffuser_;
  std::vector<ValueSurvey> surveys_;
  std::optional<StepBounds> bounds_;
  InputInterval interval_;
};

}  // namespace kinema
