// A straight move through a mesh, from simplex to neighbour. On a curved surface it is straight when the
// triangles are unfolded.
#pragma once

#include "core/atomics.h"
#include "particles/mesh/mesh_field.h"

namespace kinema {

enum class WalkKind {
  Stage,  ///< only to look at the velocity there, so solids do not stop it
  Drift,  ///< a tracer's, which slides along walls and ends within a solid
  Slide,  ///< ends just short of a solid, and says what it met
  Cast    ///< the same, and ends at a wall too
};

template <class Real>
class MeshWalk {
public:
  using P = Particle<Real, MeshCell>;
  using Vector = Vec3<Real>;

  P p;
  SimplexLinks links;
  Simplex<Real> shape;

  KINEMA_HOST_DEVICE MeshWalk(const MeshField<Real>& field, const P& start)
      : p(start),
        links(field.mesh.simplices[start.at.simplex]),
        shape(field.mesh.shapeOf(links)),
        field_(field) {}

  KINEMA_HOST_DEVICE Hit<Real> cast(const Vector& move, bool slides, const Layers<Real>& layers) {
    Hit<Real> hit{};
    hit_ = &hit;
    layers_ = &layers;
    hit.fraction = go(move, slides ? WalkKind::Slide : WalkKind::Cast).fraction;
    hit.rest = move_;
    hit_ = nullptr;
    layers_ = nullptr;
    return hit;
  }

  KINEMA_OUT_OF_LINE Arrival<Real> go(Vector move, WalkKind kind) {
    constexpr int mostHops = 1 << 14;
    constexpr int mostStalls = 48;
    const bool meetsSolids = field_.mayBeSolid && kind != WalkKind::Stage;
    move_ = move;
    if (field_.mesh.isCurved()) {
      carried_[0] = first_[0] = unitVector(shape.edges[0]);
      carried_[1] = first_[1] = cross(shape.normal(), first_[0]);
    }
    Real left = 1;
    int stalls = 0;
    for (int hop = 0; hop < mostHops; ++hop) {
      if (field_.isRim(p.at.simplex)) {
        storeRelaxed(field_.windowMiss, 1U);
        break;
      }
      // Round-off can hand a particle back and forth between simplices that are nearly flat.
      if (hop % 256 == 255) jumpAhead(shape.size() / 64);
      if (field_.mesh.isSurface()) move_ = move_ - dot(move_, shape.normal()) * shape.normal();
      const Vec4<Real> from = shape.coordinatesAt(p.offset);
      const Vec4<Real> to = shape.coordinatesAt(p.offset + move_);
      Real part = 1;
      const int face = exitFace(from, to, stalls, part);
      const Real open = meetsSolids ? partBeforeSolid(from, from + part * (to - from)) : 2;
      if (open <= 1) part *= open;
      p.offset += part * move_;
      move_ = (1 - part) * move_;
      left *= 1 - part;
      if (open <= 1) return {ParticleStatus::StoppedAtSolid, 1 - left};
      if (face < 0) break;

      const bool hasAdvanced = part > Real(1e-6);
      stalls = hasAdvanced ? 0 : stalls + 1;
      if (hasAdvanced) wallsMet_ = 0;
      const std::int32_t next = links.neighbours[face];
      const bool isLeaving = to[face] < from[face];
      if (next >= 0 && hit_ != nullptr && blocks(next)) {
        if (isLeaving) return meet(hit_->obstacle, face, left);
        hit_->obstacle = Obstacle::None;
        passOver(face);
      } else if (next >= 0 && stalls < mostStalls) {
        enterNeighbour(next, face);
      } else if (next >= 0) {
        // Round-off, or a vertex that very many simplices share.
        if (stalls > mostStalls + 2 || !jumpAhead(touchingGap(field_.mesh, shape))) break;
      } else if (!crossSeam(face, -1 - next, from[face])) {
        const BoundaryFace& boundary = field_.mesh.faces[-1 - next];
        if (field_.roles[-1 - next] == FaceRole::Opening && !boundary.isSeam && isLeaving) {
          p.at.exitPatch = std::int16_t(boundary.patch);
          if (hit_ != nullptr) hit_->isNamed = choiceFor(boundary, field_.choices) != FaceChoice::ByFlow;
          return meet(Obstacle::Opening, face, left);
        }
        if (kind == WalkKind::Cast && isLeaving) return meet(Obstacle::Wall, face, left);
        if (!slideAlong(face, to[face])) break;
      }
    }
    return {ParticleStatus::Moving, 1};
  }

