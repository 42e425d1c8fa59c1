#pragma once

#include <memory>

#include "concentration/nearest.h"
#include "mesh/mesh_halo.h"

namespace kinema {

/// Describes a surveyed CellList.
struct ListedCells {
  CellSurvey survey;
  /// On the host, as std::int32_t: for each of this rank's own cells, the bin that it is part of.
  Buffer sources;
  std::int32_t binCount = 0;
  bool takesNearest = false;
  std::shared_ptr<const MeshHalo> halo{};  ///< null on one rank; at least one cell wide
};

/// What the bins of a mesh and of lines share. A bin is one or more cells of a CellList, as a polyline or a
/// cell of a higher order is.
class ListedBins : public CellBins {
public:
  std::int32_t cellCount() const final { return cells_.binCount; }
  bool takesNearest() const final { return cells_.takesNearest; }
  void findRanksNear(const Vec3d& point, double roundOff, std::vector<int>& ranks) const final;
  bool isFinal(const CellPlacement& best) const final;
  void moveTo(Context& context) final;
  CellSizes sizes() const final { return {{sizes_.as<double>(), nullptr, nullptr}, 0, 0}; }

protected:
  explicit ListedBins(ListedCells cells) : cells_(std::move(cells)) {}

  /// Puts on the device what `place` needs. Returns the size of each own cell, as doubles on the host.
  virtual Buffer prepare(Context& context) = 0;

  const CellSurvey& survey() const { return cells_.survey; }
  MeshProjection projection() const;
  std::int32_t ownCells() const { return std::int32_t(cells_.sources.bytes() / sizeof(std::int32_t)); }
  /// On the device.
  const std::int32_t* sources() const { return sources_.as<std::int32_t>(); }
  /// What this class holds on the device.
  double listBytes() const { return double(cells_.sources.bytes()) + double(cellCount()) * sizeof(double); }

private:
  ListedCells cells_;
  const Device* device_ = nullptr;
  Buffer sources_;
  Buffer sizes_;
};

}  // namespace kinema
