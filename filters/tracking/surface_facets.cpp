#include "filters/tracking/surface_facets.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/rank_lists.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/points.h"
#include "vtkDataArray.h"
#include "vtkDataSet.h"
#include "vtkGenericCell.h"
#include "vtkIdList.h"
#include "vtkMultiBlockDataSet.h"
#include "vtkPartitionedDataSet.h"
#include "vtkPartitionedDataSetCollection.h"
#include "vtkPoints.h"

namespace kinema {
namespace {

using Surface = std::vector<vtkDataSet*>;

/// Empty blocks count, so that every rank has the same numbers. The partitions of a dataset are one surface.
void listSurfaces(vtkDataObject* data, std::vector<Surface>& surfaces) {
  if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(data)) {
    for (unsigned n = 0; n < blocks->GetNumberOfBlocks(); ++n) listSurfaces(blocks->GetBlock(n), surfaces);
  } else if (auto* collection = vtkPartitionedDataSetCollection::SafeDownCast(data)) {
    for (unsigned n = 0; n < collection->GetNumberOfPartitionedDataSets(); ++n)
      listSurfaces(collection->GetPartitionedDataSet(n), surfaces);
  } else {
    surfaces.push_back(data == nullptr || isEmpty(data) ? Surface() : blocksOf(data));
  }
}

/// Lines become strips along `upright`.
void addFacets(vtkDataSet* data, int surface, const Vec3d& upright, std::vector<SurfaceFacet>& facets) {
  const vtkNew<vtkGenericCell> cell;
  const vtkNew<vtkIdList> ids;
  const vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  const vtkIdType pointCount = coordinatesOf(data)->GetNumberOfTuples();
  for (vtkIdType n = 0; n < data->GetNumberOfCells(); ++n) {
    data->GetCellPoints(n, ids);
    if (std::any_of(ids->begin(), ids->end(), [&](vtkIdType id) { return id < 0 || id >= pointCount; }))
      throw Error("Cell ", n, " has a point that does not exist. Check that the file is complete.");
    data->GetCell(n, cell);
    const int dimension = cell->GetCellDimension();
    if (dimension == 3) throw Error("It has cells with volume. Apply Extract Surface or Slice to it first.");
    if (dimension == 0 || cell->GetNumberOfPoints() <= dimension) continue;
    cell->Triangulate(0, ids, points);
    for (vtkIdType first = 0; first + dimension < points->GetNumberOfPoints(); first += dimension + 1) {
      SurfaceFacet facet{{{}, {}, upright}, surface, dimension == 1};
      for (int corner = 0; corner <= dimension; ++corner) {
        const double* point = points->GetPoint(first + corner);
        facet.corners[corner] = {point[0], point[1], point[2]};
        if (!(std::abs(point[0]) + std::abs(point[1]) + std::abs(point[2]) < 1e29))
          throw Error("A point of cell ", n,
                      " is not finite. Correct it, or remove the cell with Threshold.");
      }
      facets.push_back(facet);
    }
  }
}

Bounds boundsOf(const SurfaceFacet& facet) {
  Bounds box;
  for (int n = 0; n < facet.cornerCount(); ++n) box.add(facet.corners[n]);
  return box;
}

/// Where the flow's longitudes are. A facet that lies across their seam is needed on both sides of it.
std::vector<SurfaceFacet> turnedToward(double middle, const std::vector<SurfaceFacet>& facets) {
  std::vector<SurfaceFacet> turned;
  for (const SurfaceFacet& facet : facets) {
    const Bounds box = boundsOf(facet);
    if (box.extent().x > 720)
      throw Error("Its X spans ", box.extent().x, ". Give it in degrees, as the input is.");
    constexpr double reach = 182;  // a grid that goes all the way round may end a little past half a turn
    const double first = std::ceil((middle - reach - box.high.x) / 360);
    for (int turn = 0; turn < 4 && box.low.x + 360 * (first + turn) <= middle + reach; ++turn) {
      turned.push_back(facet);
      for (int n = 0; n < facet.cornerCount(); ++n) turned.back().corners[n].x += 360 * (first + turn);
    }
  }
  return turned;
}

void removeRepeats(std::vector<SurfaceFacet>& facets) {
  const auto keyOf = [](const SurfaceFacet& facet) {
    const auto& [a, b, c] = facet.corners;
    return std::tuple(facet.surface, a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z);
  };
  std::sort(facets.begin(), facets.end(), [&](const auto& a, const auto& b) { return keyOf(a) < keyOf(b); });
  const auto areSame = [&](const auto& a, const auto& b) { return keyOf(a) == keyOf(b); };
  facets.erase(std::unique(facets.begin(), facets.end(), areSame), facets.end());
}

bool liesOutside(const std::vector<SurfaceFacet>& facets, int surface, const Bounds& domain, int flatAxis) {
  return std::none_of(facets.begin(), facets.end(), [&](const SurfaceFacet& facet) {
    if (facet.surface != surface) return false;
    const Bounds box = boundsOf(facet);
    bool meets = true;
    for (int w = 0; w < 3; ++w) {
      const double slack = domain.extent()[w] / 50;
      if (w == flatAxis || (facet.isStrip && facet.corners[2][w] != 0)) continue;
      meets = meets && box.low[w] <= domain.high[w] + slack && box.high[w] >= domain.low[w] - slack;
    }
    return meets;
  });
}

}  // namespace

