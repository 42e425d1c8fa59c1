#include "gravity/body_warnings.h"

#include "core/error.h"

namespace kinema {
namespace {

struct UnitSystem {
  const char* name;
  double gravity;
};

/// Orbits in these units, run with a constant of 1, are slower than anyone would make them on purpose, so the
/// mistake can be recognised.
constexpr UnitSystem unitSystems[] = {{"kilograms, metres and seconds", 6.674e-11},
                                      {"kilograms, kilometres and seconds", 6.674e-20}};

std::string finerSteps(const NBodySettings& settings) {
  if (settings.integrator == BodyIntegrator::WisdomHolman)
    return "shorten TimeStep, or set Integrator to Hermite";
  if (settings.integrator == BodyIntegrator::Hermite)
    return concat("lower Accuracy", settings.usesDouble ? "" : " and set Precision to Double");
  return concat(settings.stepping == BodyStepping::Individual ? "lower Accuracy, or " : "",
                "set Integrator to Hermite",
                settings.method == ForceMethod::Tree ? " and Method to Direct" : "");
}

}  // namespace

std::string warningAboutUnits(double virialRatio, const NBodySettings& settings) {
  for (const auto& [name, gravity] : unitSystems) {
    if (settings.gravity != 1 || virialRatio < gravity / 10 || virialRatio > gravity * 10) continue;
    return concat("GravitationalConstant is 1, and the bodies are far too slow to orbit. Their speeds suit ",
                  name, ", for which set GravitationalConstant to ", gravity, ".");
  }
  return "";
}

std::vector<std::string> warningsAbout(const BodyOutput& bodies, const NBodySettings& settings,
                                       bool usesTree) {
  std::vector<std::string> warnings;
  if (bodies.forcesAreBlurred) {
    warnings.emplace_back(
        "Some bodies are too close together, for their distance from the rest, for Single to resolve, so "
        "their forces are not accurate. Set Precision to Double.");
  }
  if (bodies.energyIsLost || bodies.innerEnergyIsLost) {
    warnings.push_back(concat(bodies.energyIsLost
                                  ? "The energy has changed by more than 1% (see RelativeEnergyError)"
                                  : "The bodies' energy about their centre of mass is off by more than 1%",
                              ", so the orbits are not accurate. To follow them, ",
                              !usesTree ? finerSteps(settings)
                              : settings.stepping == BodyStepping::Individual
                                  ? "lower OpeningAngle and Accuracy"
                                  : "lower OpeningAngle and set a TimeStep well under KinemaTimeStep",
                              settings.integrator == BodyIntegrator::WisdomHolman
                                  ? "."
                                  : concat(". Or, if the bodies stand for a smooth crowd, raise ",
                                           settings.hasSoftenings ? "SofteningArray." : "Softening.")));
  } else if (bodies.inaccurateBody >= 0) {
    warnings.push_back(
        concat("The orbit of body ", bodies.inaccurateBody,
               " is not accurate: the steps have changed its energy by more than 0.1%, and it is "
               "too light for RelativeEnergyError to show that. To follow it, ",
               finerSteps(settings), "."));
  }
  return warnings;
}

}  // namespace kinema
