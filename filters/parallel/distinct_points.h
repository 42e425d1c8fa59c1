// Each point once, however a source is spread over blocks and ranks.
#pragma once

#include <string>
#include <vector>

#include "core/ranks.h"

class vtkDataArray;
class vtkDataSet;

namespace kinema {

struct PointBlock {
  vtkDataSet* data;
  /// Components of the arrays that the filter reads, which tell a cloud's points at one place apart.
  std::vector<std::pair<vtkDataArray*, int>> traits{};
};

struct DistinctPoints {
  /// For each block, a flag for each point; none if all of its points stay.
  std::vector<std::vector<bool>> isDropped;
  /// Every rank has the same points and the same flags, and must take only a part of what stays.
  bool isWholeOnEveryRank = false;
  /// How many points of all ranks were merged into others.
  std::int64_t mergedCount = 0;

  bool keeps(std::size_t block, std::int64_t point) const {
    return isDropped[block].empty() || !isDropped[block][point];
  }

  /// Empty if no point was merged. `owner` is what had the points.
  std::string warning(const char* owner) const;
};

/// Collective. Ghost points go. So does a point of a mesh, which has cells other than vertices, if an earlier
/// one is at its place. A point of a cloud goes only if an earlier rank has it too, with the same traits and
/// global id, and no rank has it twice.
DistinctPoints findDistinctPoints(Ranks& ranks, const std::vector<PointBlock>& blocks);

}  // namespace kinema
