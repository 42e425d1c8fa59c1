#include "gravity/body_step_rule.h"

#include <algorithm>
#include <cmath>

#include "core/portable.h"

namespace kinema {
namespace {

/// Two bodies that meet head on cannot pass each other within a step of this fraction of 1 / rate.
constexpr double stableFraction = 0.4;
/// Room for the rate to rise before the first step has to be halved.
constexpr double firstStepFraction = 0.7;
constexpr double marginToDouble = 4;

/// Among a few bodies each orbit matters. Among many, the quickest body is an outlier, and a typical body's
/// orbit is resolved far more finely than this fraction.
double accurateFraction(std::int64_t sourceCount) {
  return std::min(0.005 * std::cbrt(std::max(double(sourceCount), 1.0)), 0.1);
}

}  // namespace

double BodyStepRule::next(double previous, double rate) const {
  const double longest = timeStep > 0 ? timeStep : infinity<double>;
  if (integrator == BodyIntegrator::Hermite) return std::min(longest, accuracy / rate);

  // Leapfrog keeps the energy only while its step is constant, so the step changes seldom.
  const double allowed = (timeStep > 0 ? stableFraction : accurateFraction(sourceCount)) / rate;
  if (allowed == 0) return 0;
  double step = previous;
  if (step == 0) step = timeStep > 0 ? timeStep : firstStepFraction * allowed;
  while (step > allowed) step /= 2;
  return marginToDouble * step <= allowed ? std::min(longest, 2 * step) : step;
}

// At the default Accuracy, Leapfrog is about as accurate as with a shared step. In a crowd that takes half of
// the fraction, since it holds for every body and not just for an outlier.
double BodyStepRule::ownStepTimesRate() const {
  if (integrator == BodyIntegrator::Hermite) return accuracy;
  return std::min(accuracy / 0.02 * std::min(accurateFraction(sourceCount), 0.05), 2 * stableFraction);
}

}  // namespace kinema
