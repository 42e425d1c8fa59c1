#pragma once

#include <optional>
#include <string>
#include <vector>

#include "particles/grid/particle_flow.h"
#include "particles/grid/particle_migration.h"
#include "particles/output/particle_snapshot.h"
#include "particles/particle_problem.h"
#include "time/simulation.h"
#include "time/step_lengths.h"

namespace kinema {

/// Carries particles along a flow, in steps that never straddle one of the input's time steps.
///
/// Every method that takes a State is collective, except `count`. A step that reaches past the halo throws
/// HaloTooNarrow.
template <class Real>
class ParticleSolver final : public Simulation {
public:
  ParticleSolver(Context& context, ParticleProblem problem);

  State initialState() override;
  double stepEnd(const State& state) override;
  State advance(const State& state, double limit) override;
  State partialStep(const State& state, double elapsed) override;

  SeedRange ownSeeds() const { return owners_.own(); }
  /// How many particles this rank's seeds have released.
  std::int64_t count(const State& state) const;
  /// For output. It is valid until the next call on this solver.
  ParticleSnapshot<Real> snapshot(const State& state);

  /// "Hardware", or "Exact" and, if hardware was asked for, why it is not used.
  std::string interpolation() const;

private:
  const EqualSteps& planAfter(double elapsed);
  GridStepper<Real> stepper() const;
  Seeds<Real> seeds() const;
  bool isDistributed() const { return bool(problem_.grid.halo); }
  std::int64_t releases(const State& state) const;
  bool sorts(const State& state) const;
  double reachOf(int steps, double length) const;
  Buffer allocateParticles(std::int64_t count) const;
  ParticleSet migrated(const ParticleSet& set) const;
  ParticleSet release(ParticleSet set, std::int64_t releasesBefore, const State& state);
  ParticleSet particlesOf(const State& state);
  std::optional<State> tryStep(const State& state, int steps, double length, double end);
  State singleStep(const State& state, double length, double end);
  void sweep(const State& state, const Buffer& from, const ParticleSet& to, int steps, double length);
  double costFactorOf(double usualWork, double length) const;

  Context& context_;
  ParticleProblem problem_;
  SeedOwners owners_;
  ParticleFlow<Real> flow_;
  std::optional<EqualSteps> plan_;
  int mostStepsPerSweep_ = 64;
};

}  // namespace kinema
