// The pass that finds the segment of a line that is nearest to a point.
#pragma once

#include "concentration/nearest.h"

namespace kinema {

struct Segment {
  Vec3d from;
  Vec3d along;
};

struct PlaceOnLines {
  BvhView tree;
  const Segment* segments;
  const std::int32_t* sources;
  MeshProjection projection;
  const Vec3d* points;
  CellPlacement* placements;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    const Vec3d place = projection.chart.toMesh(points[item]);
    CellPlacement best;
    searchLeaves(tree, place, infinity<double>, [&](std::int32_t n) {
      const Segment segment = segments[n];
      const double length = lengthOf(segment.along);
      if (!(length > 0)) return best.score;
      const Vec3d offset = place - segment.from;
      const double distance = std::sqrt(squaredDistanceToEdge(segment.along, offset));
      const double score = scoreOf(distance, offset - 0.5 * segment.along);
      if (score < best.score) best = {score, sources[n], projection.gapOf(distance, length)};
      return best.score;
    });
    placements[item] = best;
  }
};

}  // namespace kinema
