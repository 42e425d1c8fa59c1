#pragma once

#include <functional>

#include "concentration/listed_bins.h"
#include "mesh/mesh.h"

namespace kinema {

/// The cells of a volume or a surface. They are held in Double, since in Single two cells disagree about
/// where their face is by enough to move particles between them.
class MeshBins final : public ListedBins {
public:
  using MeshOn = std::function<std::shared_ptr<Mesh<double>>(Context&)>;
  using BytesOn = std::function<double(const Device&)>;

  MeshBins(ListedCells cells, MeshOn meshOn, BytesOn meshBytesOn)
      : ListedBins(std::move(cells)), meshOn_(std::move(meshOn)), meshBytesOn_(std::move(meshBytesOn)) {}

  double bytesOn(const Device& device, double points) const override;
  Buffer place(Context& context, const Cloud& cloud) const override;

private:
  Buffer prepare(Context& context) override;
  Buffer mortonOrderOf(Context& context, const Cloud& cloud) const;

  MeshOn meshOn_;
  BytesOn meshBytesOn_;
  std::shared_ptr<Mesh<double>> mesh_;
};

}  // namespace kinema
