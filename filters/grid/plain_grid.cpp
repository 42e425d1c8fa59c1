#include "filters/grid/plain_grid.h"

#include <algorithm>
#include <atomic>
#include <cfloat>
#include <cmath>

#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/field_data.h"
#include "vtkCellData.h"
#include "vtkDoubleArray.h"
#include "vtkImageData.h"
#include "vtkNew.h"
#include "vtkPointData.h"
#include "vtkPoints.h"
#include "vtkRectilinearGrid.h"
#include "vtkStructuredGrid.h"

namespace kinema {
namespace {

void mendImage(vtkImageData* image) {
  std::array<double, 3> spacing{};
  std::array<double, 3> origin{};
  image->GetSpacing(spacing.data());
  image->GetOrigin(origin.data());
  for (int a = 0; a < 3; ++a) {
    if (image->GetDimensions()[a] != 1) continue;
    if (!std::isfinite(origin[a])) origin[a] = 0;
    if (std::isnormal(spacing[a])) continue;
    spacing[a] = 1;
    origin[a] -= image->GetExtent()[2 * a];  // so that the layer stays where it was
  }
  image->SetSpacing(spacing.data());
  image->SetOrigin(origin.data());
}

void setCoordinates(vtkRectilinearGrid* grid, int axis, vtkDataArray* values) {
  axis == 0   ? grid->SetXCoordinates(values)
  : axis == 1 ? grid->SetYCoordinates(values)
              : grid->SetZCoordinates(values);
}

void mendRectilinear(vtkRectilinearGrid* grid) {
  const std::array axes{grid->GetXCoordinates(), grid->GetYCoordinates(), grid->GetZCoordinates()};
  for (int a = 0; a < 3; ++a) {
    const bool isPlaced =
        axes[a] != nullptr && axes[a]->GetNumberOfTuples() > 0 && std::isfinite(axes[a]->GetComponent(0, 0));
    if (grid->GetDimensions()[a] != 1 || isPlaced) continue;
    const vtkNew<vtkDoubleArray> zero;
    zero->InsertNextValue(0);
    setCoordinates(grid, a, zero);
  }
}

/// The edge of a structured grid that runs from its first point along one index axis.
struct Edge {
  int worldAxis = 0;
  std::int64_t stride = 1;
  std::vector<double> coordinates;
  std::vector<double> tolerances;
};

std::array<Edge, 3> edgesOf(vtkDataArray* points, const std::array<int, 3>& sizes) {
  std::array<Edge, 3> edges{
      Edge{0, 1, {}, {}}, {1, sizes[0], {}, {}}, {2, std::int64_t(sizes[0]) * sizes[1], {}, {}}};
  std::array order{0, 1, 2};
  double longest = -1;
  do {
    double length = 0;
    for (int a = 0; a < 3; ++a)
      length += std::abs(points->GetComponent((sizes[a] - 1) * edges[a].stride, order[a]) -
                         points->GetComponent(0, order[a]));
    if (!(length > longest)) continue;
    longest = length;
    for (int a = 0; a < 3; ++a) edges[a].worldAxis = order[a];
  } while (std::next_permutation(order.begin(), order.end()));

  double finest = HUGE_VAL;
  for (int a = 0; a < 3; ++a) {
    Edge& edge = edges[a];
    for (int i = 0; i < sizes[a]; ++i)
      edge.coordinates.push_back(points->GetComponent(i * edge.stride, edge.worldAxis));
    edge.tolerances.assign(sizes[a], HUGE_VAL);
    for (int i = 1; i < sizes[a]; ++i) {
      const double gap = std::abs(edge.coordinates[i] - edge.coordinates[i - 1]);
      for (const int end : {i - 1, i}) edge.tolerances[end] = std::min(edge.tolerances[end], gap);
      finest = std::min(finest, gap);
    }
  }
  // A thousandth of a gap, or more where rounding the points to floats moves them further.
  const double epsilon = points->GetDataType() == VTK_FLOAT ? FLT_EPSILON : DBL_EPSILON;
  for (Edge& edge : edges) {
    for (std::size_t i = 0; i < edge.tolerances.size(); ++i) {
      const double gap = edge.tolerances.size() > 1 ? edge.tolerances[i] : finest;
      edge.tolerances[i] = std::min(1e-3 * gap + 2 * epsilon * std::abs(edge.coordinates[i]), 0.05 * gap);
    }
  }
  return edges;
}

bool liesOnEdges(vtkDataArray* points, const std::array<Edge, 3>& edges) {
  const auto width = std::int64_t(edges[0].coordinates.size());
  std::atomic<bool> fits{true};
  parallelForRanges(points->GetNumberOfTuples() / width, (1 << 15) / width + 1,
                    [&](std::int64_t begin, std::int64_t end) {
                      std::vector<double> values(width);
                      for (std::int64_t row = begin; row < end && fits; ++row) {
                        for (int a = 0; a < 3; ++a) {
                          const Edge& edge = edges[a];
                          readComponent(points, edge.worldAxis, row * width, width, values.data());
                          const std::size_t place = row * width / edge.stride % edge.coordinates.size();
                          for (std::int64_t i = 0; i < width; ++i) {
                            const std::size_t at = a == 0 ? i : place;
                            if (!(std::abs(values[i] - edge.coordinates[at]) <= edge.tolerances[at]))
                              fits = false;
                          }
                        }
                      }
                    });
  return fits;
}

}  // namespace

void mendFlatAxes(vtkDataObject* data) {
  for (vtkDataSet* block : blocksOf(data)) {
    if (auto* image = vtkImageData::SafeDownCast(block)) mendImage(image);
    if (auto* grid = vtkRectilinearGrid::SafeDownCast(block)) mendRectilinear(grid);
  }
}

vtkSmartPointer<vtkDataObject> plainGridOf(vtkDataObject* data) {
  const std::vector<vtkDataSet*> blocks = blocksOf(data);
  auto* structured = blocks.size() == 1 ? vtkStructuredGrid::SafeDownCast(blocks.front()) : nullptr;
  if (structured == nullptr || structured->GetNumberOfPoints() == 0) return data;
  std::array<int, 3> sizes{};
  structured->GetDimensions(sizes.data());
  vtkDataArray* points = structured->GetPoints()->GetData();
  if (points->GetNumberOfTuples() != std::int64_t(sizes[0]) * sizes[1] * sizes[2]) return data;
  const std::array<Edge, 3> edges = edgesOf(points, sizes);
  if (!liesOnEdges(points, edges)) return data;

  const auto grid = vtkSmartPointer<vtkRectilinearGrid>::New();
  grid->SetExtent(structured->GetExtent());
  std::string worldAxes;
  for (int a = 0; a < 3; ++a) {
    const auto values = vtk::TakeSmartPointer(
        vtkDataArray::CreateDataArray(points->GetDataType() == VTK_FLOAT ? VTK_FLOAT : VTK_DOUBLE));
    for (const double coordinate : edges[a].coordinates) values->InsertNextTuple1(coordinate);
    setCoordinates(grid, a, values);
    worldAxes += char('X' + edges[a].worldAxis);
  }
  grid->GetPointData()->ShallowCopy(structured->GetPointData());
  grid->GetCellData()->ShallowCopy(structured->GetCellData());
  passFieldData(structured, grid);
  setFieldText(grid, worldAxesName, worldAxes);
  return grid;
}

std::array<int, 3> worldAxesOf(vtkDataObject* grid) {
  const std::string letters = fieldText(grid, worldAxesName);
  if (letters.size() != 3 || !std::is_permutation(letters.begin(), letters.end(), "XYZ")) return {0, 1, 2};
  return {letters[0] - 'X', letters[1] - 'X', letters[2] - 'X'};
}

}  // namespace kinema
