#pragma once

#include <functional>
#include <memory>

#include "concentration/bins.h"
#include "mesh/mesh.h"
#include "mesh/mesh_halo.h"

namespace kinema {

struct MeshProjection;

/// A prepared mesh. It is held in Double, since in Single two cells disagree about where their face is by
/// enough to move particles between them.
struct BinnedMesh {
  CellSurvey survey;
  /// On the host, as std::int32_t: for each of this rank's own cells, the number that it counts under.
  Buffer sources;
  std::int32_t sourceCount = 0;
  bool takesNearest = false;
  std::shared_ptr<const MeshHalo> halo{};  ///< null on one rank; at least one cell wide
  std::function<std::shared_ptr<Mesh<double>>(Context&)> on{};
  std::function<double(const Device&)> bytesOn{};
};

class MeshBins final : public Bins {
public:
  explicit MeshBins(BinnedMesh given) : given_(std::move(given)) {}

  std::int32_t cellCount() const override { return given_.sourceCount; }
  bool takesNearest() const override { return given_.takesNearest; }
  void findRanksNear(const Vec3d& point, double roundOff, std::vector<int>& ranks) const override;
  bool isFinal(const Placement& best) const override;
  double bytesOn(const Device& device, double points) const override;
  void moveTo(Context& context) override;
  Buffer place(Context& context, const Cloud& cloud) const override;
  CellSizes sizes() const override { return {{sizes_.as<double>(), nullptr, nullptr}, 0, 0}; }

private:
  std::int32_t ownCells() const { return std::int32_t(given_.sources.bytes() / sizeof(std::int32_t)); }
  MeshProjection projection() const;
  Buffer measure(Context& context) const;
  Buffer mortonOrderOf(Context& context, const Cloud& cloud) const;

  BinnedMesh given_;
  const Device* device_ = nullptr;
  std::shared_ptr<Mesh<double>> mesh_;
  Buffer sources_;
  Buffer sizes_;
};

}  // namespace kinema
