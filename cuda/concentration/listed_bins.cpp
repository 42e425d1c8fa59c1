#include "concentration/listed_bins.h"

#include "core/transfers.h"

namespace kinema {

MeshProjection ListedBins::projection() const {
  const int flatAxis = survey().flatAxis;
  return {survey().chart, flatAxis, flatAxis >= 0 ? survey().bounds.low[flatAxis] : 0, survey().typicalSize};
}

void ListedBins::findRanksNear(const Vec3d& point, double, std::vector<int>& ranks) const {
  double height = 0;
  ranks = cells_.halo->ranksAt(projection().placeOf(point, height));
}

// The halo knows every rank that has a cell within a typical cell's width.
bool ListedBins::isFinal(const CellPlacement& best) const {
  return !takesNearest() || best.score < survey().typicalSize / 2;
}

void ListedBins::moveTo(Context& context) {
  Device& device = context.device();
  if (device_ == &device) return;
  device_ = nullptr;
  const Buffer parts = prepare(context);
  std::vector<double> sizes(cellCount());
  for (std::int32_t cell = 0; cell < ownCells(); ++cell)
    sizes[cells_.sources.as<std::int32_t>()[cell]] += parts.as<double>()[cell];
  sizes_ = device.upload(sizes);
  sources_ = readableOnDevice(device, cells_.sources);
  device_ = &device;
}

}  // namespace kinema
