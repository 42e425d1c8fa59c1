#pragma once

#include "filters/particles/particle_run.h"
#include "filters/particles/seed_points.h"

namespace kinema {

struct TracerRequest {
  std::optional<SeedPoints> seeds;  ///< if none, seeds fill the fluid
  std::int64_t seedCount = 0;       ///< on all ranks
  std::vector<std::string> sampledArrays;
  std::function<int()> trailLength;
  std::function<std::size_t()> spareBytes;  ///< on the device, once it is chosen
  std::optional<double> middleLongitude{};  ///< of a grid that goes only part of the way round
};

/// The run's outputs are the particles and their trails.
std::unique_ptr<Run> startTracerRun(ParticleRequest request, const TracerRequest& tracers);

}  // namespace kinema
