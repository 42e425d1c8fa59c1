#pragma once

#include "balance/geometry.h"
#include "balance/mesh/mesh_operator.h"

namespace kinema {

/// The conductances are found on the host, whenever the solids or the diffusivity change.
class MeshGeometry final : public Geometry {
public:
  /// `grid` must outlive this. For the last, see MeshMaterial.
  MeshGeometry(Context& context, const Grid& grid, double capacity, bool keepsFacesApart);

  void setMedium(MediumView medium) override;
  OuterFaces faces(unsigned patches) const override;
  int patchCount() const override;
  std::optional<std::vector<PointShare>> sharesOf(const Vec3d& point) const override;
  Extent extent() const override;
  double samplesAcross() const override;

  // The rest need a medium.

  /// Whether the matrix is not symmetric on some rank, even without a flow.
  bool hasCorrections() const { return hasCorrections_; }
  const MeshMaterial& material() const { return material_; }
  const Conductances& conductances() const { return conductances_; }
  /// A field at the vertices that corrections read; empty if there are none.
  template <class Real>
  Buffer atVertices(const Real* values) const {
    const std::int64_t count = conductances_.vertices.count();
    Buffer z = count > 0 ? context_.device().allocate<Real>(count) : Buffer();
    forEachItem(context_, count, FindVertexValues<Real>{volumes_.mesh, values, z.as<Real>()}, {32});
    return z;
  }
  /// Made at the first call, and again once the conductances have changed.
  template <class Real>
  const MeshOperator<Real>& diffusionOperator() const;

private:
  bool takeMaterial(const MediumView& medium);
  void conduct();
  void listFaces();
  template <class Entry>
  const Entry* keep(const Buffer& onHost);

  const ControlVolumes& mesh_;
  std::vector<Buffer> fixed_;  ///< on the device

  /// What the material was taken from, and whether its diffusivity is the same at both ends.
  Buffer links_;
  std::vector<MeshValues> given_;
  double weight_ = 0;
  bool diffusivityChanges_ = false;
  Buffer isFluid_;
  MeshMaterial material_;
  bool isReady_ = false;

  Conductances conductances_;
  bool hasCorrections_ = false;
  std::vector<Buffer> uploaded_;
  Buffer faces_;
  mutable std::tuple<std::unique_ptr<MeshOperator<float>>, std::unique_ptr<MeshOperator<double>>> operators_;
};

/// For the geometry of a grid that `gridOf` made.
inline const MeshGeometry& asMesh(const Geometry& geometry) {
  return dynamic_cast<const MeshGeometry&>(geometry);
}

/// About the most that a mesh's geometry, flows and operator hold on the device.
double meshGeometryBytes(const Grid& grid, std::size_t valueBytes);

}  // namespace kinema
