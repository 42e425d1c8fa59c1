#pragma once

#include <optional>
#include <string>
#include <vector>

#include "particles/output/particle_output.h"
#include "particles/particle_flow.h"
#include "particles/particle_migration.h"
#include "particles/particle_problem.h"
#include "time/simulation.h"
#include "time/step_lengths.h"

namespace kinema {

template <class Real>
struct ParticleSweep;

// What the particles of this rank's seeds show, in host memory and in the order of their ids.

struct ParticlePositions {
  Buffer points;
  Buffer laps;  ///< a 32-bit number each, which changes when the particle wraps
};

struct ParticleMotion {
  Buffer velocities;
  Buffer ages;
  Buffer statuses;
};

struct LyapunovField {
  Buffer exponents;
  Buffer flowMap;
  Buffer statuses;
  Buffer valid;  ///< a byte each
};

/// Carries particles along a flow, in steps that never straddle one of the input's time steps. Particle
/// `release` × seeds + `seed` is born at `release` × the injection interval.
///
/// All that takes a State, but `count`, is collective. A step that reaches past the halo throws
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
  /// How many particles those seeds have released.
  std::int64_t count(const State& state) const;
  ParticlePositions positions(const State& state, bool withLaps);
  ParticleMotion motion(const State& state);
  /// Tuples of the grid's array that has these planes.
  Buffer sample(const State& state, const std::vector<Buffer>& planes);
  /// For a lattice of seeds, after some time. `part` is all of it on one rank, and any box on several.
  LyapunovField lyapunovField(const State& state, const IndexBox& part);

  /// "Hardware", or "Exact" and, if hardware was asked for, why it is not used.
  std::string interpolation() const;

private:
  const EqualSteps& planAfter(double elapsed);
  ParticleStepper<Real> stepper() const;
  Seeds<Real> seeds() const;
  bool isDistributed() const { return bool(problem_.grid.halo); }
  std::int64_t releases(const State& state) const;
  bool sorts(const State& state) const;
  double reachOf(int steps, double length) const;
  Buffer allocateParticles(std::int64_t count) const;
  ParticleSet migrated(const ParticleSet& set) const;
  ParticleSet release(ParticleSet set, std::int64_t releasesBefore, const State& state);
  ParticleSet particlesOf(const State& state);
  ParticleView<Real> viewOf(const State& state, const Buffer& particles) const;
  std::vector<Buffer> atHome(const ParticleSet& set, std::vector<SeedOwners::Column> columns) const;
  std::optional<State> tryStep(const State& state, int steps, double length, double end);
  State singleStep(const State& state, double length, double end);
  void sweep(const State& state, const Buffer& from, const ParticleSet& to, int steps, double length);
  void launch(const ParticleSweep<Real>& sweep, std::int64_t count, double work, double handicap);
  double handicapOf(double usualWork, double length) const;

  Context& context_;
  ParticleProblem problem_;
  SeedOwners owners_;
  ParticleFlow<Real> flow_;
  std::optional<EqualSteps> plan_;
  int mostStepsPerSweep_ = 64;
};

}  // namespace kinema
