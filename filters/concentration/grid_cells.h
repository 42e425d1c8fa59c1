// An image or a rectilinear grid as bins.
#pragma once

#include "filters/concentration/input_cells.h"

namespace kinema {

/// Collective. `plain` is this rank's piece as plainGridOf gives it, and the pieces must make one grid.
InputCells cellsOfGrid(Ranks& ranks, vtkDataObject* piece, vtkDataObject* plain, bool isLongitudeLatitude);

}  // namespace kinema
