#pragma once

#include <cmath>
#include <optional>

#include "core/buffer.h"
#include "core/devices/device_choice.h"
#include "particles/seed_shape.h"
#include "time/input_clock.h"

namespace kinema {

enum class ParticleIntegrator { Rk4, Rk45, Rk2 };

struct ParticleMethod {
  ParticleIntegrator integrator = ParticleIntegrator::Rk4;
  double tolerance = 1e-5;  ///< of an RK45 substep, in cells
  bool wantsHardware = false;
  double timeStep = 0;  ///< 0 for automatic
  double duration = 0;  ///< negative runs backward
  double diffusivity = 0;
  std::uint64_t randomSeed = 0;
  double injectionInterval = 0;  ///< 0 releases once

  /// How many times the seeds have been released by then.
  double releasesBy(double elapsed) const {
    return injectionInterval > 0 ? std::floor(elapsed / injectionInterval + 1e-7) + 1 : 1;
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
};

/// The peak memory of a run beside its flow's, on a rank that owns `ownSeeds` seeds. The particles are taken
/// to be spread evenly over `parts` ranks.
MemoryNeed particleMemoryNeed(const ParticleProblem& problem, std::int64_t ownSeeds, int parts,
                              bool usesDouble, bool onGpu);

}  // namespace kinema
