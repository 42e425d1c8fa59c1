#pragma once

#include <memory>
#include <optional>

#include "particles/output/particle_snapshot.h"
#include "time/simulation.h"
#include "time/step_lengths.h"

namespace kinema {

/// Carries particles along a flow, in steps that never straddle one of the input's time steps.
///
/// Every method that takes a State is collective, except `count`. A step that reaches past the halo throws
/// HaloTooNarrow.
class ParticleSolver final : public Simulation {
public:
  /// The domain has the problem's method.
  ParticleSolver(Context& context, ParticleProblem problem, std::unique_ptr<ParticleDomain> domain);
  ParticleSolver(const ParticleSolver&) = delete;
  ParticleSolver& operator=(const ParticleSolver&) = delete;
  ~ParticleSolver() override = default;

  State initialState() override;
  double stepEnd(const State& state) override;
  State advance(const State& state, double limit) override;
  State partialStep(const State& state, double elapsed) override;

  ParticleDomain& domain() const { return *domain_; }
  const SeedOwners& owners() const { return owners_; }
  SeedRange ownSeeds() const { return owners_.own(); }
  /// How many particles this rank's seeds have released.
  std::int64_t count(const State& state) const { return owners_.own().count * releases(state); }
  /// For output. It is valid until the next call on this solver.
  ParticleSnapshot snapshot(const State& state);

private:
  const EqualSteps& planAfter(double elapsed);
  std::int64_t releases(const State& state) const;
  bool sorts(const State& state) const;
  double reachOf(int steps, double length) const;
  /// With room for `count` particles.
  ParticleSet allocateParticles(std::int64_t count) const;
  ParticleSet heldIn(const State& state) const;
  ParticleSet sorted(const ParticleSet& from, const ParticleSet& to);
  ParticleSet withReleases(const ParticleSet& set, std::int64_t first, std::int64_t end,
                           const StepRange& last);
  ParticleSet particlesOf(const State& state);
  std::optional<State> tryStep(const State& state, int steps, double length, double end);
  State singleStep(const State& state, double length, double end);

  Context& context_;
  ParticleProblem problem_;
  std::unique_ptr<ParticleDomain> domain_;
  SeedOwners owners_;
  std::unique_ptr<ParticlePhysics> physics_;  ///< null for plain tracers
  std::optional<EqualSteps> plan_;
  // These describe the plan's interval, in cells and units of time.
  double speed_ = 0;
  double spread_ = 0;
  double slip_ = 0;
  int mostStepsPerSweep_ = 64;
};

}  // namespace kinema
