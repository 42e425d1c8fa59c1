#pragma once

#include "filters/particles/flow_input.h"
#include "filters/pipeline/mesh_series.h"

namespace kinema {

class MeshInput final : public FlowInput {
public:
  MeshInput(std::unique_ptr<MeshSeries> series, const MeshBlocks& blocks, const BoundaryNames& names);

  MeshSeries& series() const override { return *series_; }

  /// Collective. The world axis along which, and along no other, the mesh is one cell thick; else -1.
  int axisOfOneLayer() const;

  bool mayLeak(int patch) const override;
  bool needsDouble(bool seedsAreImplicit) const override;
  SeedStar star() const override;

  int parts() const override { return series_->ranks().size(); }
  double bytesOn(const Device& device, bool usesDouble, const ParticleMethod& method) const override;
  std::unique_ptr<ParticleDomain> open(Context& context, bool usesDouble,
                                       const ParticleMethod& method) override;

  int componentsOf(const NamedArray& array) override;
  vtkSmartPointer<vtkDataSet> arrays() override;
  double samples() const override;
  double layers() const override { return series_->mesh()->size().simplices; }
  SampledArray upload(Context& context, bool usesDouble, const NamedArray& array, InputSeries& origin,
                      int step) override;

private:
  MeshBlocks blocksAtStart() const;
  template <class Real>
  std::unique_ptr<ParticleDomain> openIn(Context& context, const ParticleMethod& method);
  void reviewBoundary(const std::vector<BoundaryFace>& faces);

  const std::unique_ptr<MeshSeries> series_;
  std::vector<FaceChoice> choices_;
};

}  // namespace kinema
