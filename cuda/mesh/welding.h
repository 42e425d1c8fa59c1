// The passes that make one vertex of the points that lie at one place, which joins blocks and closes seams.
#pragma once

#include "core/atomics.h"
#include "core/vec4.h"
#include "spatial/bvh_nodes.h"

namespace kinema {

template <class Real>
struct MarkUsedPoints {
  const std::int32_t* entries;
  Vec4<Real>* points;

  KINEMA_HOST_DEVICE void operator()(std::int64_t entry) const {
    if (entries[entry] >= 0) storeRelaxed(&points[entries[entry]].w, Real(1));
  }
};

/// A point that no cell uses may be anywhere and have any values, so it is moved to where it joins no other.
template <class Real>
struct BoxPoints {
  Vec4<Real>* points;
  Vec4<Real> aside;
  BoundingBox* boxes;

  KINEMA_HOST_DEVICE void operator()(std::int64_t point) const {
    if (points[point].w == 0) points[point] = aside;
    const Vec3<float> place = points[point].xyz().template as<float>();
    boxes[point] = {place, place};
  }
};

/// In Morton order, equal points are next to each other. The rare pair that is not makes a seam.
template <class Real>
struct MarkVertices {
  const Vec4<Real>* points;
  const std::int32_t* order;
  std::uint32_t* isFirst;

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    const bool repeats = position > 0 && largestMagnitude(points[order[position]].xyz() -
                                                          points[order[position - 1]].xyz()) == 0;
    isFirst[position] = repeats ? 0 : 1;
  }
};

struct NumberVertices {
  const std::int32_t* order;
  const std::uint32_t* verticesBefore;
  std::int32_t* vertexOfPoint;
  std::int32_t* pointOfVertex;

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    const auto vertex = std::int32_t(verticesBefore[position + 1] - 1);
    vertexOfPoint[order[position]] = vertex;
    if (verticesBefore[position] == std::uint32_t(vertex)) pointOfVertex[vertex] = order[position];
  }
};

}  // namespace kinema
