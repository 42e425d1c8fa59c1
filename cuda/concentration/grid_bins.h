#pragma once

#include <array>

#include "concentration/grid_placement.h"
#include "grid/index_box.h"

namespace kinema {

/// One index axis of the whole grid. The defaults suit an axis along which it has no extent.
struct BinAxis {
  Vec3d toCoordinate{};
  std::vector<double> edges{-1, 1};  ///< ascending
  std::vector<double> factors{1};    ///< of each cell's size
  double period = 0;
};

/// The cells of an image or a rectilinear grid. A point outside them has no cell.
class GridBins final : public CellBins {
public:
  /// `pieces` has each rank's cells. `isClosed`, on the host, is empty or has a byte for each of this rank's.
  GridBins(std::array<BinAxis, 3> axes, std::vector<IndexBox> pieces, int rank, Buffer isClosed = {});

  std::int32_t cellCount() const override { return std::int32_t(own_.count()); }
  bool takesNearest() const override { return false; }
  void findRanksNear(const Vec3d& point, double roundOff, std::vector<int>& ranks) const override;
  bool isFinal(const CellPlacement&) const override { return true; }
  double bytesOn(const Device& device, double points) const override;
  void moveTo(Context& context) override;
  Buffer place(Context& context, const Cloud& cloud) const override;
  CellSizes sizes() const override;

private:
  AxisEdges edgesOf(int axis, const double* edges) const;

  std::array<BinAxis, 3> axes_;
  std::vector<IndexBox> pieces_;
  IndexBox own_;
  Buffer isClosed_;
  const Device* device_ = nullptr;
  std::array<Buffer, 3> edgesOnDevice_;
  std::array<Buffer, 3> factorsOnDevice_;
  Buffer isClosedOnDevice_;
};

}  // namespace kinema
