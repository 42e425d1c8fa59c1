#include "gravity/planets/planetary_system.h"

#include <algorithm>
#include <iomanip>
#include <numeric>

#include "core/algorithms/for_each.h"
#include "core/error.h"
#include "core/transfers.h"

namespace kinema {
namespace {

/// The star must outweigh all the rest by this factor.
constexpr int leastDominance = 10;
/// The planets' pulls on each other are summed on one thread.
constexpr std::int64_t mostHeavyBodies = 4096;

const NBodySettings& checked(const NBodySettings& settings) {
  const auto refuse = [](const char* cause, const char* remedy) {
    throw Error("Wisdom-Holman ", cause, ". ", remedy, ", or set Integrator to Leapfrog.");
  };
  if (settings.potential) refuse("has no external potential", "Clear ExternalPotential");
  if (settings.stepping != BodyStepping::Shared)
    refuse("gives all bodies one step", "Set Stepping to Shared");
  if (settings.merges) refuse("does not merge bodies", "Set Collisions to None");
  if (settings.hasSoftenings) refuse("moves point masses, with no softening", "Set SofteningArray to None");
  if (settings.method == ForceMethod::Tree) refuse("sums every pair", "Set Method to Direct");
  if (settings.gravity == 0) refuse("needs gravity", "Set GravitationalConstant above 0");
  return settings;
}

void checkMasses(const Bodies& bodies, std::int64_t heavyCount) {
  const double total = std::accumulate(bodies.masses.begin(), bodies.masses.end(), 0.0);
  const double heaviest = *std::max_element(bodies.masses.begin(), bodies.masses.end());
  if (total == 0 || heaviest < leastDominance * (total - heaviest)) {
    throw Error("Wisdom-Holman needs a dominant mass: one body ", leastDominance,
                " times as heavy as all the others together. ",
                total == 0 ? "No body has any mass"
                           : concat("The heaviest has ", std::setprecision(3), 100 * heaviest / total,
                                    "% of the mass"),
                ". Check Mass, or set Integrator to Hermite or Leapfrog.");
  }
  if (heavyCount > mostHeavyBodies) {
    throw Error("Wisdom-Holman takes at most ", mostHeavyBodies, " bodies with mass, and there are ",
                heavyCount, ". Give the asteroids a Mass of 0, or set Integrator to Leapfrog.");
  }
}

}  // namespace

PlanetarySystem::PlanetarySystem(Context& context, const Bodies& bodies, const NBodySettings& chosen)
    : BodySystem(context.ranks(), bodies, checked(chosen)) {
  checkMasses(bodies, owners.sourceTotal());
  // After the masses, since a crowd has a Softening by default, and taking that away would not help it.
  if (settings.softening > 0) {
    throw Error("Wisdom-Holman moves point masses, and Softening is ", settings.softening,
                ". Set Softening to 0, or set Integrator to Leapfrog.");
  }
  orderHeavyBodies(bodies);
  Device& device = context.device();
  massesOnDevice_ = device.upload(masses);
  userIndices = uploadEach<std::uint32_t>(
      device, count(), [&](std::int64_t body) { return std::uint32_t(userIndexOf(body)); });
  if (asteroidCount() > 0) {
    asteroids = uploadEach<Asteroid>(device, asteroidCount(), [&](std::int64_t asteroid) {
      return Asteroid{toSolverUnits(bodies.motions[userIndexOf(heavyCount() + asteroid)]), {}};
    });
  }
  chooseStep(context);
}

std::int64_t PlanetarySystem::userIndexOf(std::int64_t body) const {
  return body < heavyCount() ? heavyIndices_[body] : owners.ownOrder()[body];
}

PlanetaryFrame PlanetarySystem::frameOf(const Buffer& motions, const Buffer& asteroidsNow,
                                        const Motion& origin) const {
  return {motions.as<Motion>(),
          massesOnDevice_.as<double>(),
          heavyCount(),
          gravity,
          asteroidsNow.as<Asteroid>(),
          origin};
}

/// The star, and then the planets by their nearest approach to it. A comet that came after a planet would
/// orbit a point beside the star, and its steps could not follow it past the star itself.
void PlanetarySystem::orderHeavyBodies(const Bodies& bodies) {
  heavyIndices_.assign(owners.ownOrder().begin(), owners.ownOrder().begin() + owners.sourceTotal());
  const auto gather = [&] {
    heavy.clear();
    masses.clear();
    for (const std::uint32_t index : heavyIndices_) {
      heavy.push_back(toSolverUnits(bodies.motions[index]));
      masses.push_back(bodies.masses[index] / units.mass);
    }
  };
  std::iter_swap(heavyIndices_.begin(),
                 std::max_element(heavyIndices_.begin(), heavyIndices_.end(),
                                  [&](auto a, auto b) { return bodies.masses[a] < bodies.masses[b]; }));
  gather();
  const PlanetaryFrame frame{heavy.data(), masses.data(), heavyCount(), gravity, nullptr, {}};
  std::vector<std::pair<double, std::uint32_t>> orbits;
  for (int planet = 1; planet < heavyCount(); ++planet) {
    const double nearest = OrbitShape::of(frame, planet, direction()).nearest;
    orbits.emplace_back(isFinite(nearest) ? nearest : 0, heavyIndices_[planet]);
  }
  std::sort(orbits.begin(), orbits.end());
  for (int planet = 1; planet < heavyCount(); ++planet) heavyIndices_[planet] = orbits[planet - 1].second;
  gather();
}

void PlanetarySystem::chooseStep(Context& context) {
  const Buffer motions = context.device().upload(heavy);
  SurveyOrbits survey{frameOf(motions, asteroids, {}), direction(), infinity<double>};
  firstSurvey = reduceItems(context, count(), survey);
  if (const Finding& broken = firstSurvey.broken; broken.count > 0) {
    if (broken.body == broken.partner) {
      throw Error("Body ", userIndexOf(broken.body),
                  " is too far away or too fast to compute with. Leave it out with Extract Selection.");
    }
    const auto [first, second] = std::minmax({userIndexOf(broken.body), userIndexOf(broken.partner)});
    throw Error("Bodies ", first, " and ", second, " are at the same place, where their pull is infinite. ",
                "Leave one out with Extract Selection.");
  }
  if (firstSurvey.falling.count > 0) {
    throw Error("Body ", userIndexOf(firstSurvey.falling.body), " falls straight at body ", userIndexOf(0),
                ", so it has no orbit for Wisdom-Holman to follow. ",
                "Check Velocity, or set Integrator to Leapfrog and Softening above 0.");
  }
  const bool needsSteps = !isUnperturbed() && firstSurvey.quick.count > 0;
  step = settings.timeStep > 0 ? settings.timeStep
         : needsSteps          ? firstSurvey.quick.value * units.time() / usualStepsPerTurn
                               : infinity<double>;
}

}  // namespace kinema
