#pragma once

#include <optional>
#include <vector>

#include "mesh/cell_survey.h"
#include "mesh/cell_values.h"
#include "spatial/bvh.h"

namespace kinema {

/// Cells that are joined, put in Morton order, split into simplices and linked, on one device.
template <class Real>
class Mesh {
public:
  /// `cells` and `patches` are in the survey's coordinates. Cells from `ownCells` on belong to other ranks.
  Mesh(Context& context, const CellSurvey& survey, const CellList& cells,
       const std::vector<PatchFacet>& patches, std::int64_t ownCells);

  const CellSurvey& survey() const { return survey_; }
  const SimplexMesh<Real>& view() const { return view_; }
  std::int64_t vertexCount() const { return view_.vertexCount; }
  std::int64_t nodeCount() const { return nodeCount_; }
  std::int64_t faceCount() const { return faceCount_; }
  /// How many of this rank's own cells have no volume.
  std::int64_t flatCells() const { return flatCells_; }
  std::vector<BoundaryFace> facesOnHost(Device& device) const;
  ///@{
  /// As in SimplexMesh.
  const Buffer& simplices() const { return simplices_; }
  const Buffer& cellOf() const { return cellOf_; }
  ///@}
  /// std::int32_t: for each vertex, one of the CellList's points that lie there.
  const Buffer& pointOfVertex() const { return pointOfVertex_; }

  /// From a value for each of the CellList's points, one for each node. Value is Real or Vec4<Real>.
  template <class Value>
  Buffer nodesFromPoints(Context& context, const Buffer& atPoints) const;

  /// Fills in the values of the nodes that are not vertices.
  template <class Value>
  void fillCentres(Context& context, Value* values) const;

  /// Made at the first call.
  CellWeights<Real> cellWeights(Context& context);

private:
  struct Split;

  Buffer uploadPoints(Context& context, const CellList& cells) const;
  Buffer weld(Context& context, const Buffer& points, std::int64_t count);
  Split split(Context& context, const CellList& cells);
  void link(Context& context, const Split& split, std::int64_t ownCells);
  void describeBoundary(Context& context, const std::vector<PatchFacet>& patches);

  CellSurvey survey_;
  SimplexMesh<Real> view_{};
  std::int64_t cellCount_;
  std::int64_t nodeCount_ = 0;
  std::int64_t faceCount_ = 0;
  std::int64_t flatCells_ = 0;
  Buffer nodes_;
  Buffer simplices_;
  Buffer cellOf_;
  Buffer faces_;
  Buffer pointOfVertex_;
  Buffer firstSimplex_;  ///< of each cell, in Morton order
  Bvh tree_;
  Incidence cellsAtVertices_;
  Buffer cellWeights_;
};

}  // namespace kinema
