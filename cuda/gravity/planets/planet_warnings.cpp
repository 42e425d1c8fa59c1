#include "gravity/planets/planet_warnings.h"

#include <algorithm>
#include <iomanip>

#include "core/error.h"

namespace kinema {
namespace {

std::string aboutMoons(const PlanetarySystem& system, const Finding& moons) {
  return concat(
      "Body ", system.userIndexOf(moons.body), " is a moon of body ", system.userIndexOf(moons.partner),
      moons.count > 1 ? concat(", and there are ", moons.count, " moons in all") : "",
      ". Wisdom-Holman takes every orbit to be about body ", system.userIndexOf(0),
      ", so a moon's is not accurate. Set Integrator to Hermite, or give a planet and its moons as one "
      "body.");
}

std::string aboutStep(const PlanetarySystem& system, const Finding& quick, const char* orbit) {
  // By halving, so that the message does not change at every frame.
  const double usual = quick.value * system.units.time() / usualStepsPerTurn;
  const double advised = std::ldexp(system.step, std::ilogb(usual / system.step));
  return concat(std::setprecision(3), "The step of ", system.step, " is too long for ", orbit, " of body ",
                system.userIndexOf(quick.body),
                ", which is not accurate near its pericentre. Set TimeStep to ", std::setprecision(2),
                advised, " or less, or set Integrator to Hermite.");
}

std::string aboutPass(const PlanetarySystem& system, std::int64_t one, std::int64_t other, double time) {
  return concat(one, " and ", other, " come within ", closeHillRadii, " Hill radii of each other ",
                std::setprecision(6), std::abs(time) * system.units.time(),
                " after the start, a close encounter that Wisdom-Holman's steps cannot follow.");
}

constexpr const char* followPasses = " Set Integrator to Hermite, or a TimeStep well under KinemaTimeStep.";

}  // namespace

std::vector<std::string> warningsAboutOrbits(const PlanetarySystem& system, const OrbitSurvey& now,
                                             const JacobiPlanets& planets) {
  if (system.isUnperturbed()) return {};
  std::vector<std::string> warnings;
  const OrbitSurvey& first = system.firstSurvey;
  if (first.moons.count > 0) warnings.push_back(aboutMoons(system, first.moons));

  if (first.quick.count > 0 && first.quick.value * system.units.time() < fewestStepsPerTurn * system.step) {
    warnings.push_back(aboutStep(system, first.quick, "the orbit"));
  } else if (now.quick.count > 0 && planets.passer == 0) {
    warnings.push_back(aboutStep(system, now.quick, "the present orbit"));
  }

  // A moon is always that near to its planet.
  const bool isMoon =
      first.moons.count > 0 && std::minmax({first.moons.body, first.moons.partner}) ==
                                   std::minmax<std::int64_t>({planets.passer, planets.pass.planet});
  if (planets.passer != 0 && !isMoon) {
    const auto [one, other] =
        std::minmax({system.userIndexOf(planets.passer), system.userIndexOf(planets.pass.planet)});
    warnings.push_back(concat("Bodies ", aboutPass(system, one, other, planets.pass.time),
                              " No orbit is accurate after that.", followPasses));
  }
  const Finding& passes = now.closePasses;
  if (passes.count > 0 && !(passes.count == 1 && first.moons.count > 0 && passes.body == first.moons.body)) {
    warnings.push_back(concat(
        passes.count, passes.count == 1 ? " body without mass has" : " bodies without mass have",
        " passed too near a planet to be accurate; the others are not affected. First, bodies ",
        aboutPass(system, system.userIndexOf(passes.body), system.userIndexOf(passes.partner), passes.value),
        followPasses));
  }
  return warnings;
}

}  // namespace kinema
