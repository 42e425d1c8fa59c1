// Follows each body's orbit about its attractor: the heavier body whose tidal force on it is strongest.
#pragma once

#include <cstdint>

#include "gravity/blocks/block_steps.h"

namespace kinema {

struct Attractor {
  double mass;      ///< times the gravitational constant
  double weakness;  ///< mass^(-2/3): the tide is strongest where this times the squared distance is least
  std::int64_t ordinal;
  double softeningSquared;
};

/// With individual steps, a body needs its attractor at the start of its own step. So the attractors are kept
/// for each power of two, as they were at the latest odd multiple of it.
inline constexpr int attractorHistoryRows = 128;

KINEMA_HOST_DEVICE int historyRowAt(double clock) {
  return smaller(ilogb(longestBlockStep) - ilogb(longestStepAt(clock)), attractorHistoryRows - 1);
}

/// An attractor before and after a step.
struct AttractorStep {
  Motion start;
  Motion end;
};

/// One step of the local bodies, and the attractors of all ranks, heaviest first.
struct OrbitStep {
  const Motion* starts;
  const Motion* ends;
  const std::uint32_t* ordinals;  ///< if null, a body's index
  const Attractor* attractors;
  int attractorCount;
  AttractorStep* attractorSteps;

  KINEMA_HOST_DEVICE std::int64_t ordinalOf(std::int64_t index) const {
    return ordinals != nullptr ? ordinals[index] : index;
  }
};

/// Runs over the local sources, and fills in `attractorSteps` for those that are attractors.
struct CopyAttractors {
  OrbitStep step;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    for (int n = 0; n < step.attractorCount; ++n) {
      if (step.attractors[n].ordinal == step.ordinalOf(index))
        step.attractorSteps[n] = {step.starts[index], step.ends[index]};
    }
  }
};

/// With individual steps, on one rank: the attractors at the step's end, which also go into a row of the
/// history.
template <class Field>
struct PredictAttractors {
  BodyStep<Field> step;
  const Attractor* attractors;
  AttractorStep* attractorSteps;
  Motion* row;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const Motion end = step.predict(attractors[n].ordinal, step.lengthOf(attractors[n].ordinal));
    attractorSteps[n] = {end, end};
    if (row != nullptr) row[n] = end;
  }
};

struct OrbitReport {
  QuickestBody quickest;  ///< by the frequency of a circular orbit at its distance
  QuickestBody worst;     ///< here `rate` is the relative error of the orbit's energy

  KINEMA_HOST_DEVICE void merge(const OrbitReport& other) {
    quickest.merge(other.quickest);
    worst.merge(other.worst);
  }
};

/// A body's motion relative to its attractor, and the pull between those two alone.
struct TwoBodies {
  Vec3d velocity;
  Vec3d acceleration;
  Vec3d jerk;
  double depth;
  double inverseSquare;

  KINEMA_HOST_DEVICE TwoBodies(const Motion& body, const Motion& attractor, double mass,
                               double softeningSquared)
      : velocity(body.velocity - attractor.velocity) {
    const Vec3d offset = body.position - attractor.position;
    inverseSquare = 1 / softenedSquare(offset, softeningSquared);
    depth = mass * std::sqrt(inverseSquare);
    acceleration = (-depth * inverseSquare) * offset;
    jerk = (-depth * inverseSquare) * (velocity - (3 * inverseSquare * dot(offset, velocity)) * offset);
  }
};

/// Adds the step's energy error to each body's drift. The error is the work that the attractor did in the
/// integrator's step, less the drop in potential energy. Perturbations by other bodies enter neither term.
template <class Field>
struct FollowOrbits {
  using Result = OrbitReport;

  OrbitStep step;  ///< `ends`, like `drifts` and `rates`, is indexed as the active bodies are
  BodyStep<Field> timing;
  ActiveBodies active;
  const Motion* history;  ///< null for shared steps, and at the start
  const double* masses;
  const double* softenings;  ///< if null, only the attractors' count
  double gravity;
  double lightMass;           ///< the orbits of heavier bodies show in the total energy, and are not reported
  const float* driftsBefore;  ///< null at the start
  float* drifts;
  float* rates;  ///< with individual steps: each is raised to its body's orbital frequency

  KINEMA_HOST_DEVICE Result operator()(std::int64_t place) const {
    const std::int64_t index = active.bodyAt(place);
    const std::int64_t body = step.ordinalOf(index);
    const double mass = gravity * masses[index];
    const double length = timing.lengthOf(index);
    const Motion end = step.ends[place];
    const auto softeningWith = [&](int n) {
      return larger(step.attractors[n].softeningSquared, softenings != nullptr ? softenings[index] : 0);
    };
    int strongest = -1;
    double least = infinity<double>;
    // A planet's own step must resolve its moons' pull too.
    for (int n = 0; n < step.attractorCount && (step.attractors[n].mass >= mass || rates != nullptr); ++n) {
      if (step.attractors[n].ordinal == body) continue;
      const double square =
          softenedSquare(end.position - step.attractorSteps[n].end.position, softeningWith(n));
      if (rates != nullptr && !Field::hasJerk)
        rates[place] = larger(
            rates[place], float(std::sqrt((step.attractors[n].mass + mass) / (square * std::sqrt(square)))));
      const double remoteness = step.attractors[n].weakness * square;
      if (remoteness < least && step.attractors[n].mass >= mass) {
        least = remoteness;
        strongest = n;
      }
    }
    double drift = driftsBefore != nullptr ? driftsBefore[index] : 0;
    Result result{};
    if (strongest >= 0) {
      const double pulling = step.attractors[strongest].mass;
      AttractorStep attractor = step.attractorSteps[strongest];
      if (history != nullptr && length != 0)
        attractor.start = history[historyRowAt(timing.startOf(index)) * step.attractorCount + strongest];
      const TwoBodies before(step.starts[index], attractor.start, pulling + mass, softeningWith(strongest));
      const TwoBodies after(end, attractor.end, pulling + mass, softeningWith(strongest));
      Vec3d kick = (length / 2) * (before.acceleration + after.acceleration);
      if (Field::hasJerk) kick += (length * length / 12) * (before.jerk - after.jerk);
      // Where others pull harder than the attractor, the long step of a body's own would count that as an
      // error.
      const Vec3d byOthers = after.velocity - before.velocity - kick;
      if (rates == nullptr || dot(byOthers, byOthers) <= dot(kick, kick))
        drift += dot(before.velocity + after.velocity, kick) / 2 - (after.depth - before.depth);
      // The orbit's energy is near 0 if the orbit is nearly parabolic. There the scale is (kinetic + depth) /
      // 3, which for a circular orbit is the magnitude of its energy.
      const double kinetic = dot(after.velocity, after.velocity) / 2;
      const double scale = larger(std::fabs(kinetic - after.depth), (kinetic + after.depth) / 3);
      const double tide = pulling * after.inverseSquare * std::sqrt(after.inverseSquare);
      result = {{std::sqrt(tide), body}, {mass < lightMass ? std::fabs(drift) / scale : 0, body}};
    }
    drifts[place] = float(drift);
    return result;
  }
};

}  // namespace kinema
