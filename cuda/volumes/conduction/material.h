#pragma once

#include "volumes/conduction/conductances.h"

namespace kinema {

/// A material's diffusivity at each sample, and its anisotropy at any place.
class MaterialView {
public:
  /// Collective.
  MaterialView(Context& context, const ControlVolumes& volumes, const MeshMaterial& material)
      : metric_(volumes.cells().metric()),
        material_(material),
        atSamples_(material.diffusivity.values ? volumes.toSamples(context, material.diffusivity) : Buffer()),
        ofCells_(!volumes.onCells() && material.diffusivity.onCells ? material.diffusivity.values.as<double>()
                                                                    : nullptr) {}

  bool isFluid(std::int64_t sample) const {
    return material_.isFluid == nullptr || material_.isFluid[sample] != 0;
  }
  bool isUniform() const { return material_.isFluid == nullptr && !atSamples_; }
  bool isIsotropic() const {
    return !metric_.isProjected() && material_.anisotropy.x == material_.anisotropy.y &&
           material_.anisotropy.x == material_.anisotropy.z;
  }

  /// 0 in a solid.
  double at(std::int64_t sample) const {
    return !isFluid(sample) ? 0 : atSamples_ ? usable(atSamples_.as<double>()[sample]) : 1;
  }

  /// For samples on points, the diffusivity at a cell's corner is the product of these two.
  double ofCell(std::int64_t cell) const { return ofCells_ != nullptr ? usable(ofCells_[cell]) : 1; }
  double ofCorner(std::int64_t sample) const {
    return ofCells_ != nullptr ? double(isFluid(sample)) : at(sample);
  }

  /// The anisotropy times a gradient.
  Vec3d stretched(const Vec3d& place, const Vec3d& vector) const {
    const Vec3d& factors = material_.anisotropy;
    if (isIsotropic()) return factors.x * vector;
    const Vec3d parts = metric_.gradientToInput(place, vector);
    return metric_.vectorToMesh(place, {factors.x * parts.x, factors.y * parts.y, factors.z * parts.z});
  }

private:
  static double usable(double value) { return value > 0 && std::isfinite(value) ? value : 0; }

  const Metric& metric_;
  const MeshMaterial& material_;
  const Buffer atSamples_;
  const double* ofCells_;
};

/// The two halves of conductancesOf.
Conductances conductancesOfPoints(Context& context, const ControlVolumes& volumes,
                                  const MaterialView& material);
Conductances conductancesOfCells(Context& context, const ControlVolumes& volumes,
                                 const MaterialView& material, bool keepsFacesApart);

}  // namespace kinema
