#include "filters/tracking/physics_settings.h"

#include <algorithm>

#include "filters/arrays/settings.h"
#include "filters/particles/mesh_input.h"
#include "filters/tracking/seed_arrays.h"
#include "particles/physics/drag.h"

namespace kinema {
namespace {

void warn(const ParticleRequest& request, const std::string& warning) {
  request.flow->series().addWarnings({warning});
}

/// Warns if a vector has a part that a flat input cannot follow.
void reviewDirection(const char* property, const Vec3d& vector, const ParticleRequest& request) {
  for (int w = 0; w < 3; ++w) {
    if (request.flow->spans(w) || !(std::abs(vector[w]) > 1e-6 * largestMagnitude(vector))) continue;
    return warn(request, concat(property, " has a part along ", "XYZ"[w],
                                ", which has no effect, since the input is flat along ",
                                "that axis. Set that part to 0."));
  }
}

void checkMagnitude(const char* what, double value) {
  constexpr double largest = 1e20;
  if (std::abs(value) <= largest) return;
  throw Error(what, " is ", value, " in the input's units, and ", largest, " is the most. Check the units.");
}

void reviewSpheres(const InertiaSettings& settings, const GridOptions& units,
                   const ParticleRequest& request) {
  const InertiaProblem& inertia = request.physics.inertia.value();
  const Vec3d extent = request.flow->bounds().extent();
  double largest = 0;
  for (std::size_t seed = 0; seed < inertia.tableLength(); ++seed) {
    checkMagnitude("The relaxation time that Diameter, ParticleDensity and FluidViscosity give",
                   inertia.relaxationTime(seed));
    const double size = inertia.diameter.of(seed);
    checkMagnitude("FluidDensity times Diameter squared over FluidViscosity",
                   inertia.fluidDensity * size * size / inertia.perMass);
    checkMagnitude("FluidDensity times Diameter over FluidViscosity", inertia.reynolds * size);
    largest = std::max(largest, size);
  }
  if (!request.flow->isInDegrees() && largest > units.lengthScale * largestMagnitude(extent)) {
    warn(request, concat(settings.diameters.isSet() ? "DiameterArray reaches " : "Diameter is ", largest,
                         ", which is wider than the whole input. Give it in the velocity's unit of length, "
                         "such as metres."));
  }
}

}  // namespace

void poseInertia(const InertiaSettings& settings, const GridOptions& units, ParticleRequest& request) {
  checkNotNegative("Diameter", settings.diameter);
  checkNotNegative("ParticleDensity", settings.particleDensity);
  checkNotNegative("FluidDensity", settings.fluidDensity);
  checkNotNegative("FluidViscosity", settings.viscosity);
  InertiaProblem inertia{
      {settings.diameter, seedNumbers(request, settings.diameters, "DiameterArray", false)},
      {settings.particleDensity, seedNumbers(request, settings.densities, "ParticleDensityArray", false)},
      settings.fluidDensity};
  inertia.velocities = seedVectors(request, settings.velocities, "InitialVelocityArray");
  const std::vector<double>& sizes = inertia.diameter.each;
  if ((sizes.empty() ? settings.diameter : *std::max_element(sizes.begin(), sizes.end())) == 0) {
    const char* idle = largestMagnitude(settings.gravity) > 0 ? "Gravity"
                       : settings.velocities.isSet()          ? "InitialVelocityArray"
                       : settings.densities.isSet()           ? "ParticleDensityArray"
                                                              : nullptr;
    if (idle != nullptr)
      warn(request,
           concat(idle, " has no effect, since the particles have no size. Set Diameter or DiameterArray."));
    return;
  }
  if (settings.viscosity == 0)
    throw Error("FluidViscosity is 0. Set it above 0: air's is 1.8e-5 Pa s, and water's 1e-3.");
  if (request.method.duration < 0) {
    throw Error(
        "Particles with a Diameter cannot be followed backward in time, since drag erases where they came "
        "from. ",
        "Make Duration positive, or use tracers with a DriftVelocity.");
  }
  inertia.perMass = 18 * settings.viscosity * units.timeScale;
  inertia.reynolds = settings.fluidDensity / settings.viscosity / units.velocityScale();
  inertia.radiusPerDiameter = 0.5 / units.lengthScale;
  inertia.gravity = units.timeScale * units.velocityScale() * settings.gravity;
  checkMagnitude("Gravity", largestMagnitude(inertia.gravity));
  for (Vec3d& velocity : inertia.velocities) {
    velocity = units.velocityScale() * velocity;
    checkMagnitude("InitialVelocityArray", largestMagnitude(velocity));
  }
  request.physics.inertia = std::move(inertia);
  reviewDirection("Gravity", settings.gravity, request);
  reviewSpheres(settings, units, request);
}

void poseDrift(const Vec3d& drift, const GridOptions& units, ParticleRequest& request) {
  request.physics.drift = units.velocityScale() * drift;
  checkMagnitude("DriftVelocity", largestMagnitude(request.physics.drift));
  reviewDirection("DriftVelocity", drift, request);
}

void settleOnGlobe(ParticleRequest& request) {
  constexpr int iterations = 40;
  constexpr double longestLag = 1e-2;  // of the run
  PhysicsProblem& physics = request.physics;
  const bool isMesh = dynamic_cast<MeshInput*>(request.flow.get()) != nullptr;
  if (!physics.inertia || !isMesh || !request.flow->isInDegrees() || !request.flow->spans(2)) return;
  const InertiaProblem inertia = *std::exchange(physics.inertia, std::nullopt);
  const char* where =
      "In a mesh with depth, in longitude and latitude, spheres move at their terminal velocity. ";
  if (!inertia.velocities.empty()) throw Error("", where, "Set InitialVelocityArray to None.");
  std::vector<Vec3d> drifts;
  for (std::size_t seed = 0; seed < inertia.tableLength(); ++seed) {
    const double size = inertia.diameter.of(seed);
    const Vec3d stokes =
        (inertia.density.of(seed) - inertia.fluidDensity) * size * size / inertia.perMass * inertia.gravity;
    double factor = 1;
    for (int n = 0; n < iterations; ++n)
      factor = std::sqrt(factor *
                         DragFactor<double>::at(inertia.reynolds * size * lengthOf(stokes) / factor).value);
    if (const double lag = inertia.relaxationTime(seed) / factor;
        lag > longestLag * request.method.duration && request.method.duration > 0)
      throw Error(
          "", where, "These take a time of ", lag,
          " to reach it, which is over 1% of Duration. Lengthen it, or apply Resample To Image first.");
    drifts.push_back(physics.drift + 1 / factor * stokes);
  }
  if (drifts.size() > 1) {
    physics.drifts = std::move(drifts);
  } else {
    physics.drift = drifts.front();
  }
}

void poseReleases(const ReleaseSettings& settings, double startTime, ParticleRequest& request,
                  ParticleWeights& weights) {
  checkNotNegative("InjectionInterval", settings.injectionInterval);
  checkNotNegative("InjectionDuration", settings.injectionDuration);
  checkNotNegative("MaximumAge", settings.maximumAge);
  checkNotNegative("HalfLife", settings.halfLife);
  request.method.injectionInterval = settings.injectionInterval;
  if (settings.injectionDuration > 0) request.method.injectionDuration = settings.injectionDuration;
  if (settings.injectionDuration > 0 && settings.injectionInterval == 0)
    warn(request,
         "InjectionDuration has no effect, since the seeds are released once. Set InjectionInterval.");
  if (settings.maximumAge > 0) request.physics.maximumAge = settings.maximumAge;

  // The seeds' own Weight is passed on as it is, unless it has to decay or to go with the crossings.
  const bool hasOwn = request.seeds && request.seeds->arrays->HasArray("Weight") != 0;
  const bool startsFromOwn =
      hasOwn && !settings.weights.isSet() && (settings.halfLife > 0 || !request.physics.facets.empty());
  weights = {
      seedNumbers(request, startsFromOwn ? ArraySelection{"Weight"} : settings.weights, "WeightArray", true),
      settings.halfLife};
  if (!hasOwn &&
      std::all_of(weights.ofSeeds.begin(), weights.ofSeeds.end(), [](double weight) { return weight == 1; }))
    weights.ofSeeds.clear();

  std::vector<double> times = seedNumbers(request, settings.times, "ReleaseTimeArray", true);
  const double duration = request.method.duration;
  std::int64_t early = 0;
  std::int64_t late = 0;
  for (double& time : times) {
    // A time that was stored in Single may be a little off the start.
    const double slack = 1e-7 * std::abs(time);
    time = duration < 0 ? startTime - time : time - startTime;
    early += int(time < -slack);
    late += int(time > std::abs(duration));
    time = std::max(time, 0.0);
  }
  const std::string span = concat("It holds times on the input's clock, and the run goes from ", startTime,
                                  " to ", startTime + duration, ". ");
  if (early > 0) {
    warn(request,
         concat("ReleaseTimeArray is before the run's start for ", early, " of ", times.size(),
                " seeds, which are released at the start. ", span, "Change StartTime, or the array."));
  } else if (late > 0 && late == std::int64_t(times.size()) && duration != 0) {
    warn(request, concat("ReleaseTimeArray is after the run's end for every seed. ", span,
                         "Lengthen Duration, or change the array."));
  }
  request.physics.releaseTimes = std::move(times);
}

}  // namespace kinema
