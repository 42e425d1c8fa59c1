// Follows each body's orbit about its attractor: the heavier body whose tidal force on it is strongest.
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
      // The orbit's energy is near 0 if the orbit is nearly parabolic. There the scale is (kinetic + depth) /
      // 3, which for a circular orbit is the magnitude of its energy.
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
