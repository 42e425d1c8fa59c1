// The geometry of a vtkPolyData as the engine wants it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/device.h"
#include "culling/polygon_mesh.h"
#include "vtkType.h"

class vtkCellArray;
class vtkPolyData;

namespace kinema {

/// In CellKind's order.
std::array<vtkCellArray*, 4> cellArraysOf(vtkPolyData* data);

/// The id of the first cell of each of the four cell arrays, and then the number of cells.
std::array<std::int64_t, 5> firstCellsOf(vtkPolyData* data);

/// Equal for equal points and cells, whichever arrays hold them. Reads every point and cell.
std::size_t geometryHash(vtkPolyData* data);

/// The bytes that uploadMesh takes on the device.
double meshBytes(vtkPolyData* data);

/// Throws an Error that names the first point or cell that makes no sense.
Mesh uploadMesh(Device& device, vtkPolyData* data);

/// VTK's id for each of the engine's cells, or nothing if they are the same. They differ where
/// InsertNextCell was given the kinds of cell in mixed order.
std::vector<vtkIdType> mixedCellIds(vtkPolyData* data);

}  // namespace kinema