std::vector<SurfaceFacet> surfaceFacetsOf(vtkDataObject* piece, const FlowInput& flow) {
  const int flatAxis = flow.flatAxis();
  Vec3d upright{};
  if (flow.isInDegrees() || flatAxis >= 0) upright[flow.isInDegrees() ? 2 : flatAxis] = 1;
  std::vector<Surface> surfaces;
  listSurfaces(piece, surfaces);
  std::vector<SurfaceFacet> facets;
  for (std::size_t n = 0; n < surfaces.size(); ++n) {
    for (vtkDataSet* data : surfaces[n]) addFacets(data, int(n), upright, facets);
  }
  facets = joinLists(flow.series().ranks(), facets);
  std::map<int, std::int64_t> crossable;
  for (const SurfaceFacet& facet : facets) crossable[facet.surface] = 0;

  const auto cannotBeCrossed = [&](const SurfaceFacet& facet) {
    Vec3d normal = unitVector(facet.normal());
    if (flatAxis >= 0) normal[flatAxis] = 0;
    return !(lengthOf(normal) > 1e-6);
  };
  facets.erase(std::remove_if(facets.begin(), facets.end(), cannotBeCrossed), facets.end());
  for (const SurfaceFacet& facet : facets) ++crossable[facet.surface];
  if (crossable.empty()) throw Error("It has only points. Give it polygons, such as a Plane or a Slice has.");
  for (const auto& [surface, count] : crossable) {
    if (count > 0) continue;
    throw Error("No path can cross ", crossable.size() > 1 ? concat("surface ", surface) : "it", ". ",
                flatAxis >= 0 ? "The flow is flat, so give a Line in its plane, or a surface that "
                                "cuts through it. Feature Edges gives a shape's outline."
                              : "Give it polygons with an area, such as a Plane or a Slice has. Lines "
                                "count only in a flat flow.");
  }
  if (flow.isInDegrees()) facets = turnedToward(flow.bounds().middle().x, facets);
  removeRepeats(facets);
  for (const auto& [surface, count] : crossable) {
    if (!liesOutside(facets, surface, flow.bounds(), flatAxis)) continue;
    flow.series().addWarnings(
        {concat(crossable.size() > 1 ? concat("Surface ", surface, " of Surfaces") : "Surfaces",
                " lies outside the input, so no path crosses it. Move it into the flow.")});
    break;
  }
  return facets;
}

}  // namespace kinema
