// Finds where bodies would touch along the step that they are about to take.
#pragma once

#include "gravity/body_steps.h"
#include "spatial/bvh_nodes.h"

namespace kinema {

struct Contact {
  double beforeEnd;  ///< how long before the step's end, in the solver's units; never negative
  std::int32_t body;
  std::int32_t partner;  ///< -1 if there is no contact
};

/// A box round each body over its own step, relative to `centre`.
template <class Field>
struct BoundPaths {
  BodyStep<Field> step;
  const double* radii;
  Vec3d centre;
  BoundingBox* boxes;

  KINEMA_HOST_DEVICE void operator()(std::int64_t body) const {
    const double length = step.lengthOf(body);
    const Vec3d start = step.motions[body].position - centre;
    const Motion end = step.predict(body, length);
    // The path bends by an eighth of this, if the acceleration is steady.
    const double bend = std::fabs(length) * largestMagnitude(end.velocity - step.motions[body].velocity);
    for (int axis = 0; axis < 3; ++axis) {
      const double last = end.position[axis] - centre[axis];
      const double margin =
          (radii[body] + bend / 4) * (1 + 1e-6) + 2e-7 * larger(std::fabs(start[axis]), std::fabs(last));
      const bool isKnown = isFinite(last + margin);
      boxes[body].low[axis] = isKnown ? float(smaller(start[axis], last) - margin) : 0;
      boxes[body].high[axis] = isKnown ? float(larger(start[axis], last) + margin) : 0;
    }
  }
};

/// Each active body's first contact. It tries the bodies whose steps began no later than its own; the others
/// have tried it.
template <class Field>
struct FindContacts {
  struct Result {
    std::int64_t count;
    KINEMA_HOST_DEVICE void merge(const Result& other) { count += other.count; }
  };

  BodyStep<Field> step;
  ActiveBodies active;
  const double* masses;
  const double* radii;
  const BoundingBox* boxes;
  std::int32_t boxCount;
  BvhView tree;  ///< of those boxes; if it is empty, all are tried
  Contact* contacts;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t n) const {
    const auto body = std::int32_t(active.bodyAt(n));
    const BoundingBox own = boxes[body];
    Contact first{-1, body, -1};
    const auto consider = [&](std::int32_t other) {
      const double beforeEnd = other != body ? timeOfContact(body, other) : -1;
      if (beforeEnd > first.beforeEnd || (beforeEnd == first.beforeEnd && other < first.partner))
        first = {beforeEnd, body, other};
    };
    for (std::int32_t other = 0; other < boxCount && tree.count == 0; ++other) {
      if (overlap(own, boxes[other])) consider(other);
    }
    walkBvh(tree, [&](const BvhNode& node, LeafRange leaves) {
      if (!overlap(own, node.box())) return false;
      if (leaves.end - leaves.first == 1) consider(node.child);
      return true;
    });
    contacts[n] = first;
    return {first.partner >= 0 ? 1 : 0};
  }

private:
  /// As Contact::beforeEnd, or -1. The path is taken as a few straight pieces.
  KINEMA_HOST_DEVICE double timeOfContact(std::int32_t body, std::int32_t other) const {
    constexpr int pieces = 8;
    const double reach = radii[body] + radii[other];
    const double length = step.lengthOf(body);
    const double lead = step.lengthOf(other) - length;
    if (!(reach > 0) || masses[body] + masses[other] == 0 || std::fabs(length + lead) < std::fabs(length))
      return -1;
    const auto offsetAt = [&](int piece) {
      const double time = length * piece / pieces;
      return step.predict(other, lead + time).position - step.predict(body, time).position;
    };
    Vec3d from = offsetAt(0);
    for (int piece = 0; piece < pieces; ++piece) {
      const Vec3d to = offsetAt(piece + 1);
      const Vec3d way = to - from;
      const double gap = dot(from, from) - reach * reach;
      const double closing = -dot(from, way);
      const Vec3d across = cross(from, way);
      const double inside = reach * reach * dot(way, way) - dot(across, across);
      const double share = gap <= 0                     ? 0
                           : closing > 0 && inside >= 0 ? gap / (closing + std::sqrt(inside))
                                                        : 2;
      if (share <= 1) return std::fabs(length) * (1 - (piece + share) / pieces);
      from = to;
    }
    return -1;
  }
};

}  // namespace kinema
