// A grid as a flow for ParticleStepper.
#pragma once

#include "core/atomics.h"
#include "grid/links.h"
#include "particles/obstacles.h"

namespace kinema {

/// One sample's velocity, fetched by one load. NaN in a solid.
template <class Real>
struct alignas(16) Texel {
  Real along[4];
};

/// An axis of the whole grid. Lengths are in mean spacings, and tables are indexed by sample.
template <class Real>
struct ParticleAxis {
  int size;
  bool periodic;
  Real overhang;  ///< how far a uniform axis's domain extends past its outer samples; infinite if periodic
  double length;  ///< of the domain, which starts at 0
  const double* centre;
  const Real* gap;         ///< to the next sample; may be read at -1
  const Real* below;       ///< to the cell's low face
  const Real* above;       ///< to its high face
  const Real* inverseGap;  ///< of the narrowest gap nearby
  /// The samples whose values this rank has: at most one period of them, starting less than one period from
  /// 0.
  int firstHeld;
  int held;
  /// The samples whose particles this rank moves, on a distributed grid.
  int firstOwned;
  int endOwned;
  FaceChoice choices[2];  ///< for the low and the high face
  bool isPole[2];         ///< whether the outermost cell reaches a pole, which paths cross
  bool hasCells;          ///< whether the samples are cells, and not points

  /// The sample for any index: wrapped on a periodic axis, and otherwise clamped.
  KINEMA_HOST_DEVICE int sampleFor(int at) const {
    if (unsigned(at) < unsigned(size)) return at;
    if (!periodic) return at < 0 ? 0 : size - 1;
    const int rest = at % size;
    return rest < 0 ? rest + size : rest;
  }

  KINEMA_HOST_DEVICE bool contains(int at) const { return periodic || unsigned(at) < unsigned(size); }

  /// Moves `at` to the cell that holds the position, or to the outermost.
  KINEMA_HOST_DEVICE void settle(int& at, Real& offset) const {
    if (offset > 0) {
      while (offset > above[sampleFor(at)] && contains(at + 1)) offset -= gap[sampleFor(at++)];
    } else {
      while (offset < -below[sampleFor(at)] && contains(at - 1)) offset += gap[sampleFor(--at)];
    }
  }

  /// The distance from the domain's low face, unwrapped: it keeps counting past periodic faces.
  KINEMA_HOST_DEVICE double position(int at, Real offset) const {
    const int sample = sampleFor(at);
    const int laps = periodic ? (at - sample) / size : 0;
    return laps * length + centre[sample] + offset;
  }
};

/// The samples around a position. A sample that the fluid does not connect to the nearest one is replaced by
/// the nearest.
template <class Real>
struct InterpolationStencil {
  std::int64_t index[8];
  Real fraction[3];
  bool inFluid;
  Real stretch;  ///< as ParticleGrid::stretchAt

  template <class Read>
  KINEMA_HOST_DEVICE auto interpolate(const Read& read) const {
    const auto blend = [](const auto& from, const auto& to, Real part) { return from + part * (to - from); };
    const auto row = [&](int corner) {
      return blend(read(index[corner]), read(index[corner + 1]), fraction[0]);
    };
    const auto plane = [&](int corner) {
      return fraction[1] == 0 ? row(corner) : blend(row(corner), row(corner + 2), fraction[1]);
    };
    return blend(plane(0), plane(4), fraction[2]);
  }
};

/// The geometry is the whole grid's, so a particle takes the same steps on any rank. The values cover only
/// this rank's window. A particle's cell is that of the nearest sample, not wrapped at periodic faces, and
/// its offset is in mean spacings. A particle that has left has the index just beyond the face that it
/// crossed.
template <class Real>
struct ParticleGrid {
  using Scalar = Real;
  using Cell = Vec3<int>;
  static constexpr bool wallsFollowAxes = true;

  ParticleAxis<Real> axes[3];
  std::int64_t stride[3];
  const Links* links;            ///< null without solids
  const Texel<Real>* texels[2];  ///< at the two ends of an interval; the second is null if they are the same
  int latitudeAxis;              ///< -1 unless axis 0 is longitude and another is latitude
  const Real* fromPole;          ///< each parallel's latitude less that of the nearer pole, in radians
  Real radiansPerUnit;
  Real radiansPerColumn;  ///< of longitude
  Real leastCosine;
  /// Set when a sample outside the window is wanted. Null if the whole grid is on this rank.
  std::uint32_t* windowMiss;

  /// Where in the window a sample of axis `a` is.
  KINEMA_HOST_DEVICE int slotOf(int a, int sample) const {
    if (windowMiss == nullptr) return sample;
    const ParticleAxis<Real>& axis = axes[a];
    int slot = sample - axis.firstHeld;
    slot += slot < 0 ? axis.size : slot >= axis.size ? -axis.size : 0;
    if (slot < axis.held) return slot;
    storeRelaxed(windowMiss, 1U);
    return 0;
  }

