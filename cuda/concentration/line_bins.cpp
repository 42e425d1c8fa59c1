#include "concentration/line_bins.h"

#include "concentration/line_placement.h"
#include "core/algorithms/for_each.h"
#include "core/transfers.h"
#include "mesh/simplex_mesh.h"

namespace kinema {

double LineBins::bytesOn(const Device&, double) const {
  return listBytes() + double(ownCells()) * (sizeof(Segment) + sizeof(BoundingBox) + Bvh::peakBytes);
}

Buffer LineBins::prepare(Context& context) {
  const auto segmentAt = [&](std::int64_t n) {
    const auto* ends = list_.entries.as<std::int32_t>() + list_.starts.as<std::uint32_t>()[n];
    const auto* points = list_.points.as<Vec3d>();
    return Segment{points[ends[0]], points[ends[1]] - points[ends[0]]};
  };
  segments_ = uploadEach<Segment>(context.device(), ownCells(), segmentAt);
  const Buffer boxes = uploadEach<BoundingBox>(context.device(), ownCells(), [&](std::int64_t n) {
    Bounds box;
    list_.forEachPointOf(n, [&](std::int32_t point) { box.add(list_.points.as<Vec3d>()[point]); });
    return boxAround(box.low, box.high, 0.0);
  });
  tree_ = buildBvh(context, boxes.as<BoundingBox>(), ownCells());
  return uploadEach<double>(cpuDevice(), ownCells(), [&](std::int64_t n) {
    const double chord = lengthOf(segmentAt(n).along) / survey().chart.scale;
    return survey().chart.isSpherical ? 2 * earthRadius * std::asin(std::min(chord / 2, 1.0)) : chord;
  });
}

Buffer LineBins::place(Context& context, const Cloud& cloud) const {
  Buffer placements = context.device().allocate<CellPlacement>(cloud.count);
  forEachItem(context, cloud.count,
              PlaceOnLines{tree_.view(), segments_.as<Segment>(), sources(), projection(),
                           cloud.points.as<Vec3d>(), placements.as<CellPlacement>()},
              {256});
  return placements;
}

}  // namespace kinema
