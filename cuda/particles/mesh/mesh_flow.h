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
  static constexpr bool wallsFollowAxes = false;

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

  /// From a move in the input's units of length. On a surface, only its part along that.
  KINEMA_HOST_DEVICE Vec3<Real> stretched(const P& p, const Vec3<Real>& move) const {
    return chart.isSpherical || this->mesh.isCurved() ? stretchedOnCurve(p, move)
                                                      : Real(chart.scale) * inPlane(move);
  }

  KINEMA_HOST_DEVICE Vec3<Real> inPlane(const Vec3<Real>& vector) const {
    const int flat = this->mesh.flatAxis;
    return {flat == 0 ? 0 : vector.x, flat == 1 ? 0 : vector.y, flat == 2 ? 0 : vector.z};
  }

  KINEMA_OUT_OF_LINE Vec3<Real> stretchedOnCurve(P p, Vec3<Real> move) const {
    const Vec3d place = this->mesh.placeOf(p.at.simplex, p.offset);
    return tangential(p, chart.vectorToMesh(place, move.template as<double>()).template as<Real>());
  }

  KINEMA_HOST_DEVICE Vec3<Real> tangential(const P& p, const Vec3<Real>& vector) const {
    if (!this->mesh.isCurved()) return vector;
    const Vec3<Real> normal = MeshWalk<Real>(*this, p).shape.normal();
    return vector - dot(vector, normal) * normal;
  }

  /// A velocity that has been carried to p, in p's own directions.
  KINEMA_HOST_DEVICE Vec3<Real> turned(const P& p, const Vec3<Real>& velocity) const {
    return this->mesh.isCurved() ? lengthOf(velocity) * unitVector(tangential(p, velocity)) : velocity;
  }

  /// Whether a move dives at a no-slip wall, where it would find no flow to carry it on.
  KINEMA_HOST_DEVICE bool dives(const P& from, const P& to) const {
    return isDive(freedomOf(from), freedomOf(to));
  }

  /// For a face with this normal that is all but level on the globe, straight up or down at p, whichever goes
  /// into it. Else 0.
  KINEMA_HOST_DEVICE Vec3<Real> verticalOf(const P& p, const Vec3<Real>& normal) const {
    constexpr double steepest = 1e-3;
    if (!(chart.depthOfCentre > 0)) return {};
    const Vec3<Real> up = unitVector(stretchedOnCurve(p, {0, 0, 1}));
    const Real rise = dot(normal, up);
    const double slope = lengthOf(normal - rise * up) / std::fabs(rise) * chart.depthOfCentre / earthRadius;
    return slope < steepest && std::fabs(rise) > Real(0.1) ? std::copysign(Real(1), rise) * up : Vec3<Real>{};
  }

  /// 0 unless p is in the thin layer where the flow keeps clear of such a wall.
  KINEMA_HOST_DEVICE Vec3<Real> towardNoSlipWall(const P& p, Real /*stillSpeed*/) const {
    const MeshWalk<Real> at(*this, p);
    if (this->freedomAt(at.links, at.shape.coordinatesAt(p.offset)) >= Real(wallClearance)) return {};
    Vec3<Real> toward{};
    KINEMA_UNROLL
    for (int n = 0; n < 4; ++n) {
      if (this->velocityAt(at.links.nodes[n], Real(0.5)).w == 0) toward += at.shape.gradient(n);
    }
    return unitVector(toward);
  }

  KINEMA_HOST_DEVICE Arrival<Real> travel(P& p, const Vec3<Real>& move, Real /*negligible*/) const {
    MeshWalk<Real> walk(*this, p);
    const Real before = this->freedomAt(walk.links, walk.shape.coordinatesAt(p.offset));
    Arrival<Real> arrival = walk.go(move, WalkKind::Drift);
    p = walk.p;
    arrival.isRough = isDive(before, this->freedomAt(walk.links, walk.shape.coordinatesAt(p.offset)));
    return arrival;
  }

  /// If the move `slides`, walls do not end it.
  KINEMA_HOST_DEVICE Hit<Real> cast(P& p, const Vec3<Real>& move, bool slides,
                                    const Layers<Real>& layers) const {
    MeshWalk<Real> walk(*this, p);
    const Hit<Real> hit = walk.cast(move, slides, layers);
    p = walk.p;
    return hit;
  }

  /// Where a move would end if no solid were in its way.
  KINEMA_HOST_DEVICE P ahead(const P& p, const Vec3<Real>& move) const {
    MeshWalk<Real> walk(*this, p);
    walk.go(move, WalkKind::Stage);
    return walk.p;
  }

  /// True only if nothing is within this reach along each axis.
  KINEMA_HOST_DEVICE bool isClear(const P& p, const Vec3<Real>& reach, bool ofSolids) const {
    const MeshWalk<Real> at(*this, p);
    const Vec4<Real> coordinates = at.shape.coordinatesAt(p.offset);
    bool isOpen =
        !ofSolids || !this->mayBeSolid || this->solidShareAt(p.at.simplex, at.links, coordinates) == 0;
    KINEMA_UNROLL
    for (int n = 0; n < 4; ++n) {
      const Vec3<Real> slope = at.shape.gradient(n);
      isOpen = isOpen && coordinates[n] >= std::fabs(slope.x) * reach.x + std::fabs(slope.y) * reach.y +
                                               std::fabs(slope.z) * reach.z;
    }
    return isOpen;
  }

  /// 0 along an axis that is not periodic.
  KINEMA_HOST_DEVICE Real periodAlong(int a) const { return Real(this->periods[a]); }
  KINEMA_HOST_DEVICE static std::int64_t layerOf(const P& p) { return p.at.simplex; }

  // A cast knows an opening from a wall, notes its patch, and follows a curved surface.
  KINEMA_HOST_DEVICE static bool isClosed(const P&, const Vec3<Real>&, Real) { return false; }
  KINEMA_HOST_DEVICE static void leave(P&, const Hit<Real>&) {}
  KINEMA_HOST_DEVICE static Vec3<Real> alongGreatCircle(const P&, const Vec3<Real>& move) { return move; }

private:
  KINEMA_HOST_DEVICE Real freedomOf(const P& p) const {
    const MeshWalk<Real> at(*this, p);
    return this->freedomAt(at.links, at.shape.coordinatesAt(p.offset));
  }

  KINEMA_HOST_DEVICE static bool isDive(Real before, Real after) {
    return after < Real(wallClearance / 4) && after < before / 2 && before > Real(wallClearance / 64);
  }
};

template <class Real>
using MeshStepper = ParticleStepper<MeshFlow<Real>, TracerMotion<Real>>;

}  // namespace kinema
