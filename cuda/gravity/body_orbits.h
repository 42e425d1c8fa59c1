// Follows each body's orbit about whichever heavier body has the strongest tide on it.
#pragma once

#include <cstdint>

#include "gravity/body_steps.h"

namespace kinema {

struct Attractor {
  double mass;      ///< times the gravitational constant
  double weakness;  ///< mass^(-2/3): the tide is strongest where this times the squared distance is least
  std::int64_t ordinal;
};

/// An attractor before and after a step.
struct AttractorStep {
  Motion start;
  Motion end;
};

/// One step of a share's bodies, and the attractors of all ranks, heaviest first.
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

/// Writes the steps of those attractors that it is run on.
struct CopyAttractors {
  OrbitStep step;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    for (int n = 0; n < step.attractorCount; ++n) {
      if (step.attractors[n].ordinal == step.ordinalOf(index))
        step.attractorSteps[n] = {step.starts[index], step.ends[index]};
    }
  }
};

struct OrbitReport {
  QuickestBody quickest;  ///< by the frequency of a circular orbit at its distance
  QuickestBody worst;     ///< whose `rate` is the relative error of its orbit's energy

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

/// Adds the step's error to each body's drift: the work that the scheme had the attractor do, less the
/// potential energy that was given up for it. What other bodies do to the orbit is in neither.
struct FollowOrbits {
  using Result = OrbitReport;

  OrbitStep step;
  const double* masses;
  double gravity;
  double lightMass;  ///< the orbits of heavier bodies show in the total energy, and are not reported
  double softeningSquared;
  double length;
  bool usesJerk;
  const float* driftsBefore;  ///< null at the start
  float* drifts;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t index) const {
    const std::int64_t body = step.ordinalOf(index);
    const double mass = gravity * masses[index];
    const Motion end = step.ends[index];
    int strongest = -1;
    double least = infinity<double>;
    for (int n = 0; n < step.attractorCount && step.attractors[n].mass >= mass; ++n) {
      const Vec3d offset = end.position - step.attractorSteps[n].end.position;
      const double remoteness = step.attractors[n].weakness * softenedSquare(offset, softeningSquared);
      if (remoteness < least && step.attractors[n].ordinal != body) {
        least = remoteness;
        strongest = n;
      }
    }
    double drift = driftsBefore != nullptr ? driftsBefore[index] : 0;
    Result result{};
    if (strongest >= 0) {
      const double pulling = step.attractors[strongest].mass;
      const AttractorStep attractor = step.attractorSteps[strongest];
      const TwoBodies before(step.starts[index], attractor.start, pulling + mass, softeningSquared);
      const TwoBodies after(end, attractor.end, pulling + mass, softeningSquared);
      Vec3d kick = (length / 2) * (before.acceleration + after.acceleration);
      if (usesJerk) kick += (length * length / 12) * (before.jerk - after.jerk);
      drift += dot(before.velocity + after.velocity, kick) / 2 - (after.depth - before.depth);
      // A third of the two parts is the energy of a circular orbit, and stands in where they cancel.
      const double kinetic = dot(after.velocity, after.velocity) / 2;
      const double scale = larger(std::fabs(kinetic - after.depth), (kinetic + after.depth) / 3);
      const double tide = pulling * after.inverseSquare * std::sqrt(after.inverseSquare);
      result = {{std::sqrt(tide), body}, {mass < lightMass ? std::fabs(drift) / scale : 0, body}};
    }
    drifts[index] = float(drift);
    return result;
  }
};

}  // namespace kinema
