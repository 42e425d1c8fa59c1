#include "concentration/grid_bins.h"

#include "core/algorithms/for_each.h"
#include "core/error.h"
#include "core/transfers.h"

namespace kinema {

GridBins::GridBins(std::array<BinAxis, 3> axes, std::vector<IndexBox> pieces, int rank, Buffer isClosed)
    : axes_(std::move(axes)),
      pieces_(std::move(pieces)),
      own_(pieces_[rank]),
      isClosed_(std::move(isClosed)) {
  if (constexpr auto most = std::numeric_limits<std::int32_t>::max(); own_.count() > most) {
    throw Error("The grid has ", own_.count(), " cells, and the limit is ", most,
                " on one rank. Run on more ranks, or use Extract Subset.");
  }
}

AxisEdges GridBins::edgesOf(int axis, const double* edges) const {
  return {axes_[axis].toCoordinate, edges, std::int32_t(axes_[axis].factors.size()), axes_[axis].period};
}

void GridBins::findRanksNear(const Vec3d& point, double roundOff, std::vector<int>& ranks) const {
  IndexBox near;
  for (int a = 0; a < 3; ++a) {
    const auto [own, beside] = edgesOf(a, axes_[a].edges.data()).cellsAt(point, roundOff);
    near.begin[a] = beside < 0 ? own : std::min(own, beside);
    near.end[a] = std::max(own, beside) + 1;
  }
  ranks.clear();
  for (std::size_t rank = 0; rank < pieces_.size(); ++rank) {
    if (!pieces_[rank].overlap(near).isEmpty()) ranks.push_back(int(rank));
  }
}

double GridBins::bytesOn(const Device&, double) const {
  std::size_t bytes = isClosed_.bytes();
  for (const BinAxis& axis : axes_) bytes += 2 * sizeof(double) * axis.edges.size();
  return double(bytes);
}

void GridBins::moveTo(Context& context) {
  Device& device = context.device();
  if (device_ == &device) return;
  device_ = nullptr;
  for (int a = 0; a < 3; ++a) {
    edgesOnDevice_[a] = device.upload(axes_[a].edges);
    factorsOnDevice_[a] = device.upload(axes_[a].factors);
  }
  if (isClosed_) isClosedOnDevice_ = readableOnDevice(device, isClosed_);
  device_ = &device;
}

Buffer GridBins::place(Context& context, const Cloud& cloud) const {
  Buffer placements = context.device().allocate<CellPlacement>(cloud.count);
  const auto along = [&](int a) { return edgesOf(a, edgesOnDevice_[a].as<double>()); };
  forEachItem(context, cloud.count,
              PlaceInGrid{{along(0), along(1), along(2)},
                          {own_.begin[0], own_.begin[1], own_.begin[2]},
                          {own_.size(0), own_.size(1), own_.size(2)},
                          isClosedOnDevice_.as<std::uint8_t>(),
                          cloud.points.as<Vec3d>(),
                          cloud.roundOff,
                          placements.as<CellPlacement>()});
  return placements;
}

CellSizes GridBins::sizes() const {
  const auto along = [&](int a) { return factorsOnDevice_[a].as<double>() + own_.begin[a]; };
  return {{along(0), along(1), along(2)}, own_.size(0), own_.size(1)};
}

}  // namespace kinema
