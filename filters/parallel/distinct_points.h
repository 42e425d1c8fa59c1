// Finds duplicate points, so that each counts once however a source is distributed over blocks and ranks.
#pragma once

#include <string>
#include <vector>

#include "core/ranks.h"

class vtkDataArray;
class vtkDataSet;

namespace kinema {

struct PointBlock {
  vtkDataSet* data;
  /// Components of the arrays that the filter reads. They tell apart coincident points of a cloud.
  std::vector<std::pair<vtkDataArray*, int>> traits{};
};

struct DistinctPoints {
  /// For each block, a flag for each point; empty if all of its points are kept.
  std::vector<std::vector<bool>> isDropped;
  /// If true, every rank has the same points and flags, and must take only its part of the kept points.
  bool isWholeOnEveryRank = false;
  /// How many points of all ranks were merged into others.
  std::int64_t mergedCount = 0;

  bool keeps(std::size_t block, std::int64_t point) const {
    return isDropped[block].empty() || !isDropped[block][point];
  }

  /// Empty if no point was merged. `owner` names the source in the message, such as "SeedSource".
  std::string warning(const char* owner) const;
};

/// Collective. Drops ghost points. In a mesh (a dataset with cells other than vertices), drops a point that
/// coincides with an earlier one. In a cloud, drops a point only if an earlier rank has it too, with the same
/// traits and global id, and no rank has it twice.
DistinctPoints findDistinctPoints(Ranks& ranks, const std::vector<PointBlock>& blocks);

}  // namespace kinema
