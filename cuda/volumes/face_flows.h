// How much fluid passes through each face of a mesh's control volumes.
#pragma once

#include "volumes/control_volumes.h"

namespace kinema {

enum class PatchKind { FromFlow, Wall, Opening };

/// What the user has said of where flow may cross the boundary.
struct OpeningRules {
  /// For XMin to ZMax, and then for a mesh's patches. Those past the end are FromFlow.
  std::vector<PatchKind> kinds = std::vector<PatchKind>(6);
  double wallSpeed = 0;  ///< slower flow through a face does not make it an opening
};

/// Vec3d in host memory, for each cell or each point of the CellList, along the axes of the metric. It is 0
/// in a solid.
struct MeshVectors {
  Buffer values{};
  bool onCells = false;
};

/// Collective. Doubles in host memory: the volume that leaves a sample in a unit of time, over the unit
/// volume, through each of the links, and then through each of the boundary's faces. A link's twin has
/// exactly the opposite, and a wall has 0. Whoever reads them closes the links of solids.
Buffer faceFlowsOf(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                   const OpeningRules& openings = {});

}  // namespace kinema
