#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/buffer.h"
#include "core/devices/device_choice.h"
#include "particles/physics/physics_problem.h"
#include "particles/seed_shape.h"
#include "time/input_clock.h"

namespace kinema {

enum class ParticleIntegrator { Rk4, Rk45, Rk2 };

struct ParticleMethod {
  ParticleIntegrator integrator = ParticleIntegrator::Rk4;
  double tolerance = 1e-5;     ///< of an RK45 substep, in cells
  bool wantsHardware = false;  ///< only for tracers in the flow alone
  double timeStep = 0;         ///< 0 for automatic
  double duration = 0;         ///< negative runs backward
  double diffusivity = 0;
  Vec3d anisotropy{1, 1, 1};
  std::uint64_t randomSeed = 0;
  double injectionInterval = 0;  ///< 0 releases once
  double injectionDuration = infinity<double>;
  bool crossesPoles = false;  ///< on a grid

  /// How many times the seeds have been released by then.
  double releasesBy(double elapsed) const {
    return injectionInterval > 0
               ? std::floor(std::min(elapsed, injectionDuration) / injectionInterval + 1e-7) + 1
               : 1;
  }
};

struct ParticleProblem {
  InputClock clock;
  ParticleMethod method;
  std::int64_t seedCount = 0;  ///< on all ranks
  /// Three numbers for each of this rank's seeds, on the device. Without them the seeds come from
  /// `seedShape`.
  Buffer seedPoints;
  SeedShape seedShape;
  SeedStar star{};  ///< if it has arms, the seeds are such stars, one after another
  PhysicsProblem physics{};

  /// Whether the particles are more than plain tracers.
  bool needsPhysics() const { return method.diffusivity > 0 || physics.isOn(); }
};

/// The peak memory of a run beside its flow's, on a rank that owns `ownSeeds` seeds. The particles are taken
/// to be spread evenly over `parts` ranks.
MemoryNeed particleMemoryNeed(const ParticleProblem& problem, std::int64_t ownSeeds, int parts,
                              bool usesDouble, bool onGpu);

}  // namespace kinema
