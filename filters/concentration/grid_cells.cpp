#include "filters/concentration/grid_cells.h"

#include "concentration/grid_bins.h"
#include "core/earth.h"
#include "core/error.h"
#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/composite.h"
#include "filters/grid/distributed_grid.h"
#include "filters/grid/grid_layout.h"
#include "filters/mesh/cell_reader.h"
#include "vtkDataSetAttributes.h"
#include "vtkRectilinearGrid.h"

namespace kinema {
namespace {

/// A rectilinear grid's coordinates are taken as stored, since GridShape evens out those that nearly are
/// even.
BinAxis edgesAlong(vtkDataSet* grid, const GridShape& shape, int a) {
  const GridShape::IndexAxis& source = shape.axes[a];
  BinAxis axis{toVector(shape.toAxes[a]), std::vector<double>(source.points), {}};
  if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid)) {
    const std::array coordinates{rectilinear->GetXCoordinates(), rectilinear->GetYCoordinates(),
                                 rectilinear->GetZCoordinates()};
    readComponent(coordinates[a], 0, 0, source.points, axis.edges.data());
  } else {
    const double first = dot(axis.toCoordinate, toVector(shape.firstPoint));
    for (int i = 0; i < source.points; ++i) axis.edges[i] = first + i * source.spacing;
  }
  if (source.spacing < 0) {
    axis.toCoordinate = -1.0 * axis.toCoordinate;
    for (double& edge : axis.edges) edge = -edge;
  }
  for (int i = 1; i < source.points; ++i) axis.factors.push_back(axis.edges[i] - axis.edges[i - 1]);
  const auto isWidth = [](double width) { return std::isnormal(width); };
  if (!std::all_of(axis.factors.begin(), axis.factors.end(), isWidth) ||
      !std::isfinite(axis.edges.back() - axis.edges.front())) {
    throw Error("The grid's cells have no finite width along ", "XYZ"[source.worldAxis],
                ". Correct its origin and its spacing.");
  }
  return axis;
}

/// As on a mesh, the gap that a global grid leaves at its seam is part of its first column.
void measureLongitude(BinAxis& axis) {
  axis.period = 360;
  const double gap = axis.edges.front() + 360 - axis.edges.back();
  if (axis.edges.size() >= 8 && gap > 0 && gap < 1.5 * axis.factors.front()) {
    axis.edges.front() -= gap;
    axis.factors.front() += gap;
  }
  for (double& factor : axis.factors) factor *= earthRadius * radiansPerDegree;
}

void measureOnSphere(std::array<BinAxis, 3>& axes, const GridShape& shape) {
  const auto along = [&](int world) {
    return int(shape.axes[1].worldAxis == world) + 2 * int(shape.axes[2].worldAxis == world);
  };
  const bool hasWidth = shape.axes[along(0)].points > 1;
  if (hasWidth) measureLongitude(axes[along(0)]);
  BinAxis& latitude = axes[along(1)];
  if (shape.axes[along(1)].points == 1) {
    if (hasWidth) latitude.factors = {std::cos(shape.firstPoint[1] * radiansPerDegree)};
    return;
  }
  for (std::size_t j = 0; j < latitude.factors.size(); ++j) {
    const double height = latitude.factors[j] * radiansPerDegree;
    const double middle = latitude.edges[j] * radiansPerDegree + height / 2;
    latitude.factors[j] =
        earthRadius * (hasWidth ? 2 * std::sin(height / 2) * std::fabs(std::cos(middle)) : height);
  }
}

