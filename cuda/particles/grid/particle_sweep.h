// Many steps of one tracer on a grid.
#pragma once

#include "core/algorithms/items.h"
#include "particles/grid/grid_short_path.h"

namespace kinema {

template <class Real>
struct ParticleSweep {
  GridStepper<Real> stepper;
  const Particle<Real>* from;
  Particle<Real>* to;  ///< may be `from`
  Texture textures[2];
  bool hasShortPath;
  int firstStep;  ///< counted from the beginning of the interval
  int stepCount;
  double wholeStep;
  Real length;  ///< of each step here: less than wholeStep for a partial one
  /// The second time step's weight at the interval's beginning, and what a whole step and `length` add.
  Real firstWeight;
  Real weightPerStep;
  Real weightPerLength;
};

class Context;

/// Takes `count` particles through the sweep, with the kernel that suits it.
template <class Real>
void sweepParticles(Context& context, const ParticleSweep<Real>& sweep, bool isFlat, std::int64_t count,
                    ItemCost cost);

template <class Real, bool Flat, bool Unsteady, bool Hardware>
struct SweepParticles : ParticleSweep<Real> {
  using Path = GridShortPath<Real, Flat, Unsteady, Hardware>;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const GridStepper<Real>& stepper = this->stepper;
    Particle<Real> p = this->from[index];
    const Vec3<int> laps = Path::unwind(stepper.flow, p);
    for (int n = 0; n < this->stepCount && p.moves(); ++n) {
      if (this->hasShortPath) {
        Path path(stepper.flow, this->textures);
        while (n < this->stepCount && tryShortStep(p, path, this->firstStep + n)) ++n;
        if (n == this->stepCount) break;
      }
      p = stepper.drift(p, stepper.clock.intervalBegin + (this->firstStep + n) * this->wholeStep,
                        this->length);
    }
    Path::rewind(p, laps);
    this->to[index] = p;
  }

  KINEMA_HOST_DEVICE bool tryShortStep(Particle<Real>& p, Path& path, int step) const {
    const TracerMotion<Real>& motion = this->stepper.motion;
    const Real weight = this->firstWeight + Real(step) * this->weightPerStep;
    RungeKuttaStages<Real> stages{motion.tableau.stages, motion.direction * this->length,
                                  path.start(p, weight)};
    return path.tryPart(p, stages, weight, this->weightPerLength);
  }
};

template <class Real, bool Flat, bool Unsteady, bool Hardware>
inline constexpr bool usesBestSimd<SweepParticles<Real, Flat, Unsteady, Hardware>> = true;

}  // namespace kinema
