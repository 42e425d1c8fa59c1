#pragma once

#include <memory>

#include "gravity/body_step_rule.h"
#include "gravity/forces/force_sum.h"

namespace kinema {

struct PotentialFormula;

enum class ForceMethod { Auto, Direct, Tree };

struct NBodySettings {
  double gravity = 1;
  double softening = 0;                    ///< Plummer's length
  ForceMethod method = ForceMethod::Auto;  ///< Hermite is always Direct
  double openingAngle = defaultOpeningAngle;
  BodyIntegrator integrator = BodyIntegrator::Leapfrog;
  double accuracy = 0.02;  ///< see BodyStepRule
  double timeStep = 0;
  bool backward = false;
  bool usesDouble = false;
  BodyStepping stepping = BodyStepping::Shared;
  std::shared_ptr<const PotentialFormula> potential{};  ///< null if there is no external one
  double startTime = 0;                                 ///< the potential's t at the start
  bool hasSoftenings = false;  ///< Bodies::softenings then takes the place of `softening`
  bool merges = false;
};

/// Calls `use` with a value of the field type that the settings call for.
template <class Use>
auto withField(const NBodySettings& settings, const Use& use) {
  if (settings.integrator == BodyIntegrator::Hermite) {
    return settings.usesDouble ? use(PullAndJerk<double>{}) : use(PullAndJerk<float>{});
  }
  return settings.usesDouble ? use(Pull<double>{}) : use(Pull<float>{});
}

}  // namespace kinema
