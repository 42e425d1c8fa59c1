#pragma once

#include <array>
#include <string>

#include "core/error.h"
#include "mesh/mesh_halo.h"
#include "volumes/cell_geometry.h"
#include "volumes/metric.h"
#include "volumes/rows.h"
#include "volumes/zeroed_array.h"

namespace kinema {

/// A mesh as it was read. Its cells and patches are in the survey's coordinates.
struct MeshSource {
  CellSurvey survey;
  CellList cells;  ///< this rank's own, and then the halo's
  std::int64_t ownPoints = 0;
  std::int64_t ownCells = 0;
  std::vector<PatchFacet> patches{};
  int patchCount = 0;
  Vec3d periods{};
  std::shared_ptr<const MeshHalo> halo{};
  bool hasBlocks = false;        ///< whether any rank has more than one block
  std::int64_t loosePoints = 0;  ///< over all ranks: those that no cell of any dimension has
};

/// Such as "(1, 2, 0.5)".
inline std::string describePoint(const Vec3d& point) {
  return concat("(", point.x, ", ", point.y, ", ", point.z, ")");
}

/// The halo that fields need, in typical cells.
inline constexpr int fieldHalo = 4;

/// A face of a cell that no other cell shares.
struct OuterSide {
  std::int32_t cell;
  std::int32_t face;   ///< in the cell's CellGeometry
  std::int32_t patch;  ///< -1 if none lies on it
  std::uint8_t sides;  ///< a bit for each plane of the bounds that it lies in, from XMin to ZMax
};

/// A mesh's cells in true lengths, joined where they share points. It is in host memory.
class JoinedCells {
public:
  /// Collective. `context` is on the CPU. Throws Error if cells touch without sharing faces.
  JoinedCells(Context& context, MeshSource source);

  const MeshSource& source() const { return source_; }
  int dimension() const { return source_.cells.dimension; }
  std::int64_t cellCount() const { return source_.cells.cellCount; }
  std::int64_t vertexCount() const { return std::int64_t(pointOfVertex_.size()); }

  /// Every place and vector in this folder is in its coordinates.
  const Metric& metric() const { return metric_; }
  Vec3d fromSurvey(const Vec3d& place) const;
  /// 0 along an axis that is not periodic.
  const Vec3d& periods() const { return periods_; }
  /// The shortest way from one place to another, across any periodic faces.
  Vec3d between(const Vec3d& from, const Vec3d& to) const;
  /// How far the points may have moved in a direction when they were stored.
  double roundingAlong(const Vec3d& direction) const {
    const Vec3d unit = unitVector(direction);
    return lengthOf(Vec3d{unit.x * rounding_.x, unit.y * rounding_.y, unit.z * rounding_.z});
  }

  const Vec3d& placeOfPoint(std::int64_t point) const { return points_.as<Vec3d>()[point]; }
  /// -1 for a point that no cell has.
  std::int32_t vertexOf(std::int64_t point) const { return vertexOfPoint_[point]; }
  /// The first of the points that were joined.
  std::int32_t pointOf(std::int64_t vertex) const { return pointOfVertex_[vertex]; }
  /// In ascending order, and without those that have no faces.
  Rows<std::int32_t>::Row cellsAt(std::int64_t vertex) const { return cellsAt_[vertex]; }

  void list(std::int64_t cell, CellGeometry& geometry) const;
  void measure(std::int64_t cell, CellGeometry& geometry) const;
  const Vec3d& centreOf(std::int64_t cell) const { return centres_[cell]; }
  /// 0 for a cell that is flat, or has collapsed.
  double volumeOf(std::int64_t cell) const { return volumes_[cell]; }

  /// One face of one cell.
  struct Side {
    std::int32_t cell;
    std::int32_t face;
  };
  /// For each face of a cell, the next side that has the same vertices, in a ring. A ring of one is on the
  /// boundary, and one of three or more is a junction. A cell that has collapsed, or is flat and on the
  /// boundary, has no faces.
  Rows<Side>::Row across(std::int64_t cell) const {
    return isPeeled_[cell] != 0 ? Rows<Side>::Row{} : across_[cell];
  }
  template <class Visit>
  void forEachSideAcross(const Side& own, const Visit& visit) const {
    const auto next = [&](const Side& side) { return across_[side.cell].begin()[side.face]; };
    for (Side side = next(own); side.cell != own.cell || side.face != own.face; side = next(side))
      visit(side);
  }
  /// In the order of the cells. The cuts at the halo's edge are left out.
  const std::vector<OuterSide>& boundary() const { return boundary_; }

  /// A bit for each plane of the bounds, if the boundary only grazes it.
  unsigned roughSides() const { return roughSides_; }

  /// The usual width of a cell, weighted by volume, over all ranks.
  double spacing() const { return spacing_; }
  /// Counts the holes, loose points and the like. It is empty if there are none, and the same on all ranks.
  const std::string& warning() const { return warning_; }
  /// Faces that touch others without matching them, though they have the same vertices.
  std::int64_t mismatchedFaces() const { return mismatchedFaces_; }

private:
  CellTable table() const;
  void choosePeriods(Context& context);
  void weld(Context& context);
  void measureCells(Context& context);
  void matchFaces(Context& context);
  void peelFlatCells(Context& context);

  MeshSource source_;
  Metric metric_;
  Vec3d periods_{};
  Vec3d rounding_{};
  Buffer points_;
  std::vector<std::int32_t> vertexOfPoint_;
  std::vector<std::int32_t> pointOfVertex_;
  Rows<std::int32_t> cellsAt_;
  ZeroedArray<Vec3d> centres_;
  ZeroedArray<double> volumes_;
  Rows<Side> across_;
  std::vector<std::uint8_t> isPeeled_;
  std::vector<OuterSide> boundary_;
  unsigned roughSides_ = 0;
  double spacing_ = 1;
  std::string warning_;
  std::int64_t mismatchedFaces_ = 0;
};

}  // namespace kinema
