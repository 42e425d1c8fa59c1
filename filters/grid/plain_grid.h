// Converts grids as readers deliver them to the forms that the rest of the code expects.
#pragma once

#include <array>

#include "vtkSmartPointer.h"

class vtkDataObject;

namespace kinema {

/// An axis with one sample has no use for a spacing, and readers give it 0 or NaN, which spoils VTK's own
/// arithmetic. This gives such an axis a spacing of 1, and a coordinate of 0 if it has none. `data` is
/// changed in place, so it must be a copy.
void mendFlatAxes(vtkDataObject* data);

/// If `data` is or wraps one structured grid whose points lie on lines along the world's axes, a rectilinear
/// grid that shares its arrays. Otherwise `data` itself.
vtkSmartPointer<vtkDataObject> plainGridOf(vtkDataObject* data);

/// The field data that tells which world axis each index axis of such a grid runs along, as in "YXZ".
inline constexpr const char* worldAxesName = "KinemaWorldAxes";

/// That field data as axis numbers; {0, 1, 2} for a rectilinear grid that lacks it.
std::array<int, 3> worldAxesOf(vtkDataObject* grid);

}  // namespace kinema
