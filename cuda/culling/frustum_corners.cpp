#include "culling/frustum_corners.h"

#include <algorithm>

#include "core/error.h"

namespace kinema {
namespace {

constexpr const char* remedy =
    "Give the corners in the order near lower left, far lower left, near upper left, far upper left, and "
    "then the same four on the right.";
/// How far a corner may lie off its face's plane, as a fraction of the face's diagonal: enough for corners
/// that were typed with four digits.
constexpr double mostWarp = 1e-3;

std::string describeCorner(int c) {
  return concat("corner ", c, c % 2 == 0 ? " (near " : " (far ", c % 4 < 2 ? "lower " : "upper ",
                c < 4 ? "left)" : "right)");
}

struct Face {
  const char* name;
  /// The face's corners are `first`, and that plus `along`, `across` or both. XOR with `away` gives the
  /// corners of the opposite face.
  int first, along, across, away;

  std::array<int, 4> corners() const {
    return {first, first + along, first + across, first + along + across};
  }
  std::string describe() const {
    const std::array<int, 4> c = corners();
    return concat(name, " face (corners ", c[0], ", ", c[1], ", ", c[2], " and ", c[3], ")");
  }
};

constexpr std::array<Face, Frustum::faceCount> faces{{{"left", 0, 1, 2, 4},
                                                      {"right", 4, 1, 2, 4},
                                                      {"bottom", 0, 1, 4, 2},
                                                      {"top", 2, 1, 4, 2},
                                                      {"near", 0, 2, 4, 1},
                                                      {"far", 1, 2, 4, 1}}};

/// Scales to near unit length by a power of two, which is exact, so a point exactly on a face tests as on it.
Vec3d nearUnit(const Vec3d& vector) {
  int exponent = 0;
  std::frexp(largestMagnitude(vector), &exponent);
  return {std::ldexp(vector.x, -exponent), std::ldexp(vector.y, -exponent), std::ldexp(vector.z, -exponent)};
}

double length(const Vec3d& vector) {
  return std::hypot(vector.x, vector.y, vector.z);
}

/// How much of a point's height may be due to the rounding of its coordinates and the anchor's.
double noise(const HalfSpace& plane, const Vec3d& point) {
  double sum = 0;
  for (int a = 0; a < 3; ++a) {
    sum += std::abs(plane.outward[a]) * (std::abs(point[a]) + std::abs(plane.anchor[a]));
  }
  return 2 * std::numeric_limits<double>::epsilon() * sum;
}

void checkCorners(const FrustumCorners& corners) {
  for (int c = 0; c < 8; ++c) {
    const Vec3d& corner = corners[c];
    for (int a = 0; a < 3; ++a) {
      if (std::abs(corner[a]) <= largestCoordinate) continue;
      throw Error("In Corners, ", describeCorner(c), " is (", corner.x, ", ", corner.y, ", ", corner.z,
                  "). Give it finite coordinates, of at most ", largestCoordinate, ".");
    }
    for (int earlier = 0; earlier < c; ++earlier) {
      if (largestMagnitude(corner - corners[earlier]) > 0) continue;
      throw Error("The frustum is degenerate: in Corners, ", describeCorner(c), " is the same point as ",
                  describeCorner(earlier), ". Move them apart.");
    }
  }
}

HalfSpace halfSpaceOf(const Face& face, const FrustumCorners& corners) {
  const auto [a, b, c, d] = face.corners();
  const Vec3d along = nearUnit((corners[b] - corners[a]) + (corners[d] - corners[c]));
  const Vec3d across = nearUnit((corners[c] - corners[a]) + (corners[d] - corners[b]));
  if (length(cross(along, across)) < 1e-14) {
    throw Error("The frustum is degenerate: in Corners, the ", face.describe(), " has no area. ", remedy);
  }
  HalfSpace plane{nearUnit(cross(along, across)), corners[a]};

  const double diagonal = std::max(length(corners[d] - corners[a]), length(corners[c] - corners[b]));
  for (const int corner : {b, c, d}) {
    const double allowed = mostWarp * diagonal * length(plane.outward) + noise(plane, corners[corner]);
    if (std::abs(plane.height(corners[corner])) > allowed) {
      throw Error("In Corners, the ", face.describe(), " is not flat. ", remedy);
    }
  }

  if (plane.height(corners[d ^ face.away]) > 0) plane.outward = -1.0 * plane.outward;
  for (const int corner : {a ^ face.away, b ^ face.away, c ^ face.away, d ^ face.away}) {
    if (plane.height(corners[corner]) >= -noise(plane, corners[corner])) {
      throw Error("The frustum is degenerate: in Corners, ", describeCorner(corner), " is on or beyond the ",
                  face.describe(), ". ", remedy);
    }
  }
  return plane;
}

}  // namespace

Frustum frustumFrom(const FrustumCorners& corners) {
  checkCorners(corners);
  Frustum frustum{};
  for (int f = 0; f < Frustum::faceCount; ++f) frustum.faces[f] = halfSpaceOf(faces[f], corners);
  return frustum;
}

}  // namespace kinema
