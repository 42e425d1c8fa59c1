#include "gravity/planets/planetary_stepper.h"

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "core/algorithms/launch_limits.h"

namespace kinema {
namespace {

using Coordinates = PlanetaryState::Coordinates;

std::vector<double> scaled(std::vector<double> values, double factor) {
  for (double& value : values) value *= factor;
  return values;
}

/// Of one body's step; see ItemCost.
double workOfStep(const PlanetarySystem& system) {
  return 8 + 2.0 * system.heavyCount();
}

/// So that the planets take milliseconds, and their table stays in the cache.
int stepsPerPassage(const PlanetarySystem& system) {
  const int heavy = system.heavyCount();
  return std::clamp((1 << 22) / (heavy * heavy), 1,
                    std::min(512, device::mostStepsPerLaunch(workOfStep(system))));
}

}  // namespace

PlanetaryStepper::PlanetaryStepper(Context& context, const PlanetarySystem& system)
    : context_(context),
      system_(system),
      map_(scaled(system.masses, system.gravity)),
      step_(system.solverTime(system.step)),
      wholeSteps_(stepsPerPassage(system), wholeStep(step_)) {}

PlanetaryState PlanetaryStepper::start() const {
  return {Coordinates::Given, map_.fromInertial(system_.heavy), system_.asteroids};
}

std::int64_t PlanetaryStepper::stepsPerAdvance() const {
  const double asteroidShare = context_.device().isGpu() ? 0.01 : 1;
  const double bodies = system_.heavyCount() + asteroidShare * double(system_.asteroidCount());
  return std::max<std::int64_t>(64, std::int64_t(1e8 / (bodies * workOfStep(system_))));
}

PlanetaryState PlanetaryStepper::afterSteps(const PlanetaryState& from, std::int64_t taken,
                                            std::int64_t count) const {
  PlanetaryState state = from;
  const Buffer asteroids = allocateAsteroids();
  if (state.coordinates == Coordinates::Given) take(stagesIntoMap(step_), 0, state, asteroids);
  const auto most = std::int64_t(wholeSteps_.size());
  for (std::int64_t done = 0; done < count; done += most) {
    const double time = (double(taken + done) - 0.5) * step_;
    take({wholeSteps_.data(), int(std::min(most, count - done)), time, step_}, state, asteroids);
  }
  state.coordinates = Coordinates::Map;
  return state;
}

PlanetaryState PlanetaryStepper::afterTime(const PlanetaryState& from, double elapsed, double length) const {
  if (from.coordinates != Coordinates::Map && length == 0) return from;
  PlanetaryState state = from;
  const Buffer asteroids = allocateAsteroids();
  if (state.coordinates == Coordinates::Map) take(stagesOutOfMap(step_), elapsed, state, asteroids);
  if (length > 0) {
    const double time = system_.solverTime(length);
    take(system_.isUnperturbed() ? Stages{{time, 0, 0}} : stagesOfPartialStep(time), elapsed, state,
         asteroids);
  }
  state.coordinates = Coordinates::Real;
  return state;
}

std::vector<Motion> PlanetaryStepper::heavyMotions(const PlanetaryState& state, double elapsed) const {
  if (state.coordinates == Coordinates::Given) return system_.heavy;
  Motion centre = system_.massCentre;
  centre.position += system_.solverTime(elapsed) * centre.velocity;
  return map_.toInertial(state.planets, centre);
}

Buffer PlanetaryStepper::allocateAsteroids() const {
  return system_.asteroids ? context_.device().allocate<Asteroid>(system_.asteroidCount()) : Buffer();
}

void PlanetaryStepper::take(const Stages& stages, double elapsed, PlanetaryState& state,
                            const Buffer& asteroids) const {
  take({stages.data(), int(stages.size()), system_.solverTime(elapsed), step_}, state, asteroids);
}

void PlanetaryStepper::take(const Passage& passage, PlanetaryState& state, const Buffer& asteroids) const {
  context_.poll();
  const bool isGiven = std::exchange(state.coordinates, Coordinates::Map) == Coordinates::Given;
  if (!asteroids) return map_.take(passage, state.planets, nullptr);

  PlanetTable table;
  map_.take(passage, state.planets, &table);
  Device& device = context_.device();
  const Buffer stages = device.uploadBytes(passage.stages, passage.count * sizeof(Stage));
  const Buffer planets = table.planets.empty() ? Buffer() : device.upload(table.planets);
  const Buffer starAccelerations = device.upload(table.starAccelerations);
  const AsteroidPassage all{state.asteroids.as<Asteroid>(),
                            isGiven ? system_.heavy[0] : Motion{},
                            asteroids.as<Asteroid>(),
                            system_.asteroidCount(),
                            {stages.as<Stage>(), passage.count, passage.startTime, passage.step},
                            planets.as<Planet>(),
                            starAccelerations.as<Vec3d>(),
                            map_.planetCount(),
                            system_.gravity * system_.masses[0]};
  const double work = passage.count * workOfStep(system_);
  withCuda(
      device,
      [&] {
        // The worst case is a drift through pericentre, which takes some tens of iterations.
        const double factor = device::launchCostFactor(device.traits(), true, work, 16 * work);
        device::forEachItem(context_, all.count, StepAsteroids<1>{all}, {work, factor});
      },
      [&] {
        host::forEachItem(context_, divideRoundingUp<std::int64_t>(all.count, asteroidsInHostPack),
                          StepAsteroids<asteroidsInHostPack>{all}, {work * asteroidsInHostPack});
      });
  state.asteroids = asteroids;
}

}  // namespace kinema
