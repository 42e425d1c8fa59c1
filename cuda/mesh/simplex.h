// The geometry of one tetrahedron or triangle.
#pragma once

#include "core/vec4.h"

namespace kinema {

/// Positions are offsets from corner 0, so they are as precise far from the origin as near it. Face n is the
/// one opposite corner n. A triangle's last edge and gradient are 0, so its corner 3 never has any weight.
template <class Real>
struct Simplex {
  using Vector = Vec3<Real>;

  Vector origin;
  Vector edges[3];      ///< to corners 1, 2 and 3
  Vector gradients[3];  ///< of their barycentric coordinates

  KINEMA_HOST_DEVICE static Simplex of(const Vector& a, const Vector& b, const Vector& c, const Vector& d,
                                       bool isTriangle) {
    const Vector first = b - a;
    const Vector second = c - a;
    const Vector normal = cross(first, second);
    const Vector third = isTriangle ? normal : d - a;
    const Real inverse = quotient(Real(1), dot(third, normal));
    return {a,
            {first, second, isTriangle ? Vector{} : third},
            {inverse * cross(second, third), inverse * cross(third, first),
             isTriangle ? Vector{} : inverse * normal}};
  }

  /// What a move adds to the coordinates of corners 1 to 3.
  KINEMA_HOST_DEVICE Vector changeBy(const Vector& move) const {
    return {dot(gradients[0], move), dot(gradients[1], move), dot(gradients[2], move)};
  }

  KINEMA_HOST_DEVICE Vec4<Real> coordinatesAt(const Vector& offset) const {
    const Vector rest = changeBy(offset);
    return {1 - (rest.x + rest.y + rest.z), rest.x, rest.y, rest.z};
  }

  KINEMA_HOST_DEVICE Vector offsetAt(const Vec4<Real>& coordinates) const {
    return coordinates.y * edges[0] + coordinates.z * edges[1] + coordinates.w * edges[2];
  }

  KINEMA_HOST_DEVICE Vector corner(int n) const {
    return n == 0 ? Vector{} : n == 1 ? edges[0] : n == 2 ? edges[1] : edges[2];
  }

  /// Points inward from face n.
  KINEMA_HOST_DEVICE Vector gradient(int n) const {
    if (n == 0) return Real(-1) * (gradients[0] + gradients[1] + gradients[2]);
    return n == 1 ? gradients[0] : n == 2 ? gradients[1] : gradients[2];
  }

  KINEMA_HOST_DEVICE Vector outward(int n) const { return Real(-1) * unitVector(gradient(n)); }

  /// Of a triangle.
  KINEMA_HOST_DEVICE Vector normal() const { return unitVector(cross(edges[0], edges[1])); }

  /// A triangle's area, or a tetrahedron's volume.
  KINEMA_HOST_DEVICE Real measure(bool isTriangle) const {
    const Vector twice = cross(edges[0], edges[1]);
    return isTriangle ? lengthOf(twice) / 2 : std::fabs(dot(twice, edges[2])) / 6;
  }

  /// The width along a vector, times that vector's length.
  KINEMA_HOST_DEVICE Real spreadAlong(const Vector& vector) const {
    const Vector along{dot(edges[0], vector), dot(edges[1], vector), dot(edges[2], vector)};
    return larger(larger(along.x, along.y), larger<Real>(along.z, 0)) -
           smaller(smaller(along.x, along.y), smaller<Real>(along.z, 0));
  }

  KINEMA_HOST_DEVICE Real size() const {
    return larger(larger(spreadAlong({1, 0, 0}), spreadAlong({0, 1, 0})), spreadAlong({0, 0, 1}));
  }
};

/// Sums differences from the first value, so that a uniform field is exact.
template <class Real, class Value>
KINEMA_HOST_DEVICE Value interpolate(const Vec4<Real>& coordinates, const Value& a, const Value& b,
                                     const Value& c, const Value& d) {
  return a + coordinates.y * (b - a) + coordinates.z * (c - a) + coordinates.w * (d - a);
}

/// The nearest coordinates that are not negative.
template <class Real>
KINEMA_HOST_DEVICE Vec4<Real> clampedInside(const Vec4<Real>& coordinates) {
  const Vec4<Real> kept{larger<Real>(coordinates.x, 0), larger<Real>(coordinates.y, 0),
                        larger<Real>(coordinates.z, 0), larger<Real>(coordinates.w, 0)};
  return 1 / (kept.x + kept.y + kept.z + kept.w) * kept;
}

}  // namespace kinema
