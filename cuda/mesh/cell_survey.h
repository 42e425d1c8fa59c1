// What must be known of a mesh before a device and a precision are chosen for it.
#pragma once

#include <vector>

#include "core/ranks.h"
#include "mesh/cell_list.h"
#include "mesh/chart.h"

namespace kinema {

/// Describes the cells of all ranks. Lengths are the mesh's, unless named otherwise.
struct CellSurvey {
  int dimension = 3;
  MeshChart chart;
  Bounds inputBounds;
  Bounds bounds;
  int flatAxis = -1;       ///< the axis that a surface is normal to, if there is one
  double typicalSize = 1;  ///< the geometric mean of the cells' widths
  double shortestEdge = 0;
  bool hasFloatPoints = false;

  /// Whether rounding the points to floats would move one by over a thousandth of the shortest edge.
  bool isTooFineForSingle() const;
};

/// Collective. Also moves the points of `cells` and `patches` into the mesh's coordinates. Throws Error if a
/// cell has a point that is not finite, or that is no longitude and latitude though it should be.
CellSurvey surveyCells(Ranks& ranks, CellList& cells, std::vector<PatchFacet>& patches, bool isSpherical,
                       bool hasFloatPoints);

/// Upper bounds on what a list of cells is split into.
struct MeshSize {
  double points = 0;
  double cells = 0;
  double entries = 0;
  double simplices = 0;
  double centres = 0;
  double outerFaces = 0;  ///< of simplices, on the faces of their cells

  void merge(const MeshSize& other);

  /// Bytes on the device once the mesh is prepared, and at the peak of preparing it.
  double keptBytes(bool usesDouble) const;
  double peakBytes(bool usesDouble) const;
};

/// Throws Error if the mesh would have more simplices than their indices can count.
MeshSize sizeOf(const CellList& cells);

}  // namespace kinema
