#pragma once

#include <string>
#include <vector>

#include "core/context.h"
#include "particles/lines/line_block.h"
#include "particles/particle_problem.h"
#include "particles/particle_set.h"
#include "particles/seed_owners.h"
#include "time/flow_scales.h"

namespace kinema {

class ParticlePhysics;

/// Equal steps within one interval between the input's time steps.
struct StepRange {
  double begin;  ///< of the interval
  int first;     ///< counted from there
  int count;
  std::int64_t before;  ///< in the whole run
  double whole;
  double length;  ///< of each step here: less than `whole` for a partial one
};

struct ParticlePositions {
  Buffer points;
  Buffer laps;  ///< a 32-bit number each, which changes when the particle wraps
};

enum class PositionKind {
  Wrapped,
  WrappedWithLaps,
  Unwrapped  ///< continuous across periodic faces, and always in doubles
};

struct ParticleMotion {
  Buffer velocities;
  Buffer ages;
  Buffer statuses;
  Buffer exitPatches;  ///< std::int16_t
};

/// Of a flow, in true lengths.
struct WorldScales {
  Vec3d fastest;  ///< along X, Y and Z
  double shear;
};

/// An array of the input, on the device: one plane for each component.
struct SampledArray {
  std::vector<Buffer> planes;
  bool onCells = false;  ///< where it was stored; a grid's planes are at its samples all the same
};

/// A flow on a grid or on a mesh, as ParticleSolver and its outputs see it. It works in one precision, and
/// knows how its particles are stored.
class ParticleDomain {
public:
  virtual ~ParticleDomain() = default;

  virtual std::size_t valueBytes() const = 0;
  virtual std::size_t particleBytes() const = 0;
  /// In cells; 0 if one rank has the whole domain.
  virtual int haloWidth() const = 0;
  bool isDistributed() const { return haloWidth() > 0; }

  /// What moves particles here that are more than plain tracers. This object and the problem must outlive it.
  virtual std::unique_ptr<ParticlePhysics> makePhysics(const ParticleProblem& problem) = 0;

  /// Collective. Loads the flow that the other methods use.
  virtual void enter(const InputInterval& interval) = 0;
  virtual const FlowScales& scales() const = 0;
  /// How many usual cells a true unit of length spans, along X, Y and Z. 0 along an axis that the domain
  /// lacks.
  virtual Vec3d cellsPerLength() const = 0;
  /// Only for a domain that is whole on this rank.
  virtual WorldScales worldScales() const = 0;
  /// How far the fastest particle goes between sorts. Infinite if the domain stays in the caches anyway.
  virtual double cellsBetweenSorts() const = 0;
  /// "Hardware", or "Exact" and, if hardware was asked for, why it is not used.
  virtual std::string interpolation() const = 0;

  /// Collective. This rank's part of seeds that are spread at random, evenly by volume. May be an empty
  /// handle if the domain has seeds of its own.
  virtual Buffer seedsFillingFluid(const SeedRange& own) = 0;
  /// Collective, and the same on every rank.
  virtual std::vector<InletFacet> facetsOf(const BoundaryPart& part) = 0;
  /// Collective. `points` are as ParticleProblem::seedPoints.
  virtual void setSeeds(const Buffer& points, const SeedRange& own) = 0;
  /// How many particles this rank creates at each release.
  virtual std::int64_t seedsHeld() const = 0;

  /// Frees what setSeeds has worked out. A later release works it out again.
  virtual void dropLocatedSeeds() {}

  /// Collective. Adds the particles of the releases from `first` up to `end` to a set that has room for them.
  /// Each ends on the rank that owns its cell.
  virtual ParticleSet release(const ParticleSet& set, std::int64_t first, std::int64_t end) = 0;
  /// Moves the tracers of release `first` and later from their births to `elapsed`, which is within a `step`
  /// of them. The first `skipped` particles of the set are older.
  virtual void catchUp(const ParticleSet& set, std::int64_t skipped, std::int64_t first, double elapsed,
                       double step) = 0;
  /// `from` may be the set's own buffer.
  virtual void sweep(const StepRange& steps, const Buffer& from, const ParticleSet& to) = 0;
  /// Copies particles so that those near each other in space are near each other in memory. If the set
  /// carries columns, returns the index in `from` of each particle of `to`.
  virtual Buffer sort(const ParticleSet& from, const Buffer& to) = 0;
  /// Collective. Whether any particle has reached past its rank's halo since the last call. If so, the
  /// results since that call are wrong.
  virtual bool takeWindowMiss() = 0;
  /// Collective. Hands each particle to the rank that owns its cell.
  virtual ParticleSet migrated(const ParticleSet& set) = 0;

  // The next four are collective. They give arrays on the device for the particles of this rank's seeds,
  // by id.
  virtual ParticlePositions positionsOf(const ParticleSet& set, const SeedOwners& owners, double elapsed,
                                        PositionKind kind) = 0;
  virtual ParticleMotion motionOf(const ParticleSet& set, const SeedOwners& owners, double elapsed) = 0;
  /// How wide each particle's cell is where it is thinnest, as a share of a usual cell's width. Floats.
  virtual Buffer cellWidthsAt(const ParticleSet& set, const SeedOwners& owners) = 0;
  /// Tuples, which are NaN outside the fluid.
  virtual Buffer sampleAt(const ParticleSet& set, const SeedOwners& owners, const SampledArray& array) = 0;

  /// Collective. Follows each seed one way through the flow as it is at the start of the interval. The blocks
  /// are those of this rank's seeds. Throws HaloTooNarrow if a step reaches past the halo.
  virtual std::vector<LineBlock> traceLines(const LineSettings& settings, bool isBackward,
                                            const SeedOwners& owners,
                                            const std::vector<SampledArray>& arrays) = 0;
};

}  // namespace kinema
