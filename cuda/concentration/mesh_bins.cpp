#include "concentration/mesh_bins.h"

#include "concentration/mesh_placement.h"
#include "concentration/mesh_sizes.h"
#include "core/algorithms/for_each.h"
#include "core/algorithms/sort.h"
#include "core/transfers.h"

namespace kinema {

double MeshBins::bytesOn(const Device& device, double points) const {
  return meshBytesOn_(device) + listBytes() + double(ownCells()) * sizeof(double) + points * sortedPairBytes;
}

Buffer MeshBins::prepare(Context& context) {
  mesh_ = meshOn_(context);
  const Buffer sizes = context.device().allocate<double>(ownCells());
  forEachItem(context, ownCells(), FillItems<double>{sizes.as<double>(), 0});
  forEachItem(context, mesh_->view().count,
              MeasureCells{mesh_->view(), survey().chart, ownCells(), sizes.as<double>()}, {64});
  return readableOnHost(context.device(), sizes);
}

Buffer MeshBins::mortonOrderOf(Context& context, const Cloud& cloud) const {
  const auto [low, high] = survey().bounds;
  PointBounds bounds = PointBounds::of(low);
  bounds.merge(PointBounds::of(high));
  Buffer keys = context.device().allocate<std::uint64_t>(cloud.count);
  Buffer order = context.device().allocate<std::int32_t>(cloud.count);
  forEachItem(context, cloud.count,
              KeyPlaces{projection(), low, high, bounds, cloud.points.as<Vec3d>(), keys.as<std::uint64_t>(),
                        order.as<std::int32_t>()});
  radixSort(context, keys, order, cloud.count, 3 * KeyPlaces::axisBits);
  return order;
}

Buffer MeshBins::place(Context& context, const Cloud& cloud) const {
  Device& device = context.device();
  const Buffer order = mortonOrderOf(context, cloud);
  Buffer placements = device.allocate<CellPlacement>(cloud.count);
  const MeshSearch search{mesh_->view(),
                          projection(),
                          sources(),
                          ownCells(),
                          takesNearest(),
                          cloud.points.as<Vec3d>(),
                          order.as<std::int32_t>(),
                          cloud.count,
                          placements.as<CellPlacement>()};
  Buffer isPlaced;
  if (!search.mesh.isCurved()) {
    isPlaced = device.allocate<std::uint8_t>(cloud.count);
    forEachItem(context, divideRoundingUp<std::int64_t>(cloud.count, WalkToPlaces::pointsPerRun),
                WalkToPlaces{search, isPlaced.as<std::uint8_t>()}, {32 * WalkToPlaces::pointsPerRun});
  }
  // After a walk, few points are left to search for.
  forEachItem(context, cloud.count, SearchForPlaces{search, isPlaced.as<std::uint8_t>(), cloud.roundOff},
              {takesNearest() ? 1024.0 : 16.0});
  return placements;
}

}  // namespace kinema
