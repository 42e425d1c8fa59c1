// For a velocity whose components run along a structured grid's own axes, as ocean and weather models write
// it.
#pragma once

#include "filters/mesh/mesh_blocks.h"

namespace kinema {

/// Throws Error unless the block has axes of its own.
void requireGridAxes(const MeshBlock& block);

/// The vector at a point or a cell, along the world's axes: in degrees, east, north and up. Safe on several
/// threads.
Vec3d fromGridAxes(vtkDataSet* grid, bool onCells, std::int64_t sample, bool isInDegrees,
                   const Vec3d& components);

}  // namespace kinema
