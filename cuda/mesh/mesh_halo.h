// Copies of the other ranks' cells near this rank's, so that a step may end beyond its own.
#pragma once

#include <optional>
#include <vector>

#include "core/context.h"
#include "core/rank_lists.h"
#include "mesh/cell_survey.h"
#include "spatial/bvh.h"

namespace kinema {

/// Where a simplex is on the rank that owns it.
struct SimplexHome {
  /// The rank of a simplex at the halo's rim, whose neighbours may be missing. Nothing may enter it.
  static constexpr std::int32_t rim = -1;

  std::int32_t rank;
  std::int32_t simplex;
};

/// Boxes that each stand for a rank.
class RankBoxes {
public:
  /// Collective. Each rank gives many boxes, which are merged into fewer.
  RankBoxes(Ranks& ranks, const std::vector<BoundingBox>& own);

  /// Adds each rank that has a box which overlaps this one, unless `ranks` has it already.
  void addRanksAt(const BoundingBox& box, std::vector<int>& ranks) const;

private:
  std::vector<int> rankOfBox_;
  Bvh tree_;
};

/// The halo is chosen by place, so it needs no ids and spans seams that do not match. Everything is
/// collective.
class MeshHalo {
public:
  /// The width that gives every rank the whole mesh.
  static constexpr int whole = 1 << 30;

  /// Appends the halo to `cells`. It reaches `width` typical cells beyond this rank's own, and further beside
  /// large ones. `periods` is 0 along an axis that is not periodic.
  MeshHalo(Ranks& ranks, const CellSurvey& survey, const Vec3d& periods, int width, CellList& cells);

  int width() const { return width_; }

  /// The ranks whose own cells may hold a place.
  std::vector<int> ranksAt(const Vec3d& place) const;

  /// Takes host values for this rank's own points or cells, and returns them with the halo's after them.
  Buffer extended(const Buffer& own, std::size_t itemBytes, bool onCells) const;

  /// `cellOf` is a host copy of the prepared mesh's.
  std::vector<SimplexHome> homesOf(const std::int32_t* cellOf, std::int64_t simplexCount) const;

private:
  /// Which of this rank's points or cells go to whom.
  struct Shipment {
    AllToAll delivery;
    std::vector<std::int32_t> items;
    std::int64_t ownCount;
  };

  void ship(const std::vector<std::vector<std::int32_t>>& cellsFor, CellList& cells);

  Ranks& ranks_;
  int width_;
  std::optional<RankBoxes> reaches_;
  std::optional<Shipment> points_;
  std::optional<Shipment> cells_;
  std::vector<std::uint8_t> isRim_;  ///< for each of the halo's cells
};

}  // namespace kinema
