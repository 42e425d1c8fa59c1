// What the runs that carry particles share.
#pragma once

#include "filters/pipeline/grid_series.h"
#include "particles/particle_solver.h"

namespace kinema {

struct ParticleRequest {
  std::unique_ptr<GridSeries> series;
  GridLayout layout;
  Placement placement;
  ParticleMethod method;
  bool usesDouble = false;
  StartOnDevice startOnDevice;
};

inline ParticleProblem problemOf(const ParticleRequest& request, std::int64_t seedCount) {
  ParticleProblem problem;
  problem.grid = request.layout.grid;
  problem.placement = request.placement;
  problem.clock = request.series->mediumClock();
  problem.method = request.method;
  problem.seedCount = seedCount;
  return problem;
}

template <class Real>
class ParticleRun : public Run {
public:
  ParticleRun(Context& context, ParticleRequest request, ParticleProblem problem)
      : context_(context), request_(std::move(request)), solver_(context, withMedium(std::move(problem))) {}

  Simulation& simulation() override { return solver_; }
  bool stepsDependOnDuration() const override { return true; }

protected:
  Context& context_;
  ParticleRequest request_;
  ParticleSolver<Real> solver_;

private:
  ParticleProblem withMedium(ParticleProblem problem) {
    problem.medium = request_.series->template mediumSource<Real>(context_, request_.layout);
    return problem;
  }
};

/// Chooses the device, with room for `extraValues` numbers on it and `extraHostBytes` on the host, and passes
/// `extra` to the run's constructor.
template <template <class> class Kind, class Extra>
std::unique_ptr<Run> startParticleRun(ParticleRequest request, const ParticleProblem& problem,
                                      std::int64_t ownSeeds, double extraValues, double extraHostBytes,
                                      const Extra& extra) {
  Context& context = request.startOnDevice([&](const Device& device) {
    MemoryNeed need = particleMemoryNeed(problem, ownSeeds, request.usesDouble, device.isGpu());
    need.working += extraValues * double(request.usesDouble ? sizeof(double) : sizeof(float));
    need.usesDouble = request.usesDouble;
    need.frame += extraHostBytes;
    if (!device.isGpu()) need.working += extraHostBytes;
    return need;
  });
  if (request.usesDouble) return std::make_unique<Kind<double>>(context, std::move(request), problem, extra);
  return std::make_unique<Kind<float>>(context, std::move(request), problem, extra);
}

}  // namespace kinema
