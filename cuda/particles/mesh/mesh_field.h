// A velocity on a mesh, with the solids and the walls that it shows.
#pragma once

#include "mesh/mesh_halo.h"
#include "mesh/point_location.h"
#include "particles/obstacles.h"

namespace kinema {

/// A particle's place on a mesh. Its offset is from the simplex's corner 0.
struct MeshCell {
  std::int32_t simplex;
  Vec3<std::int16_t> laps;  ///< periods crossed
  std::int16_t exitPatch;
};

/// What a boundary face does to a particle, unless other cells are found beyond it.
enum class FaceRole : std::uint8_t {
  Wall,
  Opening,
  Periodic,
  Sealed  ///< a wall even if other cells touch it
};

/// `choices` are for the six sides, and then for the patches. A patch's wins.
KINEMA_HOST_DEVICE FaceChoice choiceFor(const BoundaryFace& face, const FaceChoice* choices) {
  const FaceChoice choice = face.patch >= 0 ? choices[6 + face.patch] : FaceChoice::ByFlow;
  return choice == FaceChoice::ByFlow && face.side >= 0 ? choices[face.side] : choice;
}

/// A node's velocity has a fourth number, its freedom: 0 on a no-slip wall and otherwise 1. Beside a solid it
/// is instead minus this factor times the share of solid, so that one test finds every place that needs care.
inline constexpr double solidFactor = 1e30;
/// The share at the nodes of a solid cell. It is too small to make any of the next cell solid.
inline constexpr double shareBesideSolidCell = 1e-7;

template <class Real>
struct MeshField {
  SimplexMesh<Real> mesh;
  /// At the two ends of an interval; the second is null if they are the same.
  const Vec4<Real>* velocities[2];
  const std::uint8_t* solidCells[2];  ///< each may be null
  bool mayBeSolid;
  const FaceRole* roles;
  const FaceChoice* choices;
  Vec3d periods;  ///< 0 along an axis that is not periodic
  Real direction;
  /// Both null if one rank has the whole mesh. The flag is set when a walk reaches the halo's rim.
  const SimplexHome* homes;
  std::uint32_t* windowMiss;
  std::int32_t rank;

  KINEMA_HOST_DEVICE bool isRim(std::int32_t simplex) const {
    return homes != nullptr && homes[simplex].rank == SimplexHome::rim;
  }

  /// `weight` is how much of the interval's second time step counts.
  KINEMA_HOST_DEVICE Vec4<Real> velocityAt(std::int32_t node, Real weight) const {
    const Vec4<Real> first = velocities[0][node];
    return velocities[1] == nullptr ? first : first + weight * (velocities[1][node] - first);
  }

  KINEMA_HOST_DEVICE static Real solidShareOf(Real freedom) {
    return larger<Real>(-freedom, 0) * Real(1 / solidFactor);
  }

  /// What is solid at either end of the interval is solid throughout.
  KINEMA_HOST_DEVICE bool isSolidCell(std::int32_t simplex) const {
    return (solidCells[0] != nullptr && solidCells[0][mesh.cellOf[simplex]] != 0) ||
           (solidCells[1] != nullptr && solidCells[1][mesh.cellOf[simplex]] != 0);
  }

  struct KnownValues {
    Real mean;    ///< NaN if there are none
    bool hasGap;  ///< whether a vertex that is not solid has none
  };

  /// At the vertices of the simplex's cell. Its centres are NaN if any of those is.
  KINEMA_HOST_DEVICE KnownValues knownInCell(std::int32_t simplex, const Real* values) const {
    const std::int32_t cell = mesh.cellOf[simplex];
    while (simplex > 0 && mesh.cellOf[simplex - 1] == cell) --simplex;
    Real sum = 0;
    Real count = 0;
    bool hasGap = false;
    for (; simplex < mesh.count && mesh.cellOf[simplex] == cell; ++simplex) {
      for (int n = 0; n <= mesh.dimension; ++n) {
        const std::int32_t node = mesh.simplices[simplex].nodes[n];
        if (node >= mesh.vertexCount) continue;
        if (!isNan(values[node])) {
          sum += values[node];
          ++count;
        } else if (!isRim(simplex)) {  // whose solid may lie beyond the halo
          hasGap |= velocities[0][node].w >= 0 && (velocities[1] == nullptr || velocities[1][node].w >= 0);
        }
      }
    }
    return {sum / count, hasGap};
  }

