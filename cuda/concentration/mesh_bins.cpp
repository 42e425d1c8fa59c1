#include "concentration/mesh_bins.h"

#include "concentration/mesh_placement.h"
#include "concentration/mesh_sizes.h"
#include "concentration/tally.h"
#include "core/algorithms/for_each.h"
#include "core/algorithms/sort.h"
#include "core/transfers.h"

namespace kinema {

MeshProjection MeshBins::projection() const {
  const CellSurvey& survey = given_.survey;
  return {survey.chart, survey.flatAxis, survey.flatAxis >= 0 ? survey.bounds.low[survey.flatAxis] : 0};
}

void MeshBins::findRanksNear(const Vec3d& point, double, std::vector<int>& ranks) const {
  double height = 0;
  ranks = given_.halo->ranksAt(projection().placeOf(point, height));
}

// The halo knows every rank that has a cell within a typical cell's width.
bool MeshBins::isFinal(const Placement& best) const {
  return !given_.takesNearest || best.score < given_.survey.typicalSize / 2;
}

double MeshBins::bytesOn(const Device& device, double points) const {
  const double forCells = double(ownCells()) * (sizeof(std::int32_t) + sizeof(double));
  return given_.bytesOn(device) + forCells + double(cellCount()) * sizeof(double) + points * sortedPairBytes;
}

void MeshBins::moveTo(Context& context) {
  if (device_ == &context.device()) return;
  device_ = nullptr;
  mesh_ = given_.on(context);
  sources_ = readableOnDevice(context.device(), given_.sources);
  sizes_ = measure(context);
  device_ = &context.device();
}

// A cell of a higher order is several of the mesh's.
Buffer MeshBins::measure(Context& context) const {
  Device& device = context.device();
  const Buffer parts = device.allocate<double>(ownCells());
  forEachItem(context, ownCells(), FillItems<double>{parts.as<double>(), 0});
  forEachItem(context, mesh_->view().count,
              MeasureCells{mesh_->view(), given_.survey.chart, ownCells(), parts.as<double>()}, {64});
  const Buffer onHost = readableOnHost(device, parts);
  std::vector<double> sizes(cellCount());
  for (std::int32_t cell = 0; cell < ownCells(); ++cell)
    sizes[given_.sources.as<std::int32_t>()[cell]] += onHost.as<double>()[cell];
  return device.upload(sizes);
}

Buffer MeshBins::mortonOrderOf(Context& context, const Cloud& cloud) const {
  const auto [low, high] = given_.survey.bounds;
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
  Buffer placements = device.allocate<Placement>(cloud.count);
  const MeshSearch search{mesh_->view(),
                          projection(),
                          sources_.as<std::int32_t>(),
                          ownCells(),
                          cloud.points.as<Vec3d>(),
                          order.as<std::int32_t>(),
                          cloud.count,
                          placements.as<Placement>()};
  Buffer isPlaced;
  if (!search.mesh.isCurved()) {
    isPlaced = device.allocate<std::uint8_t>(cloud.count);
    forEachItem(context, divideRoundingUp<std::int64_t>(cloud.count, WalkToPlaces::pointsPerRun),
                WalkToPlaces{search, isPlaced.as<std::uint8_t>()}, {32 * WalkToPlaces::pointsPerRun});
  }
  // After a walk, few points are left to search for.
  forEachItem(context, cloud.count,
              SearchForPlaces{search, isPlaced.as<std::uint8_t>(), given_.takesNearest, cloud.roundOff},
              {given_.takesNearest ? 1024.0 : 16.0});
  return placements;
}

}  // namespace kinema