  /// Turns a vector at the walk's end into the plane of its first triangle.
  KINEMA_HOST_DEVICE Vector unfolded(const Vector& vector) const {
    if (!field_.mesh.isCurved()) return vector;
    return dot(vector, carried_[0]) * first_[0] + dot(vector, carried_[1]) * first_[1];
  }

private:
  /// The first face that the move crosses, or -1. A walk that goes round an edge without advancing has its
  /// end on that edge, so the slack grows until it is accepted.
  KINEMA_HOST_DEVICE int exitFace(const Vec4<Real>& from, const Vec4<Real>& to, int stalls,
                                  Real& part) const {
    const Real slack = 8 * std::numeric_limits<Real>::epsilon() * Real(1 << smaller(stalls / 4, 10));
    int face = -1;
    KINEMA_UNROLL
    for (int n = 0; n < 4; ++n) {
      if (!(to[n] < -slack) || (ignored_ >> n & 1) != 0) continue;
      const Real reached = from[n] > 0 ? from[n] / (from[n] - to[n]) : 0;
      if (face >= 0 && reached >= part) continue;
      part = reached;
      face = n;
    }
    return face;
  }

  /// Over 1 if the whole way is fluid.
  KINEMA_HOST_DEVICE Real partBeforeSolid(const Vec4<Real>& from, const Vec4<Real>& to) const {
    constexpr Real half = Real(0.5);
    const Real after = field_.solidShareAt(p.at.simplex, links, to);
    if (after <= half) return 2;
    const Real before = field_.solidShareAt(p.at.simplex, links, from);
    if (hit_ != nullptr) {
      // Round-off leaves a particle that has met a solid a little within it, and must not hold it there.
      if (after <= before && before < Real(0.51)) return 2;
      const Vec4<Real> shares = field_.solidSharesIn(links, to);
      const Vector slope = (shares.y - shares.x) * shape.gradients[0] +
                           (shares.z - shares.x) * shape.gradients[1] +
                           (shares.w - shares.x) * shape.gradients[2];
      hit_->obstacle = Obstacle::Solid;
      hit_->normal = unitVector(after > before ? slope : move_);
    }
    return before >= half ? 0 : (half - before) / (after - before);
  }

  /// Whether a cast must end before this simplex. If so, notes why.
  KINEMA_HOST_DEVICE bool blocks(std::int32_t simplex) const {
    if (field_.mayBeSolid && field_.isSolidCell(simplex)) {
      hit_->obstacle = Obstacle::Solid;
    } else if (layers_->factors[0] != nullptr) {
      hit_->beyond = layers_->at(simplex);
      if (hit_->beyond != layers_->here) hit_->obstacle = Obstacle::Layer;
    }
    return hit_->obstacle != Obstacle::None;
  }

  KINEMA_HOST_DEVICE Arrival<Real> meet(Obstacle obstacle, int face, Real left) const {
    if (hit_ != nullptr) {
      hit_->obstacle = obstacle;
      hit_->normal = shape.outward(face);
    }
    return {obstacle == Obstacle::Opening ? ParticleStatus::LeftDomain : ParticleStatus::StoppedAtSolid,
            1 - left};
  }

  KINEMA_HOST_DEVICE Vec3d placeNow() const {
    return shape.origin.template as<double>() + p.offset.template as<double>();
  }

  KINEMA_HOST_DEVICE void load(std::int32_t simplex) {
    p.at.simplex = simplex;
    links = field_.mesh.simplices[simplex];
    shape = field_.mesh.shapeOf(links);
    ignored_ = 0;
  }

  KINEMA_HOST_DEVICE void enterNeighbour(std::int32_t simplex, int face) {
    const Vector origin = shape.origin;
    const bool isCurved = field_.mesh.isCurved();
    const Vector outward = isCurved ? shape.outward(face) : Vector{};
    const Vector hinge = isCurved ? cross(shape.normal(), outward) : Vector{};
    load(simplex);
    p.offset += origin - shape.origin;
    if (!isCurved) return;
    Vector inward = cross(shape.normal(), hinge);
    if (dot(inward, Real(1) / 3 * (shape.edges[0] + shape.edges[1]) - p.offset) < 0)
      inward = Real(-1) * inward;
    const auto turn = [&](Vector& vector) { vector += dot(vector, outward) * (inward - outward); };
    turn(move_);
    turn(carried_[0]);
    turn(carried_[1]);
    p.offset = p.offset - dot(p.offset, shape.normal()) * shape.normal();
  }

  /// Goes to a place that is `shift` from here, but for any period. The move's end stays where it is.
  KINEMA_HOST_DEVICE void jump(const Location<Real>& to, const Vector& shift) {
    load(to.simplex);
    p.offset = to.offset;
    move_ = move_ - shift;
  }

  /// Along the move, by `reach` at most.
  KINEMA_HOST_DEVICE bool jumpAhead(Real reach) {
    const Real gap = smaller(reach, lengthOf(move_));
    const Location<Real> found = locateBeyond(field_.mesh, p.at.simplex, placeNow(), unitVector(move_), gap);
    if (found.simplex >= 0) jump(found, gap * unitVector(move_));
    return found.simplex >= 0;
  }