  /// The shares of solid at a simplex's corners, at the end of the interval that has more at these
  /// coordinates.
  KINEMA_HOST_DEVICE Vec4<Real> solidSharesIn(const SimplexLinks& links,
                                              const Vec4<Real>& coordinates) const {
    const auto sharesIn = [&](const Vec4<Real>* values) {
      const auto at = [&](int n) { return solidShareOf(values[links.nodes[n]].w); };
      return Vec4<Real>{at(0), at(1), at(2), at(3)};
    };
    const Vec4<Real> first = sharesIn(velocities[0]);
    if (velocities[1] == nullptr) return first;
    const Vec4<Real> second = sharesIn(velocities[1]);
    const Vec4<Real> more = second - first;
    return interpolate(coordinates, more.x, more.y, more.z, more.w) > 0 ? second : first;
  }

  /// Over a half means solid.
  KINEMA_HOST_DEVICE Real solidShareAt(std::int32_t simplex, const SimplexLinks& links,
                                       const Vec4<Real>& coordinates) const {
    if (isSolidCell(simplex)) return 1;
    const Vec4<Real> shares = solidSharesIn(links, coordinates);
    return larger<Real>(interpolate(coordinates, shares.x, shares.y, shares.z, shares.w), 0);
  }

  KINEMA_HOST_DEVICE Real freedomAt(const SimplexLinks& links, const Vec4<Real>& coordinates) const {
    const auto at = [&](int n) {
      const Real freedom = velocityAt(links.nodes[n], Real(0.5)).w;
      return freedom < 0 ? 1 : freedom;
    };
    return interpolate(coordinates, at(0), at(1), at(2), at(3));
  }

  /// The velocity that particles follow, which leaves out solid nodes and keeps clear of no-slip walls.
  KINEMA_HOST_DEVICE Vec3<Real> velocityIn(const SimplexLinks& links, const Simplex<Real>& shape,
                                           const Vec3<Real>& offset, Real weight) const {
    Vec4<Real> coordinates = shape.coordinatesAt(offset);
    // In a seam's gap a particle is outside its simplex, and may be far outside a thin one.
    if (const Real lowest = coordinates.least(); lowest < -16) {
      const Vec3<Real> inward = shape.gradient(lowest == coordinates.x   ? 0
                                               : lowest == coordinates.y ? 1
                                               : lowest == coordinates.z ? 2
                                                                         : 3);
      coordinates = clampedInside(shape.coordinatesAt(offset - lowest / dot(inward, inward) * inward));
    }
    Vec4<Real> corners[4];
    Real solid = 0;
    KINEMA_UNROLL
    for (int n = 0; n < 4; ++n) {
      corners[n] = velocityAt(links.nodes[n], weight);
      solid += coordinates[n] * solidShareOf(corners[n].w);
      if (corners[n].w < 0) corners[n].w = 1;
    }
    const Vec4<Real> value = interpolate(coordinates, corners[0], corners[1], corners[2], corners[3]);
    Vec3<Real> velocity = 1 / larger(1 - solid, Real(0.25)) * value.xyz();
    if (mesh.isSurface()) velocity = velocity - dot(velocity, shape.normal()) * shape.normal();
    if (value.w >= Real(wallClearance)) return velocity;
    Vec3<Real> away{};
    KINEMA_UNROLL
    for (int n = 0; n < 3; ++n) away += (corners[n + 1].w - corners[0].w) * shape.gradients[n];
    away = unitVector(away);
    const Real faded = smaller<Real>(2 - 2 * value.w / Real(wallClearance), 1);
    return direction * dot(velocity, away) < 0 ? velocity - faded * dot(velocity, away) * away : velocity;
  }
};

}  // namespace kinema
