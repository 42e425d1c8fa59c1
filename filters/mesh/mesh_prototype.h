#pragma once

#include "filters/arrays/array_selection.h"
#include "filters/mesh/mesh_blocks.h"
#include "vtkSmartPointer.h"

namespace kinema {

/// Collective. A dataset of one point and one cell, the same on every rank, with an array like each of those
/// in the domain's blocks. Names are looked up in it as they are in a grid.
vtkSmartPointer<vtkDataSet> prototypeOf(Ranks& ranks, const MeshBlocks& blocks);

/// What finds a prototype's array in the blocks.
ArraySelection selectionOf(const FoundArray& found);

/// Whether an array numbers points, cells or parts, as many that readers add to a mesh do.
bool isNumbering(const vtkDataArray* array);

}  // namespace kinema
