#include "filters/mesh/linear_cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "vtkUnstructuredGrid.h"

namespace kinema {
namespace {

/// The points that a cell of a fixed size has; 0 for the others.
int pointsOfType(int type) {
  switch (type) {
    case VTK_QUADRATIC_EDGE:
    case VTK_TRIANGLE:
      return 3;
    case VTK_CUBIC_LINE:
    case VTK_PIXEL:
    case VTK_QUAD:
    case VTK_TETRA:
      return 4;
    case VTK_PYRAMID:
      return 5;
    case VTK_QUADRATIC_TRIANGLE:
    case VTK_QUADRATIC_LINEAR_QUAD:
    case VTK_WEDGE:
      return 6;
    case VTK_BIQUADRATIC_TRIANGLE:
      return 7;
    case VTK_QUADRATIC_QUAD:
    case VTK_VOXEL:
    case VTK_HEXAHEDRON:
      return 8;
    case VTK_BIQUADRATIC_QUAD:
      return 9;
    case VTK_QUADRATIC_TETRA:
    case VTK_PENTAGONAL_PRISM:
      return 10;
    case VTK_QUADRATIC_LINEAR_WEDGE:
    case VTK_HEXAGONAL_PRISM:
      return 12;
    case VTK_QUADRATIC_PYRAMID:
      return 13;
    case VTK_QUADRATIC_WEDGE:
      return 15;
    case VTK_BIQUADRATIC_QUADRATIC_WEDGE:
      return 18;
    case VTK_TRIQUADRATIC_PYRAMID:
      return 19;
    case VTK_QUADRATIC_HEXAHEDRON:
      return 20;
    case VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON:
      return 24;
    case VTK_TRIQUADRATIC_HEXAHEDRON:
      return 27;
    default:
      return 0;
  }
}

int fewestPointsOfType(int type) {
  switch (type) {
    case VTK_LAGRANGE_HEXAHEDRON:
    case VTK_BEZIER_HEXAHEDRON:
      return 8;
    case VTK_LAGRANGE_WEDGE:
    case VTK_BEZIER_WEDGE:
      return 6;
    case VTK_LAGRANGE_TETRAHEDRON:
    case VTK_BEZIER_TETRAHEDRON:
    case VTK_LAGRANGE_QUADRILATERAL:
    case VTK_BEZIER_QUADRILATERAL:
    case VTK_CONVEX_POINT_SET:
      return 4;
    case VTK_LAGRANGE_TRIANGLE:
    case VTK_BEZIER_TRIANGLE:
      return 3;
    case VTK_LAGRANGE_CURVE:
    case VTK_BEZIER_CURVE:
      return 2;
    default:
      return pointsOfType(type);
  }
}

}  // namespace

LinearCells::LinearCells(vtkDataSet* data, std::int32_t firstPoint, std::int32_t firstCell, CellRun& run)
    : data_(data),
      pointCount_(data->GetNumberOfPoints()),
      firstPoint_(firstPoint),
      firstCell_(firstCell),
      run_(run) {}

bool LinearCells::exist(const vtkIdType* points, vtkIdType count) const {
  return std::all_of(points, points + count,
                     [this](vtkIdType point) { return point >= 0 && point < pointCount_; });
}

void LinearCells::finish(CellShape shape) {
  run_.shapes.push_back(shape);
  run_.ends.push_back(std::uint32_t(run_.entries.size()));
  run_.sources.push_back(source_);
}

void LinearCells::addShape(CellShape shape, const std::vector<vtkIdType>& points) {
  if (isInPolyhedron_) run_.entries.push_back(-std::int32_t(points.size()));
  for (const vtkIdType point : points) run_.entries.push_back(firstPoint_ + std::int32_t(point));
  if (!isInPolyhedron_) finish(shape);
}

bool LinearCells::add(vtkIdType cell, int type, vtkIdList* points) {
  const vtkIdType count = points->GetNumberOfIds();
  const vtkIdType* p = points->GetPointer(0);
  if (!exist(p, count) || count < fewestPointsOfType(type) ||
      (pointsOfType(type) > 0 && count > pointsOfType(type)))
    return false;
  source_ = firstCell_ + std::int32_t(cell);
  const auto asItIs = [&](CellShape shape) {
    for (vtkIdType n = 0; n < count; ++n) run_.entries.push_back(firstPoint_ + std::int32_t(p[n]));
    finish(shape);
  };
  switch (type) {
    case VTK_TETRA:
      asItIs(CellShape::Tetrahedron);
      break;
    case VTK_PYRAMID:
      asItIs(CellShape::Pyramid);
      break;
    case VTK_WEDGE:
      asItIs(CellShape::Wedge);
      break;
    case VTK_HEXAHEDRON:
      asItIs(CellShape::Hexahedron);
      break;
    case VTK_TRIANGLE:
    case VTK_QUAD:
    case VTK_POLYGON:
      asItIs(CellShape::Polygon);
      break;
    case VTK_VOXEL:
      addShape(CellShape::Hexahedron, {p[0], p[1], p[3], p[2], p[4], p[5], p[7], p[6]});
      break;
    case VTK_PIXEL:
      addShape(CellShape::Polygon, {p[0], p[1], p[3], p[2]});
      break;
    case VTK_POLYHEDRON:
      return addPolyhedron(cell);
    case VTK_LINE:
    case VTK_POLY_LINE:
      for (vtkIdType n = 1; n < count; ++n) addShape(CellShape::Polygon, {p[n - 1], p[n]});
      break;
    case VTK_TRIANGLE_STRIP:
      // Strips repeat points to turn corners.
      for (vtkIdType n = 2; n < count; ++n) {
        if (p[n] != p[n - 1] && p[n] != p[n - 2] && p[n - 1] != p[n - 2])
          addShape(CellShape::Polygon, {p[n - 2], p[n - 1], p[n]});
      }
      break;
    case VTK_QUADRATIC_POLYGON:
      for (vtkIdType n = 0; n < count / 2 * 2; ++n)
        run_.entries.push_back(firstPoint_ + std::int32_t(p[n / 2 + n % 2 * (count / 2)]));
      finish(CellShape::Polygon);
      break;
    default:
      data_->GetCell(cell, generic_);
      addCurved(generic_->GetRepresentativeCell());
  }
  return true;
}

bool LinearCells::addPolyhedron(vtkIdType cell) {
  auto* grid = vtkUnstructuredGrid::SafeDownCast(data_);
  ids_->Reset();
  if (grid != nullptr) grid->GetFaceStream(cell, ids_);
  const vtkIdType* next = ids_->GetPointer(0);
  const vtkIdType* end = next + ids_->GetNumberOfIds();
  if (next == end) return false;
  const std::size_t before = run_.entries.size();
  for (++next; next < end; next += *next + 1) {
    if (*next < 0 || *next >= end - next || !exist(next + 1, *next)) {
      run_.entries.resize(before);
      return false;
    }
    if (*next > 0) run_.entries.push_back(-std::int32_t(*next));
    for (vtkIdType n = 1; n <= *next; ++n) run_.entries.push_back(firstPoint_ + std::int32_t(next[n]));
  }
  finish(CellShape::Polyhedron);
  return true;
}

// VTK's own tetrahedra may split a shared quadrilateral two ways, so they serve only for cells that have
// none.
void LinearCells::addCurved(vtkCell* cell) {
  if (cell->GetCellDimension() == 2) return addPolygons(cell);
  if (cell->GetCellDimension() == 1 || cell->GetCellType() == VTK_CONVEX_POINT_SET ||
      cell->GetNumberOfFaces() == 4)
    return addSimplices(cell);
  if (cell->GetNumberOfFaces() == 6 && addLattice(cell)) return;
  isInPolyhedron_ = true;
  for (int face = 0; face < cell->GetNumberOfFaces(); ++face) addPolygons(cell->GetFace(face));
  isInPolyhedron_ = false;
  finish(CellShape::Polyhedron);
}

void LinearCells::addPolygons(vtkCell* surface) {
  const vtkIdType* first = surface->GetPointIds()->GetPointer(0);
  std::vector<vtkIdType> points(first, first + surface->GetNumberOfPoints());
  if (surface->IsLinear() != 0) return addShape(CellShape::Polygon, points);
  if (surface->GetNumberOfEdges() == 3) return addSimplices(surface);
  if (addLattice(surface)) return;
  // All its nodes are on its edge, and are taken in turn round the centre.
  const double* places = surface->GetParametricCoords();
  const auto angleOf = [&](int n) { return std::atan2(places[3 * n + 1] - 0.5, places[3 * n] - 0.5); };
  std::vector<int> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return angleOf(a) < angleOf(b); });
  std::transform(order.begin(), order.end(), points.begin(), [&](int n) { return first[n]; });
  addShape(CellShape::Polygon, points);
}

