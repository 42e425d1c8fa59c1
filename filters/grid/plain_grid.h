// Grids as readers deliver them, in the forms that the rest of the code expects.
#pragma once

#include <array>

#include "vtkSmartPointer.h"

class vtkDataObject;

namespace kinema {

/// An axis with one sample has no use for a spacing, and readers give it 0 or NaN, which spoils VTK's own
/// arithmetic. This gives such an axis a spacing of 1, and a place of 0 if it has none. `data` must be a
/// copy.
void mendFlatAxes(vtkDataObject* data);

/// If `data` is or wraps one structured grid whose points lie on lines along the world's axes, a rectilinear
/// grid that shares its arrays. Otherwise `data` itself.
vtkSmartPointer<vtkDataObject> plainGridOf(vtkDataObject* data);

/// The field data that tells which world axis each index axis of such a grid runs along, as in "YXZ".
inline constexpr const char* worldAxesName = "KinemaWorldAxes";

/// The same as numbers, for any rectilinear grid.
std::array<int, 3> worldAxesOf(vtkDataObject* grid);

}  // namespace kinema
