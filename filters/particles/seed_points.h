// A seed source's points, each once, however they are distributed over blocks and ranks.
#pragma once

#include "core/ranks.h"
#include "vtkDataArray.h"
#include "vtkPointData.h"
#include "vtkSmartPointer.h"

class vtkDataObject;

namespace kinema {

struct SeedPoints {
  /// This rank's seeds.
  vtkSmartPointer<vtkDataArray> coordinates;
  /// The point arrays that every piece has.
  vtkSmartPointer<vtkPointData> arrays;

  // These describe the seeds of all ranks together.
  std::int64_t count = 0;
  bool areDouble = false;
  bool areImplicit = false;  ///< from a grid, which stores no point coordinates
  std::string warning{};     ///< about the points that were merged, if any were
};

/// Collective. `piece` is this rank's, and may be empty. A source that is whole on every rank is split into
/// even parts; otherwise each rank has the points of its piece that findDistinctPoints keeps.
SeedPoints seedPointsOf(Ranks& ranks, vtkDataObject* piece);

}  // namespace kinema
