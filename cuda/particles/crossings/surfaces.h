// Finds where a piece of a path goes through a set of surfaces.
#pragma once

#include "core/atomics.h"
#include "particles/crossings/crossing.h"
#include "spatial/bvh_nodes.h"

namespace kinema {

/// A cubic, by its Bezier points. Value is a number or a vector.
template <class Value>
struct Cubic {
  Value points[4];

  /// Gives exactly the first point at 0, and the last at 1.
  KINEMA_HOST_DEVICE Value at(double s) const {
    const double r = 1 - s;
    return r * r * r * points[0] + 3 * r * r * s * points[1] + 3 * r * s * s * points[2] +
           s * s * s * points[3];
  }
};

/// A SurfaceFacet, ready to be tested.
struct PlaneFacet {
  Vec3d corner;
  Vec3d normal;
  Vec3d duals[2];  ///< dotted with an offset from the corner, give the other corners' barycentric coordinates
  float size;
  std::int32_t surface;
  bool isStrip;

  /// One function for every test, so that a point that ends one piece and begins the next is on one side.
  KINEMA_OUT_OF_LINE double heightOf(Vec3d point) const { return dot(normal, point - corner); }

  /// Neighbours overlap a little, so that no path slips between them.
  KINEMA_HOST_DEVICE bool holds(const Vec3d& point) const {
    const double u = dot(duals[0], point - corner);
    const double v = isStrip ? 0 : dot(duals[1], point - corner);
    return u >= -overlap && v >= -overlap && u + v <= 1 + overlap;
  }

  static constexpr double overlap = 1e-6;
};

/// A piece of one particle's path, in the input's coordinates.
struct PathPiece {
  Cubic<Vec3d> curve;
  double begin;
  double length;    ///< in time
  double earliest;  ///< a path that starts on a surface has not crossed it
  std::uint32_t id;
  std::int32_t direction;  ///< of time
};

struct Surfaces {
  BvhView tree;
  const PlaneFacet* facets;  ///< null if there are none
  Vec3d origin;              ///< of the tree's boxes
  Crossing* found;
  std::uint32_t* count;  ///< goes on past the capacity, so that the sweep can be made again with room for all
  std::uint32_t capacity;

  /// Returns the time of the latest crossing, or that of the piece's beginning. `velocityAt` takes a share of
  /// the piece.
  template <class VelocityAt>
  KINEMA_HOST_DEVICE double findCrossings(const PathPiece& piece, const VelocityAt& velocityAt) const {
    BoundingBox box{};
    for (int n = 0; n < 4; ++n) {
      const Vec3<float> point = (piece.curve.points[n] - origin).as<float>();
      box = n == 0 ? BoundingBox{point, point} : unite(box, {point, point});
    }
    double latest = piece.begin;
    walkBvh(tree, [&](const BvhNode& node, const LeafRange& leaves) {
      if (!overlap(node.box(), box)) return false;
      if (leaves.end - leaves.first == 1)
        latest = larger(latest, test(facets[node.child], piece, velocityAt));
      return true;
    });
    return latest;
  }

private:
  template <class VelocityAt>
  KINEMA_HOST_DEVICE double test(const PlaneFacet& facet, const PathPiece& piece,
                                 const VelocityAt& velocityAt) const {
    constexpr int looks = 8;  // a piece may go through and come back
    constexpr int halvings = 40;
    Cubic<double> height{};
    int below = 0;
    for (int n = 0; n < 4; ++n) {
      height.points[n] = facet.heightOf(piece.curve.points[n]);
      below += int(height.points[n] < 0);
    }
    double latest = piece.begin;
    bool wasBelow = height.points[0] < 0;
    for (int look = 1; look <= looks && below % 4 != 0; ++look) {
      double high = double(look) / looks;
      if ((height.at(high) < 0) == wasBelow) continue;
      double low = high - 1. / looks;
      for (int n = 0; n < halvings; ++n) {
        const double middle = (low + high) / 2;
        ((height.at(middle) < 0) == wasBelow ? low : high) = middle;
      }
      const Vec3d point = piece.curve.at(high);
      const double elapsed = piece.begin + high * piece.length;
      if (facet.holds(point) && elapsed >= piece.earliest) {
        const double distance = lengthOf(piece.curve.points[3] - piece.curve.points[0]);
        const double share = smaller(100 * PlaneFacet::overlap * facet.size / distance, 1.0);
        const std::uint32_t place = countOne(count);
        if (place < capacity) {
          found[place] = {point,
                          velocityAt(high),
                          elapsed,
                          float(share * piece.length),
                          piece.id,
                          facet.surface,
                          wasBelow ? piece.direction : -piece.direction};
        }
        latest = elapsed;
      }
      wasBelow = !wasBelow;
    }
    return latest;
  }
};

}  // namespace kinema
