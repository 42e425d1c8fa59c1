// A seed source's points, each once, however they are spread over blocks and ranks.
#pragma once

#include "core/ranks.h"
#include "vtkDataArray.h"
#include "vtkPointData.h"
#include "vtkSmartPointer.h"

class vtkDataObject;

namespace kinema {

struct SeedPoints {
  /// This rank's.
  vtkSmartPointer<vtkDataArray> coordinates;
  /// Those that every piece has.
  vtkSmartPointer<vtkPointData> arrays;

  // These are said of all ranks.
  std::int64_t count = 0;
  bool areDouble = false;
  bool areImplicit = false;  ///< a grid's, which stores none
  std::string warning{};     ///< about the points that were merged, if any were
};

/// Collective. `piece` is this rank's, and may be empty. A source that is whole on every rank is dealt out
/// evenly; otherwise a point stays where findDistinctPoints leaves it.
SeedPoints seedPointsOf(Ranks& ranks, vtkDataObject* piece);

}  // namespace kinema
