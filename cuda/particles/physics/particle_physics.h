#pragma once

#include "particles/crossings/crossing_finder.h"
#include "particles/particle_domain.h"

namespace kinema {

/// What has happened on this rank since the start of a run.
struct PhysicsRecord {
  CrossingLog crossings;
  std::int64_t swallowed = 0;  ///< by walls, in a random move
  std::int64_t leaked = 0;     ///< see SweepTallies
  bool hasMissedWind = false;  ///< whether a particle has been where there is none
  /// Whether spheres that are nearly as light as the fluid have been in a flow that they cannot follow
  /// closely.
  bool lacksAddedMass = false;
};

/// Moves particles through a ParticleDomain in place of its own sweep, when they are more than plain tracers.
class ParticlePhysics {
public:
  virtual ~ParticlePhysics() = default;

  /// Collective. Loads the wind and the arrays for a step from `elapsed`. The domain has entered its
  /// interval.
  virtual void enter(double elapsed) = 0;
  /// The domain's, with the drift and the wind.
  virtual FlowScales scales() const = 0;
  /// The random walk's largest standard deviation after a unit of time, in cells.
  virtual double walkSpread() const = 0;

  /// Collective. The domain's seeds are these.
  virtual void setSeeds(const Buffer& points, const SeedRange& own) = 0;

  /// Begins the sweeps that `record` will account for.
  virtual void forgetSweeps() = 0;
  /// `from` may be `to`. It moves only particles of this release or later, from their births.
  virtual void sweep(const StepRange& steps, const ParticleSet& from, const ParticleSet& to,
                     std::int64_t firstRelease) = 0;
  /// Collective. Adds what the sweeps have found. Returns false if they must be made again.
  virtual bool record(PhysicsRecord& record) = 0;

  // These are as ParticleDomain's.
  virtual ParticleMotion motionOf(const ParticleSet& set, const SeedOwners& owners, double elapsed,
                                  double step) = 0;
  /// `first` counts through the components of all the integrands.
  virtual Buffer integralsOf(const ParticleSet& set, const SeedOwners& owners, int first, int components) = 0;
};

/// The part of the flow's interval, after `elapsed`, in which the wind and the arrays are linear in time too.
InputInterval narrowed(InputInterval interval, const PhysicsProblem& physics, double elapsed);

/// The most cells that a sphere can cross in a unit of time beyond what the fluid does, over a whole run.
double fastestSlip(const InertiaProblem& inertia, const Vec3d& cellsPerLength, double duration);

template <class View>
class SteppedDomain;

/// Compiled for the views of grids and of meshes.
template <class View>
std::unique_ptr<ParticlePhysics> makePhysicsOn(Context& context, SteppedDomain<View>& domain,
                                               const ParticleProblem& problem);

}  // namespace kinema
