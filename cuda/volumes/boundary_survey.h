// Finds a mesh's boundary, and what is wrong with the mesh.
#pragma once

#include "volumes/joined_cells.h"

namespace kinema {

struct BoundarySurvey {
  std::vector<OuterSide> sides;
  /// Over all ranks: see JoinedCells::mismatchedFaces, and the few other faces that touch without matching.
  std::int64_t mismatchedFaces = 0;
  std::int64_t cracks = 0;
  /// Faces that another part of the boundary passes through.
  std::int64_t crossings = 0;
  unsigned roughSides = 0;
};

/// Collective. It needs the faces matched. Throws Error if blocks or periodic faces touch without matching.
BoundarySurvey surveyBoundary(Context& context, const JoinedCells& cells);

/// Collective. It needs the boundary. See JoinedCells::warning.
std::string describeFaults(Context& context, const JoinedCells& cells, const BoundarySurvey& boundary);

}  // namespace kinema