  KINEMA_HOST_DEVICE std::int64_t indexOf(const Vec3<int>& at) const {
    return slotOf(0, axes[0].sampleFor(at.x)) + slotOf(1, axes[1].sampleFor(at.y)) * stride[1] +
           slotOf(2, axes[2].sampleFor(at.z)) * stride[2];
  }

  KINEMA_HOST_DEVICE bool hasSolids() const { return links != nullptr; }

  KINEMA_HOST_DEVICE bool isSolid(const Vec3<int>& at) const {
    return links != nullptr && links[indexOf(at)] == 0;
  }

  KINEMA_HOST_DEVICE bool isSolid(const Particle<Real>& p) const { return isSolid(p.at); }

  KINEMA_HOST_DEVICE bool owns(const Vec3<int>& at) const {
    bool isInside = true;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const int sample = axes[a].sampleFor(at[a]);
      isInside = isInside && sample >= axes[a].firstOwned && sample < axes[a].endOwned;
    }
    return isInside || windowMiss == nullptr;
  }

  /// Nothing here depends on which way time runs.
  KINEMA_HOST_DEVICE void setDirection(Real) {}

  /// Where a move would end if nothing were in its way.
  KINEMA_HOST_DEVICE Particle<Real> ahead(Particle<Real> p, const Vec3<Real>& move) const {
    p.offset += move;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (move[a] != 0) axes[a].settle(p.at[a], p.offset[a]);
    }
    return p;
  }

  KINEMA_HOST_DEVICE InterpolationStencil<Real> around(const Particle<Real>& p) const {
    const Vec3<Real>& offset = p.offset;
    InterpolationStencil<Real> result{};
    std::int64_t nearest = 0;
    std::int64_t across[3];
    int linkStep[3];
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const int side = offset[a] < 0 ? -1 : 1;
      const int near = axes[a].sampleFor(p.at[a]);
      const int far = axes[a].sampleFor(near + side);
      result.fraction[a] = far == near ? 0 : std::fabs(offset[a]) / axes[a].gap[side < 0 ? near - 1 : near];
      const int slot = slotOf(a, near);
      nearest += slot * stride[a];
      across[a] = (slotOf(a, far) - slot) * stride[a];
      linkStep[a] = far == near ? 0 : side * linkStride(a);
    }
    const Links open = links != nullptr ? links[nearest] : ~Links(0);
    result.inFluid = open != 0;
    result.stretch = stretchAt(p);
    KINEMA_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      const int x = corner & 1;
      const int y = corner >> 1 & 1;
      const int z = corner >> 2;
      const bool linked = hasLink(open, ownLink + x * linkStep[0] + y * linkStep[1] + z * linkStep[2]);
      result.index[corner] = nearest + (linked ? x * across[0] + y * across[1] + z * across[2] : 0);
    }
    return result;
  }

  /// `weight` is how much of the interval's second time step counts.
  KINEMA_HOST_DEVICE Vec3<Real> velocity(const InterpolationStencil<Real>& samples, Real weight) const {
    const auto atEnd = [&](int end) {
      return samples.interpolate([&](std::int64_t index) {
        const Texel<Real> texel = texels[end][index];
        return Vec3<Real>{texel.along[0], texel.along[1], texel.along[2]};
      });
    };
    const Vec3<Real> first = atEnd(0);
    Vec3<Real> result = texels[1] == nullptr ? first : first + weight * (atEnd(1) - first);
    result.x *= samples.stretch;
    return result;
  }

  KINEMA_HOST_DEVICE Vec3<Real> velocityAfter(const Particle<Real>& p, const Vec3<Real>& move, Real weight,
                                              const Vec3<Real>& inSolid) const {
    const InterpolationStencil<Real> samples = around(ahead(p, move));
    return samples.inFluid ? velocity(samples, weight) : inSolid;
  }

  /// A move of the same true length at p as this one has at the equator.
  KINEMA_HOST_DEVICE Vec3<Real> stretched(const Particle<Real>& p, Vec3<Real> move) const {
    move.x *= stretchAt(p);
    return move;
  }

  KINEMA_HOST_DEVICE Real inCells(const Particle<Real>& p, Vec3<Real> move) const {
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) move[a] *= axes[a].inverseGap[axes[a].sampleFor(p.at[a])];
    return largestMagnitude(move);
  }

  /// Moves in a straight line from cell to cell, so that even the thinnest wall stops the particle. Any side
  /// that is not named as a wall is given as an opening; see isClosed.
  KINEMA_HOST_DEVICE Hit<Real> cast(Particle<Real>& p, Vec3<Real> move, bool /*slides*/,
                                    const Layers<Real>& layers) const {
    for (Real left = 1;;) {
      int crossed = -1;
      Real part = left;
      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) {
        if (move[a] == 0) continue;
        const Real toFace = (face(a, p.at[a], move[a] > 0) - p.offset[a]) / move[a];
        if (toFace < part) {
          part = larger<Real>(toFace, 0);
          crossed = a;
        }
      }
      p.offset += part * move;
      left -= part;
      if (crossed < 0) return {Obstacle::None, 1, {}, {}, 0, false};

      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) {
        if (a != crossed) continue;
        const bool upward = move[a] > 0;
        Vec3<int> next = p.at;
        next[a] += upward ? 1 : -1;
        Hit<Real> hit{Obstacle::None, 1 - left, {}, left * move, 0, false};
        hit.normal[a] = upward ? 1 : -1;
        p.offset[a] = face(a, p.at[a], upward);
        if (!axes[a].contains(next[a]) && (upward ? axes[a].isPole[1] : axes[a].isPole[0])) {
          move[a] = -move[a];
          p = ahead(p, {Real(axes[0].length / 2), 0, 0});
          continue;
        }
        if (!axes[a].contains(next[a])) {
          const FaceChoice choice = upward ? axes[a].choices[1] : axes[a].choices[0];
          hit.obstacle = choice == FaceChoice::Wall ? Obstacle::Wall : Obstacle::Opening;
          hit.isNamed = choice != FaceChoice::ByFlow;
        } else if (isSolid(next)) {
          hit.obstacle = Obstacle::Solid;
        } else if (layers.factors[0] != nullptr) {
          hit.beyond = layers.at(indexOf(next));
          if (hit.beyond != layers.here) hit.obstacle = Obstacle::Layer;
        }
        if (hit.obstacle != Obstacle::None) return hit;
        p.offset[a] = face(a, next[a], !upward);
        p.at = next;
      }
    }
  }

  /// Notes which side a particle leaves by.
  KINEMA_HOST_DEVICE static void leave(Particle<Real>& p, const Hit<Real>& hit) {
    p.at += hit.normal.template as<int>();
  }

  /// Slides along a side that is named as a wall, and wherever the move's normal component is `negligible`.
  KINEMA_HOST_DEVICE Arrival<Real> travel(Particle<Real>& p, Vec3<Real> move, Real negligible) const {
    for (Real left = 1;;) {
      const Hit<Real> hit = cast(p, move, false, {});
      if (hit.obstacle == Obstacle::None) return {ParticleStatus::Moving, 1};
      const bool slides = hit.obstacle == Obstacle::Wall || dot(move, hit.normal) <= left * negligible;
      left *= 1 - hit.fraction;
      if (!slides && hit.obstacle == Obstacle::Solid) return {ParticleStatus::StoppedAtSolid, 1 - left};
      if (!slides) {
        leave(p, hit);
        return {ParticleStatus::LeftDomain, 1 - left};
      }
      move = hit.rest - dot(hit.rest, hit.normal) * hit.normal;
    }
  }

  /// Whether no flow crosses the side that p has met, at either end of the interval. The value in a cell is
  /// not the side's own, and may be off by its change from one cell to the next.
  KINEMA_HOST_DEVICE bool isClosed(const Particle<Real>& p, const Vec3<Real>& normal, Real stillSpeed) const {
    const int a = normal.x != 0 ? 0 : normal.y != 0 ? 1 : 2;
    const ParticleAxis<Real>& axis = axes[a];
    const bool upward = normal[a] > 0;
    const Real depth = std::fabs(p.offset[a]) + axis.gap[upward ? p.at[a] - 1 : p.at[a]];
    for (int end = 0; end < (texels[1] == nullptr ? 1 : 2); ++end) {
      const Vec3<Real> here = velocityAfter(p, {}, Real(end), {});
      const Vec3<Real> within = axis.hasCells ? velocityAfter(p, -depth * normal, Real(end), here) : here;
      if (std::fabs(dot(here, normal)) > stillSpeed + std::fabs(dot(within - here, normal))) return false;
    }
    return true;
  }

  /// True only if no side, nor if asked any solid, is within this reach along each axis.
  KINEMA_HOST_DEVICE bool isClear(const Particle<Real>& p, const Vec3<Real>& reach, bool ofSolids) const {
    bool isOpen =
        !ofSolids || links == nullptr || (inCells(p, reach) <= 1 && links[indexOf(p.at)] == allLinksOpen);
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (axes[a].periodic || reach[a] == 0) continue;
      const auto position = Real(axes[a].position(p.at[a], p.offset[a]));
      isOpen = isOpen && position > reach[a] && position + reach[a] < Real(axes[a].length);
    }
    return isOpen;
  }

  /// Whether a move dives at a wall where it would be trapped, as it can on a mesh.
  KINEMA_HOST_DEVICE static bool dives(const Particle<Real>&, const Particle<Real>&) { return false; }

  /// 0 unless p is in the thin layer beside a side, where the samples around it are all still.
  KINEMA_HOST_DEVICE Vec3<Real> towardNoSlipWall(const Particle<Real>& p, Real stillSpeed) const {
    for (int a = 0; a < 3; ++a) {
      const ParticleAxis<Real>& axis = axes[a];
      const bool isHigh = p.at[a] > 0;
      if (axis.periodic || axis.hasCells || axis.size == 1 || (isHigh && p.at[a] < axis.size - 1) ||
          std::fabs(p.offset[a]) > Real(wallClearance) * axis.gap[isHigh ? axis.size - 2 : 0])
        continue;
      const InterpolationStencil<Real> samples = around(p);
      bool isStill = true;
      for (int corner = 0; corner < 8; ++corner) {
        const Texel<Real> texel = texels[0][samples.index[corner & ~(1 << a)]];
        isStill = isStill &&
                  largestMagnitude(Vec3<Real>{texel.along[0], texel.along[1], texel.along[2]}) <= stillSpeed;
      }
      Vec3<Real> toward{};
      toward[a] = isHigh ? 1 : -1;
      if (isStill) return toward;
    }
    return {};
  }

  /// 0 along an axis that is not periodic.
  KINEMA_HOST_DEVICE Real periodAlong(int a) const { return axes[a].periodic ? Real(axes[a].length) : 0; }
  /// A level wall on the globe is level among a grid's axes too.
  KINEMA_HOST_DEVICE static Vec3<Real> verticalOf(const Particle<Real>&, const Vec3<Real>&) { return {}; }
  /// A velocity that has been carried to p, in p's own directions.
  KINEMA_HOST_DEVICE static Vec3<Real> turned(const Particle<Real>&, const Vec3<Real>& velocity) {
    return velocity;
  }
  /// The index of p's cell, for Layers.
  KINEMA_HOST_DEVICE std::int64_t layerOf(const Particle<Real>& p) const { return indexOf(p.at); }

  /// A straight move along a parallel bends toward the equator. Without that, a random walk would gather at
  /// the poles.
  KINEMA_HOST_DEVICE Vec3<Real> alongGreatCircle(const Particle<Real>& p, const Vec3<Real>& move) const {
    if (latitudeAxis < 0 || move.x == 0) return move;
    const Real angle = angleFromPole(p.at, p.offset);
    const Real radius =
        sineOf(std::fabs(angle)) / larger(sineOf(Real(M_PI / 2) - std::fabs(angle)), Real(1e-9));
    const Real east = move.x / stretchAt(p) * radiansPerColumn;
    const Real bend = east * east / (std::sqrt(radius * radius + east * east) + radius);
    const Real northing = std::copysign(bend, angle) / radiansPerUnit;
    return move + Vec3<Real>{0, latitudeAxis == 1 ? northing : 0, latitudeAxis == 2 ? northing : 0};
  }

  KINEMA_HOST_DEVICE Real face(int a, int at, bool high) const {
    const ParticleAxis<Real>& axis = axes[a];
    return high ? axis.above[axis.sampleFor(at)] : -axis.below[axis.sampleFor(at)];
  }

  KINEMA_HOST_DEVICE Real angleFromPole(const Vec3<int>& at, const Vec3<Real>& offset) const {
    return latitudeAxis == 1 ? fromPole[at.y] + radiansPerUnit * offset.y
                             : fromPole[at.z] + radiansPerUnit * offset.z;
  }

  /// How much faster than at the equator longitude is crossed here. The texels hold the speed at the equator,
  /// since this grows too steeply near a pole to be interpolated.
  KINEMA_HOST_DEVICE Real stretchAt(const Vec3<int>& at, const Vec3<Real>& offset) const {
    if (latitudeAxis < 0) return 1;
    return 1 / larger(sineOf(smaller(std::fabs(angleFromPole(at, offset)), Real(M_PI))), leastCosine);
  }
  KINEMA_HOST_DEVICE Real stretchAt(const Particle<Real>& p) const { return stretchAt(p.at, p.offset); }

  /// A Taylor series, which is good to 1e-11 up to a right angle and spares the hot loop a call.
  KINEMA_HOST_DEVICE static Real sineOf(Real angle) {
    const Real square = angle * angle;
    const Real fourth = square * square;
    // Estrin's scheme: the pairs of terms do not wait for each other.
    const auto pair = [&](double factorial, double nextFactorial) {
      return Real(1 / factorial) - Real(1 / nextFactorial) * square;
    };
    const Real first = pair(1, 6) + fourth * pair(120, 5040);
    const Real last = pair(362880, 39916800) + fourth * pair(6227020800, 1307674368000);
    return angle * (first + fourth * fourth * last);
  }
};

}  // namespace kinema