void LinearCells::addSimplices(vtkCell* cell) {
  cell->Triangulate(0, ids_, places_);
  const int corners = cell->GetCellDimension() + 1;
  for (vtkIdType n = 0; n + corners <= ids_->GetNumberOfIds(); n += corners) {
    addShape(corners == 4 ? CellShape::Tetrahedron : CellShape::Polygon,
             {ids_->GetPointer(n), ids_->GetPointer(n) + corners});
  }
}

// Returns false unless the nodes fill a lattice in the cell's own coordinates.
bool LinearCells::addLattice(vtkCell* cell) {
  const double* places = cell->GetParametricCoords();
  const auto count = int(cell->GetNumberOfPoints());
  std::array<int, 3> cells{};
  for (int a = 0; a < cell->GetCellDimension(); ++a) {
    double nearest = 1;
    for (int n = 0; n < count; ++n)
      nearest = places[3 * n + a] > 1e-9 ? std::min(nearest, places[3 * n + a]) : nearest;
    cells[a] = int(std::lround(1 / nearest));
  }
  const int row = cells[0] + 1;
  const int layer = row * (cells[1] + 1);
  if (layer * (cells[2] + 1) != count) return false;
  std::vector<vtkIdType> lattice(count, cell->GetPointId(0));
  for (int n = 0; n < count; ++n) {
    const auto along = [&](int a) { return std::lround(places[3 * n + a] * cells[a]); };
    lattice.at(along(0) + row * along(1) + layer * along(2)) = cell->GetPointId(n);
  }
  for (int k = 0; k < std::max(cells[2], 1); ++k) {
    for (int j = 0; j < cells[1]; ++j) {
      for (int i = 0; i < cells[0]; ++i) {
        const vtkIdType* p = &lattice[i + row * j + layer * k];
        if (cells[2] == 0) {
          addShape(CellShape::Polygon, {p[0], p[1], p[row + 1], p[row]});
        } else {
          addShape(CellShape::Hexahedron, {p[0], p[1], p[row + 1], p[row], p[layer], p[layer + 1],
                                           p[layer + row + 1], p[layer + row]});
        }
      }
    }
  }
  return true;
}

}  // namespace kinema
