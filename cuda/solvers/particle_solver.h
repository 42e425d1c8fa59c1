#pragma once

#include <optional>
#include <string>
#include <vector>

#include "math/particle_output.h"
#include "solvers/particle_flow.h"
#include "solvers/particle_problem.h"
#include "solvers/simulation.h"

namespace kinema {

// What particles show, in host memory and in the order of their ids.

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
template <class Real>
class ParticleSolver final : public Simulation {
public:
  ParticleSolver(Context& context, ParticleProblem problem);

  State initialState() override;
  double stepEnd(const State& state) override;
  State advance(const State& state, double limit) override;
  State partialStep(const State& state, double elapsed) override;

  std::int64_t count(const State& state) const;
  ParticlePositions positions(const State& state, bool withLaps);
  ParticleMotion motion(const State& state);
  /// Tuples of the grid's array that has these planes.
  Buffer sample(const State& state, const std::vector<Buffer>& planes);
  /// For a lattice of seeds, after some time.
  LyapunovField lyapunovField(const State& state);

  /// "Hardware", or "Exact" and, if hardware was asked for, why it is not used.
  std::string interpolation() const;

private:
  /// Equal steps across an interval.
  struct Plan {
    InputInterval interval;
    double step;

    int stepsBefore(double elapsed) const { return int(std::round((elapsed - interval.begin) / step)); }
    double endOfSteps(int count) const {
      const double end = interval.begin + count * step;
      return end + step / 2 > interval.end ? interval.end : end;
    }
  };

  const Plan& planAfter(double elapsed);
  ParticleStepper<Real> stepper() const;
  Seeds<Real> seeds() const;
  bool sorts(const State& state) const;
  Buffer allocateParticles(std::int64_t count) const;
  void release(const Buffer& particles, std::int64_t firstId, const State& state);
  Buffer particlesOf(const State& state);
  ParticleView<Real> viewOf(const State& state, const Buffer& particles) const;
  Buffer onHost(const Buffer& fresh) const;
  State step(const State& state, int steps, double length, double end);
  void sweep(const State& state, const Buffer& from, const Buffer& to, int steps, double length);

  Context& context_;
  ParticleProblem problem_;
  ParticleFlow<Real> flow_;
  std::optional<Plan> plan_;
};

}  // namespace kinema