std::array<BinAxis, 3> binAxesOf(vtkDataSet* grid, const GridShape& shape, bool isLongitudeLatitude) {
  std::array<BinAxis, 3> axes;
  std::vector<Vec3d> directions;
  for (int a = 0; a < 3; ++a) {
    if (shape.axes[a].points == 1) continue;
    axes[a] = edgesAlong(grid, shape, a);
    directions.push_back(toVector(shape.axes[a].direction));
  }
  if (directions.empty()) throw Error(hasOnlyPoints);
  if (isLongitudeLatitude) {
    GridOptions options;
    options.isLongitudeLatitude = true;
    const GridLayout layout(shape, false, options);  // throws unless the axes can be degrees
    measureOnSphere(axes, shape);
  } else if (directions.size() > 1) {
    const Vec3d base = cross(directions[0], directions[1]);
    const double shear = directions.size() == 2 ? lengthOf(base) : std::fabs(dot(base, directions[2]));
    for (double& factor : axes[0].factors) factor *= shear;
  }
  return axes;
}

/// A byte for each cell that is a ghost or is blanked; empty if the piece can have none.
Buffer closedCellsOf(vtkDataSet* piece, const IndexBox& cells) {
  using Ghost = vtkDataSetAttributes;
  const unsigned char* ofCells = ghostFlagsOf(piece, true);
  const unsigned char* ofPoints = ghostFlagsOf(piece, false);
  if (ofCells == nullptr && ofPoints == nullptr) return {};
  IndexBox points;
  structuredSizeOf(piece, points.end.data());
  Buffer isClosed = cpuDevice().allocate<std::uint8_t>(cells.count());
  parallelForRanges(cells.count(), 1 << 14, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t cell = begin; cell < end; ++cell) {
      bool closed = ofCells != nullptr &&
                    (ofCells[cell] & (Ghost::DUPLICATECELL | Ghost::HIDDENCELL | Ghost::REFINEDCELL)) != 0;
      for (int corner = 0; corner < 8 && ofPoints != nullptr; ++corner) {
        std::array<int, 3> at = cells.sampleAt(cell);
        for (int a = 0; a < 3; ++a)
          at[a] = std::min(at[a] - cells.begin[a] + (corner >> a & 1), points.end[a] - 1);
        closed = closed || (ofPoints[points.indexOf(at)] & Ghost::HIDDENPOINT) != 0;
      }
      isClosed.as<std::uint8_t>()[cell] = closed ? 1 : 0;
    }
  });
  return isClosed;
}

/// VTK gives a piece that is one point thick a layer of flat cells, which the grid does not have.
bool isThinnerThan(vtkDataSet* piece, const GridShape& whole) {
  std::array<int, 3> size{};
  structuredSizeOf(piece, size.data());
  for (int a = 0; a < 3; ++a) {
    if (size[a] == 1 && whole.axes[a].points > 1) return true;
  }
  return false;
}

}  // namespace

InputCells cellsOfGrid(Ranks& ranks, vtkDataObject* piece, vtkDataObject* plain, bool isLongitudeLatitude) {
  vtkDataSet* own = isEmpty(plain) ? nullptr : gridIn(plain);
  const vtkSmartPointer<vtkDataSet> whole = ranks.isAlone() ? own : distributedGridOf(ranks, plain).Get();
  const GridShape shape(whole);
  const IndexBox all{{},
                     {shape.axes[0].samples(true), shape.axes[1].samples(true), shape.axes[2].samples(true)}};
  IndexBox box = ranks.isAlone() ? all : pieceIn(whole, true);
  if (own == nullptr || isThinnerThan(own, shape)) box = {};
  Buffer isClosed = box.isEmpty() ? Buffer() : closedCellsOf(own, box);

  InputCells cells;
  cells.bounds = shape.bounds();
  if (!box.isEmpty()) cells.blocks = blocksOf(piece);
  const bool isWhole =
      !ranks.isAlone() && box.contains(all) && ghostCellsOf(cells.blocks, false).cells.empty();
  cells.isCopy = !ranks.any(!isWhole) && ranks.rank() > 0;
  if (cells.isCopy) {
    cells.blocks.clear();
    box = {};
    isClosed = {};
  }
  cells.bins = std::make_shared<GridBins>(binAxesOf(whole, shape, isLongitudeLatitude), ranks.gather(box),
                                          ranks.rank(), isClosed);
  return cells;
}

}  // namespace kinema
