// Turns each of VTK's cells into the few shapes that the engine knows.
#pragma once

#include <vector>

#include "mesh/cell_list.h"
#include "vtkGenericCell.h"
#include "vtkIdList.h"
#include "vtkNew.h"
#include "vtkPoints.h"

class vtkDataSet;

namespace kinema {

/// Part of a CellList. A line is a Polygon of two points.
struct CellRun {
  std::vector<CellShape> shapes;
  std::vector<std::uint32_t> ends;
  std::vector<std::int32_t> entries;
  std::vector<std::int32_t> sources;  ///< for each cell, the dataset's that it is part of
};

/// For one thread and one dataset. A higher-order cell becomes linear ones between its nodes, in a way that
/// its neighbours match.
class LinearCells {
public:
  /// Point n of the dataset gets the index `firstPoint` + n, and likewise its cells.
  LinearCells(vtkDataSet* data, std::int32_t firstPoint, std::int32_t firstCell, CellRun& run);

  /// Returns false, and adds nothing, if the cell names a point that does not exist, or has too few.
  bool add(vtkIdType cell, int type, vtkIdList* points);

  /// A linear cell with these points of the dataset.
  void addShape(CellShape shape, const std::vector<vtkIdType>& points);

private:
  bool exist(const vtkIdType* points, vtkIdType count) const;
  bool addPolyhedron(vtkIdType cell);
  void addCurved(vtkCell* cell);
  bool addLattice(vtkCell* cell);
  void addSimplices(vtkCell* cell);
  void addPolygons(vtkCell* surface);
  void finish(CellShape shape);

  vtkDataSet* data_;
  const vtkIdType pointCount_;
  const std::int32_t firstPoint_;
  const std::int32_t firstCell_;
  CellRun& run_;
  std::int32_t source_ = 0;
  bool isInPolyhedron_ = false;  ///< whether polygons are becoming the faces of one
  vtkNew<vtkGenericCell> generic_;
  vtkNew<vtkIdList> ids_;
  vtkNew<vtkPoints> places_;
};

}  // namespace kinema
