// A mesh as a flow for ParticleStepper.
#pragma once

#include "mesh/chart.h"
#include "particles/mesh/mesh_walk.h"
#include "particles/tracer_motion.h"

namespace kinema {

/// Moves are in the mesh's coordinates.
template <class Real>
struct MeshFlow : MeshField<Real> {
  using Scalar = Real;
  using Cell = MeshCell;
  using P = Particle<Real, MeshCell>;

  MeshChart chart;

  /// A walk looks for solids in every simplex, so moves near them need not be short.
  KINEMA_HOST_DEVICE static bool hasSolids() { return false; }

  KINEMA_HOST_DEVICE bool isSolid(const P& p) const {
    if (!this->mayBeSolid) return false;
    const MeshWalk<Real> at(*this, p);
    return this->solidShareAt(p.at.simplex, at.links, at.shape.coordinatesAt(p.offset)) > Real(0.5001);
  }

  KINEMA_HOST_DEVICE bool owns(const MeshCell& at) const {
    return this->homes == nullptr || this->homes[at.simplex].rank == this->rank;
  }

  KINEMA_HOST_DEVICE void setDirection(Real sign) { this->direction = sign; }

  KINEMA_HOST_DEVICE Vec3<Real> velocityAfter(const P& p, const Vec3<Real>& move, Real weight,
                                              const Vec3<Real>& inSolid) const {
    MeshWalk<Real> walk(*this, p);
    const bool goes = largestMagnitude(move) > 0;
    if (goes) walk.go(move, WalkKind::Stage);
    if (goes && this->mayBeSolid &&
        this->solidShareAt(walk.p.at.simplex, walk.links, walk.shape.coordinatesAt(walk.p.offset)) >
            Real(0.5))
      return inSolid;
    const Vec3<Real> velocity = this->velocityIn(walk.links, walk.shape, walk.p.offset, weight);
    return goes ? walk.unfolded(velocity) : velocity;
  }

  /// In widths of the particle's simplex along the move.
  KINEMA_HOST_DEVICE Real inCells(const P& p, const Vec3<Real>& move) const {
    const Real spread = MeshWalk<Real>(*this, p).shape.spreadAlong(move);
    return spread > 0 ? dot(move, move) / spread : 0;
  }

  /// From a move in the input's units of length.
  KINEMA_HOST_DEVICE Vec3<Real> stretched(const P& p, const Vec3<Real>& move) const {
    const Vec3d place = this->mesh.placeOf(p.at.simplex, p.offset);
    return chart.vectorToMesh(place, move.template as<double>()).template as<Real>();
  }

  /// A move is rough if it dives at a no-slip wall, where it would find no flow to carry it on.
  KINEMA_HOST_DEVICE Arrival<Real> travel(P& p, const Vec3<Real>& move, Real /*negligible*/) const {
    MeshWalk<Real> walk(*this, p);
    const Real before = this->freedomAt(walk.links, walk.shape.coordinatesAt(p.offset));
    Arrival<Real> arrival = walk.go(move, WalkKind::Drift);
    p = walk.p;
    const Real after = this->freedomAt(walk.links, walk.shape.coordinatesAt(p.offset));
    arrival.isRough =
        after < Real(wallClearance / 4) && after < before / 2 && before > Real(wallClearance / 64);
    return arrival;
  }

  KINEMA_HOST_DEVICE Arrival<Real> wander(P& p, const Vec3<Real>& move) const {
    MeshWalk<Real> walk(*this, p);
    const Arrival<Real> arrival = walk.go(move, WalkKind::Wander);
    p = walk.p;
    return arrival;
  }
};

template <class Real>
using MeshStepper = ParticleStepper<MeshFlow<Real>, TracerMotion<Real>>;

}  // namespace kinema