  /// Returns whether the walk goes on beyond the face, whose coordinate is `height` at the walk's last place.
  ///
  /// Blocks that do not match leave gaps where their shared boundary is curved, so the search goes further
  /// and further out. A particle that does not get across yet stays outside its simplex, and so keeps to
  /// time.
  KINEMA_HOST_DEVICE bool crossSeam(int face, std::int32_t index, Real height) {
    constexpr int straightTries = 8;
    constexpr int mostDetours = 4;
    constexpr int mostSeams = 128;
    const FaceRole role = field_.roles[index];
    const BoundaryFace& boundary = field_.mesh.faces[index];
    if (role == FaceRole::Sealed || (role != FaceRole::Periodic && boundary.side >= 0) ||
        (role == FaceRole::Wall && !boundary.isSeam))
      return false;
    // In a tangled mesh a walk can go from seam to seam for ever.
    if (++seams_ > mostSeams) return false;
    const Vector outward = shape.outward(face);
    const Real across = dot(move_, outward);
    if (!(across > 0)) return passOver(face);
    const int axis = role == FaceRole::Periodic ? boundary.side / 2 : -1;
    // Only a move that grazes an exposed face, at under 30 degrees, can come to another cell.
    const bool isExposed = boundary.isExposed && axis < 0;
    if (isExposed && 2 * across > lengthOf(move_)) return false;
    const int way = boundary.side % 2 == 0 ? -1 : 1;
    const Vec3<int> laps{axis == 0 ? way : 0, axis == 1 ? way : 0, axis == 2 ? way : 0};
    const Vec3d& periods = field_.periods;
    const Vec3d place = placeNow() - Vec3d{laps.x * periods.x, laps.y * periods.y, laps.z * periods.z};
    const Real touching = touchingGap(field_.mesh, shape);
    const Real widest = widestGap(field_.mesh, shape);
    const bool isFarOut = -height > widest * lengthOf(shape.gradient(face));
    Real gap = touching;
    for (int tried = isExposed ? straightTries : 0; tried < straightTries + 2; ++tried) {
      const bool isStraight = tried < straightTries;
      if (tried == straightTries && axis < 0 && jumpAhead(widest)) return true;
      // Beside a wall the other block may be narrower, so the last tries are toward the face's centre.
      if (tried == straightTries && (++detours_ > mostDetours || isExposed)) break;
      if (!isStraight) gap = tried == straightTries ? widest / 16 : widest / 4;
      const Vector aside = Real(isStraight               ? 0
                                : tried == straightTries ? 0.02
                                                         : 0.25) *
                           (field_.mesh.centreOfFace(shape, face) - p.offset);
      const Location<Real> found =
          locateBeyond(field_.mesh, p.at.simplex, place + aside.template as<double>(), outward, gap);
      if (found.simplex >= 0 && across < gap && !isFarOut) return passOver(face);
      if (found.simplex >= 0) {
        jump(found, aside + smaller(across, gap) * outward);
        p.at.laps = (p.at.laps.template as<int>() + laps).template as<std::int16_t>();
        return true;
      }
      gap = smaller(Real(3.1) * gap, widest);
    }
    return false;
  }

  KINEMA_HOST_DEVICE bool passOver(int face) {
    ignored_ |= 1 << face;
    return true;
  }

  /// `beyond` is the coordinate, below 0, that the move would have reached. Returns false in a dead end.
  KINEMA_HOST_DEVICE bool slideAlong(int face, Real beyond) {
    const Vector inward = shape.gradient(face);
    move_ = move_ - beyond / dot(inward, inward) * inward;
    const Vector outward = shape.outward(face);
    const bool isInCrease =
        wallsMet_ > 0 && dot(move_, lastWall_) > 0 && dot(outward, lastWall_) < Real(0.999);
    if (isInCrease) {
      const Vector crease = unitVector(cross(outward, lastWall_));
      move_ = dot(move_, crease) * crease;
    }
    ignored_ = (isInCrease ? ignored_ : 0) | 1 << face;
    lastWall_ = outward;
    return ++wallsMet_ < 32;
  }

  const MeshField<Real>& field_;
  Hit<Real>* hit_ = nullptr;  ///< null unless the walk is a cast
  const Layers<Real>* layers_ = nullptr;
  Vector move_{};  ///< what is left of it
  Vector first_[2] = {};
  Vector carried_[2] = {};  ///< the first triangle's axes, turned with each fold
  Vector lastWall_{};
  int wallsMet_ = 0;  ///< since the walk last advanced
  int detours_ = 0;
  int seams_ = 0;
  int ignored_ = 0;  ///< a bit for each face of this simplex that the move slides along, or passes over
};

}  // namespace kinema
