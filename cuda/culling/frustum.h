// A frustum as six half-spaces, and what it holds of a point, a box, a segment or a triangle. Its faces
// belong to it: touching counts as intersecting.
#pragma once

#include "core/vec3.h"

namespace kinema {

struct HalfSpace {
  Vec3d outward;
  Vec3d anchor;

  /// Positive outside. Measuring from a point of the plane keeps it accurate far from the origin.
  KINEMA_HOST_DEVICE double height(const Vec3d& point) const { return dot(outward, point - anchor); }
};

enum class Overlap { None, Partial, Whole };

KINEMA_HOST_DEVICE Vec3d between(const Vec3d& from, const Vec3d& to, double fraction) {
  return {mix(from.x, to.x, fraction), mix(from.y, to.y, fraction), mix(from.z, to.z, fraction)};
}

struct Frustum {
  static constexpr int faceCount = 6;
  HalfSpace faces[faceCount];

  /// One bit for each face that the point is outside.
  KINEMA_HOST_DEVICE unsigned facesPassed(const Vec3d& point) const {
    unsigned passed = 0;
    KINEMA_UNROLL
    for (int f = 0; f < faceCount; ++f) passed |= unsigned(faces[f].height(point) > 0) << f;
    return passed;
  }

  /// None and Whole are certain. A box that only passes by an edge may be called Partial.
  KINEMA_HOST_DEVICE Overlap overlapOfBox(const Vec3d& low, const Vec3d& high) const {
    bool whole = true;
    KINEMA_UNROLL
    for (int f = 0; f < faceCount; ++f) {
      const Vec3d& n = faces[f].outward;
      const Vec3d innermost{n.x > 0 ? low.x : high.x, n.y > 0 ? low.y : high.y, n.z > 0 ? low.z : high.z};
      const Vec3d outermost{n.x > 0 ? high.x : low.x, n.y > 0 ? high.y : low.y, n.z > 0 ? high.z : low.z};
      if (faces[f].height(innermost) > 0) return Overlap::None;
      whole = both(whole, faces[f].height(outermost) <= 0);
    }
    return whole ? Overlap::Whole : Overlap::Partial;
  }

  KINEMA_HOST_DEVICE bool meetsSegment(const Vec3d& from, const Vec3d& to) const {
    double enters = 0;
    double leaves = 1;
    for (const HalfSpace& face : faces) {
      const double start = face.height(from);
      const double end = face.height(to);
      if (start > 0 && end > 0) return false;
      if (start > 0) enters = larger(enters, start / (start - end));
      if (end > 0) leaves = smaller(leaves, start / (start - end));
    }
    return enters <= leaves;
  }

  /// If they meet, `shared` is a point of both. Clipping only ever mixes the triangle's own points, so
  /// slivers and triangles in the plane of a face need no special case.
  KINEMA_HOST_DEVICE bool meetsTriangle(const Vec3d& a, const Vec3d& b, const Vec3d& c, Vec3d& shared) const {
    // Each face adds one corner at most. Rounding can add more, which then coincide with others.
    constexpr int room = 12;
    Vec3d outlines[2][room];
    outlines[0][0] = a;
    outlines[0][1] = b;
    outlines[0][2] = c;
    int count = 3;
    for (int f = 0; f < faceCount; ++f) {
      const Vec3d* outline = outlines[f % 2];
      Vec3d* clipped = outlines[1 - f % 2];
      int left = 0;
      Vec3d from = outline[count - 1];
      double start = faces[f].height(from);
      for (int corner = 0; corner < count; ++corner) {
        const Vec3d to = outline[corner];
        const double end = faces[f].height(to);
        if (start < 0 && end > 0 && left < room) clipped[left++] = between(from, to, start / (start - end));
        if (start > 0 && end < 0 && left < room) clipped[left++] = between(to, from, end / (end - start));
        if (end <= 0 && left < room) clipped[left++] = to;
        from = to;
        start = end;
      }
      if (left == 0) return false;
      count = left;
    }
    shared = between(outlines[0][0], outlines[0][count / 2], 0.5);
    return true;
  }
};

}  // namespace kinema
