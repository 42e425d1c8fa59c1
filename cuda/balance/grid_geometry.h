#pragma once

#include "balance/geometry.h"
#include "volumes/face_flows.h"

namespace kinema {

class GridGeometry final : public Geometry {
public:
  /// `grid` must outlive this.
  GridGeometry(Context& context, const Grid& grid, const GridPlacement& placement, double capacity = 1,
               const OpeningRules& openings = {});

  void setMedium(MediumView medium) override;
  OuterFaces faces(unsigned patches) const override;
  int patchCount() const override { return gridPatchCount; }
  std::optional<std::vector<PointShare>> sharesOf(const Vec3d& point) const override;
  Extent extent() const override;
  double samplesAcross() const override;

  /// Between two samples a mean spacing apart, whose other widths are the mean too, for a diffusivity of 1.
  double evenConductance(int axis) const;

  /// For vectors over the window, of which `width` layers of halo are kept up to date.
  GhostExchange ghostExchange(int width) const;

private:
  const double wallSpeed_;
};

/// How many of a window's faces are on the grid's six, or how many a mesh's boundary has.
double outerFaceCount(const Grid& grid);

}  // namespace kinema
