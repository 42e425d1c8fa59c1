// Reads any dataset as a set of points, and builds vtkPolyData that can be rendered from points.
#pragma once

#include <array>
#include <cstdint>

#include "vtkCellArray.h"
#include "vtkIdTypeArray.h"
#include "vtkSmartPointer.h"

class vtkDataArray;
class vtkDataObject;
class vtkDataSet;
class vtkPolyData;

namespace kinema {

/// The dataset that `input` is or wraps. Otherwise throws an Error that says how to make one.
vtkDataSet* onlyDataSet(vtkDataObject* input);

bool hasDoublePoints(vtkDataSet* data);

/// Throws Error unless a rectilinear grid's axis has a coordinate for each point. `coordinates` may be null.
void requireCoordinates(vtkDataArray* coordinates, int points, int axis);

/// The points' coordinates: the dataset's own array if it has one. Throws if a grid lacks some.
vtkSmartPointer<vtkDataArray> coordinatesOf(vtkDataSet* data);

/// Uninitialised, and from the host's pool, so that it counts toward MemoryLimit on the CPU.
vtkSmartPointer<vtkIdTypeArray> newIdArray(std::int64_t count, const char* name = nullptr);

/// Cells of `length` points each, in which point j of cell i is j × `count` + i. Length 1 gives vertices.
vtkSmartPointer<vtkCellArray> makeStridedCells(std::int64_t count, std::int64_t length);

/// Gives `output` these points, without a copy.
void setCoordinates(vtkPolyData* output, vtkDataArray* coordinates);

/// The same for an input's array. setCoordinates would mark it as modified, which restarts the run.
void borrowCoordinates(vtkPolyData* output, vtkDataArray* coordinates);

}  // namespace kinema
