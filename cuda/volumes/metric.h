#pragma once

#include "mesh/cell_survey.h"

namespace kinema {

/// Maps the input's coordinates to those that control volumes are measured in, where volumes are true.
/// Lengths are true as well, but for a volume in longitude and latitude. Its layers may be far thinner than
/// the globe bulges over a cell, so it is laid flat by Lambert's equal-area projection, which stretches and
/// shears it.
class Metric {
public:
  Metric() = default;
  explicit Metric(const CellSurvey& survey);

  bool isInDegrees() const { return chart_.isSpherical; }
  bool isProjected() const { return isProjected_; }
  /// About how long one of the survey's units is.
  double unit() const { return unit_; }

  Vec3d toMesh(const Vec3d& point) const;
  Vec3d toInput(const Vec3d& place) const;
  /// In degrees, the input's vectors point east, north and up, in metres.
  Vec3d vectorToMesh(const Vec3d& place, const Vec3d& vector) const;
  Vec3d vectorToInput(const Vec3d& place, const Vec3d& vector) const;
  /// For a gradient, or the normal of a face times its area.
  Vec3d gradientToInput(const Vec3d& place, const Vec3d& gradient) const;

private:
  /// What a metre to the east, and one to the north, are on the map.
  std::array<Vec3d, 2> compassAt(const Vec3d& place) const;

  MeshChart chart_;
  double unit_ = 1;
  bool isProjected_ = false;
  /// East, north and up at the map's centre.
  std::array<Vec3d, 3> axes_{};
};

}  // namespace kinema
