#pragma once

#include "bridge/seed_points.h"
#include "solvers/particle_problem.h"
#include "temporal/grid_series.h"

class vtkImageData;

namespace kinema {

struct ParticleRequest {
  std::unique_ptr<GridSeries> series;
  GridLayout layout;
  Placement placement;
  ParticleMethod method;
  bool usesDouble = false;
  std::function<Context&(const std::function<MemoryNeed(const Device&)>&)> startOnDevice;
};

struct TracerRequest {
  std::optional<SeedPoints> seeds;  ///< none fills the fluid
  std::int64_t seedCount = 0;       ///< on all ranks
  std::vector<std::string> sampledArrays;
  std::function<int()> trailLength;
  std::function<std::size_t()> spareBytes;  ///< on the device, once it is chosen
};

/// Its outputs are the particles and their trails.
std::unique_ptr<Run> startParticleRun(ParticleRequest request, const TracerRequest& tracers);

/// Its output is this rank's piece of `lattice`, with the exponents.
std::unique_ptr<Run> startLyapunovRun(ParticleRequest request, vtkImageData* lattice, int ghostLevels);

}  // namespace kinema
