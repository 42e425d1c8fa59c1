#pragma once

#include <string>
#include <vector>

#include "core/vec3.h"

namespace kinema {

/// Some of a domain's boundary faces: those of a patch, or of a side from XMin to ZMax. With neither, all.
struct BoundaryPart {
  int patch = -1;
  int side = -1;
};

/// Where seeds are made, in the input's coordinates.
struct SeedShape {
  enum class Kind { Fluid, Line, Sphere, Plane, Patch };

  Kind kind = Kind::Fluid;
  Vec3d point{};   ///< a line's first end, a sphere's centre, or a point of a plane
  Vec3d vector{};  ///< to the line's other end, or normal to the plane
  double radius = 0;
  Vec3d low{};  ///< with `high`, the domain's bounds
  Vec3d high{};
  BoundaryPart patch{};
  std::string patchName{};  ///< for messages; empty for every opening
  bool isOnOutflow = false;
};

/// A particle at the point, and one on either side of it along each arm, for an FTLE.
struct SeedStar {
  std::vector<Vec3d> arms;  ///< in the input's coordinates, for a cell of the usual size
  int dimension = 3;        ///< of the domain, which a curved surface has fewer of than arms
  bool isInDegrees = false;

  int size() const { return 1 + 2 * int(arms.size()); }
  Vec3d seed(const Vec3d& point, int n, double share = 1) const {
    return n == 0 ? point : point + (n % 2 == 0 ? share : -share) * arms[(n - 1) / 2];
  }
};

/// A triangle of the boundary, or on a surface a line, whose last corner is repeated.
struct InletFacet {
  Vec3d corners[3];
  Vec3d inward;  ///< of unit length, in the components of the velocity
  double area;   ///< in any unit
  bool isLine;
};

}  // namespace kinema
