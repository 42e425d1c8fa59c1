// The image whose points seed FTLE's particles, and which shows their exponents.
#pragma once

#include "filters/grid/grid_shape.h"
#include "particles/grid/grid_problem.h"

class vtkImageData;
class vtkInformation;

namespace kinema {

/// Gives `image` the grid's bounds, with `refinement` times its cells along each axis.
void refineGrid(vtkDataSet* grid, const GridShape& shape, int refinement, vtkImageData* image);

/// Gives `piece` one rank's part of `whole`, which may be empty, with ghost arrays if it has ghost levels.
/// Returns the box of the piece's points.
IndexBox cutPiece(vtkImageData* whole, const Ranks& ranks, int ghostLevels, vtkImageData* piece);

SeedLattice latticeOf(vtkImageData* image, const Grid& grid, const Placement& placement);

/// Announces the image's extent and placement on an output port.
void publishGeometry(vtkInformation* output, vtkImageData* image);

}  // namespace kinema
