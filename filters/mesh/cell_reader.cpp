#include "filters/mesh/cell_reader.h"

#include <algorithm>
#include <array>

#include "core/device.h"
#include "core/error.h"
#include "core/rank_lists.h"
#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/points.h"
#include "filters/mesh/linear_cells.h"
#include "mesh/chart.h"
#include "vtkDataSet.h"
#include "vtkDataSetAttributes.h"
#include "vtkPolyData.h"
#include "vtkUnsignedCharArray.h"
#include "vtkUnstructuredGrid.h"

namespace kinema {
namespace {

constexpr vtkIdType cellsPerTask = 1 << 14;
constexpr std::int64_t pointsPerTask = 1 << 12;
constexpr std::int64_t mostIndices = std::numeric_limits<std::int32_t>::max();

void requireIndices(std::int64_t count, const char* what) {
  if (count <= mostIndices) return;
  throw Error("The mesh has ", count, " ", what, ", and the limit is ", mostIndices,
              " on one rank. Run on more ranks, or Clip the mesh.");
}

/// Some cells of one block.
struct Task {
  const MeshBlock* block;
  std::int32_t firstPoint;
  std::int32_t firstCell;
  vtkIdType begin;
  vtkIdType end;
  CellRun run{};
};

bool isCovered(const MeshBlock& block, const Vec3d* points, vtkIdList* corners) {
  if (block.covered.empty()) return false;
  Bounds box;
  for (const vtkIdType point : *corners) box.add(points[point]);
  const Vec3d centre = box.middle();
  return std::any_of(block.covered.begin(), block.covered.end(), [&](const Bounds& finer) {
    return centre.x >= finer.low.x && centre.y >= finer.low.y && centre.z >= finer.low.z &&
           centre.x <= finer.high.x && centre.y <= finer.high.y && centre.z <= finer.high.z;
  });
}

void readTask(Task& task, int dimension, const Vec3d* allPoints) {
  using Ghost = vtkDataSetAttributes;
  vtkDataSet* data = task.block->data;
  const unsigned char* cellGhosts = ghostFlagsOf(data, true);
  const unsigned char* pointGhosts = ghostFlagsOf(data, false);
  const vtkIdType pointCount = data->GetNumberOfPoints();
  const auto isHidden = [&](vtkIdType point) {
    return point >= 0 && point < pointCount && (pointGhosts[point] & Ghost::HIDDENPOINT) != 0;
  };
  CellRun& run = task.run;
  const auto count = std::size_t(task.end - task.begin);
  run.shapes.reserve(count);
  run.ends.reserve(count);
  run.sources.reserve(count);
  run.entries.reserve(4 * count);
  LinearCells cells(data, task.firstPoint, task.firstCell, run);
  const vtkNew<vtkIdList> corners;
  for (vtkIdType cell = task.begin; cell < task.end; ++cell) {
    if (cellGhosts != nullptr &&
        (cellGhosts[cell] & (Ghost::DUPLICATECELL | Ghost::HIDDENCELL | Ghost::REFINEDCELL)) != 0)
      continue;
    const int type = data->GetCellType(cell);
    if (dimensionOfCellType(type) != dimension) continue;
    data->GetCellPoints(cell, corners);
    if (pointGhosts != nullptr && std::any_of(corners->begin(), corners->end(), isHidden)) continue;
    if (isCovered(*task.block, allPoints + task.firstPoint, corners) || cells.add(cell, type, corners))
      continue;
    throw Error(
        "", task.block->subject(), " has ", pointCount, " points, and its cell ", cell,
        " names one that does not exist, or has the wrong number of them. Check that the file is complete.");
  }
}

/// A global ocean grid often stops one column short of where it began.
void closeSeam(const Task& first, const Vec3d* allPoints, std::vector<Task>& tasks) {
  std::array<int, 3> size{};
  if (!structuredSizeOf(first.block->data, size.data()) || size[0] < 8 || size[1] < 2) return;
  const Vec3d* points = allPoints + first.firstPoint;
  const auto apart = [&](vtkIdType a, vtkIdType b) {
    return lengthOf(MeshChart::onUnitSphere(points[a]) - MeshChart::onUnitSphere(points[b]));
  };
  const vtkIdType row = size[0];
  const vtkIdType layer = row * size[1];
  const vtkIdType middle = size[1] / 2 * row;
  const double gap = apart(middle + row - 1, middle);
  // Columns that overlap are nearer to the second one.
  if (!(gap > 0.1 * apart(middle, middle + 1) && gap < 1.5 * apart(middle, middle + 1) &&
        apart(middle + row - 1, middle + 1) > gap))
    return;
  Task seam{first.block, first.firstPoint, first.firstCell, 0, 0};
  LinearCells cells(first.block->data, first.firstPoint, first.firstCell, seam.run);
  for (vtkIdType k = 0; k < std::max(size[2] - 1, 1); ++k) {
    for (vtkIdType j = 0; j + 1 < size[1]; ++j) {
      const vtkIdType start = j * row + k * layer;
      std::vector<vtkIdType> corners{start + row - 1, start, start + row, start + 2 * row - 1};
      for (int n = 0; n < 4 && size[2] > 1; ++n) corners.push_back(corners[n] + layer);
      cells.addShape(size[2] > 1 ? CellShape::Hexahedron : CellShape::Polygon, corners);
      seam.run.sources.back() = first.firstCell + std::int32_t((j + k * (size[1] - 1)) * (row - 1));
    }
  }
  tasks.push_back(std::move(seam));
}

ReadCells joinRuns(std::vector<Task>& tasks, CellList cells) {
  std::vector<std::array<std::int64_t, 2>> firsts{{0, 0}};
  for (const Task& task : tasks) {
    firsts.push_back({firsts.back()[0] + std::int64_t(task.run.shapes.size()),
                      firsts.back()[1] + std::int64_t(task.run.entries.size())});
  }
  requireIndices(firsts.back()[1], "corners of cells");
  Device& host = cpuDevice();
  cells.cellCount = firsts.back()[0];
  cells.shapes = host.allocate<CellShape>(cells.cellCount);
  cells.starts = host.allocate<std::uint32_t>(cells.cellCount + 1);
  cells.entries = host.allocate<std::int32_t>(firsts.back()[1]);
  const Buffer sources = host.allocate<std::int32_t>(cells.cellCount);
  cells.starts.as<std::uint32_t>()[0] = 0;
  parallelFor(std::int64_t(tasks.size()), [&](std::int64_t n) {
    const CellRun run = std::move(tasks[n].run);
    const std::int64_t cell = firsts[n][0];
    const auto entry = std::uint32_t(firsts[n][1]);
    std::copy(run.shapes.begin(), run.shapes.end(), cells.shapes.as<CellShape>() + cell);
    std::copy(run.sources.begin(), run.sources.end(), sources.as<std::int32_t>() + cell);
    std::copy(run.entries.begin(), run.entries.end(), cells.entries.as<std::int32_t>() + entry);
    std::transform(run.ends.begin(), run.ends.end(), cells.starts.as<std::uint32_t>() + cell + 1,
                   [entry](std::uint32_t end) { return entry + end; });
  });
  return {cells, sources};
}

/// The patches of a network of lines are points, with or without vertex cells.
void addEnds(const MeshBlock& block, std::vector<PatchFacet>& facets) {
  const Buffer points = readPoints({block});
  for (vtkIdType point = 0; point < block.data->GetNumberOfPoints(); ++point) {
    const Vec3d& place = points.as<Vec3d>()[point];
    if (std::isfinite(place.x + place.y + place.z)) facets.push_back({{place, place, place}, block.patch});
  }
}

}  // namespace

const unsigned char* ghostFlagsOf(vtkDataSet* data, bool onCells) {
  auto* ghosts = vtkUnsignedCharArray::SafeDownCast(
      attributesOf(data, onCells)->GetAbstractArray(vtkDataSetAttributes::GhostArrayName()));
  if (ghosts == nullptr) return nullptr;
  const vtkIdType count = onCells ? data->GetNumberOfCells() : data->GetNumberOfPoints();
  if (ghosts->GetNumberOfValues() < count)
    throw Error("The array vtkGhostType has too few values. Check that the file is complete.");
  return ghosts->GetPointer(0);
}

Buffer readPoints(const std::vector<MeshBlock>& blocks) {
  std::int64_t count = 0;
  for (const MeshBlock& block : blocks) count += block.data->GetNumberOfPoints();
  requireIndices(count, "points");
  Buffer points = cpuDevice().allocate<Vec3d>(count);
  auto* next = points.as<Vec3d>();
  for (const MeshBlock& block : blocks) {
    const vtkSmartPointer<vtkDataArray> stored = coordinatesOf(block.data);
    const std::int64_t own = block.data->GetNumberOfPoints();
    std::array<int, 3> size{1, 1, 1};
    structuredSizeOf(block.data, size.data());
    if (stored->GetNumberOfTuples() < std::max(own, std::int64_t(size[0]) * size[1] * size[2]))
      throw Error("", block.subject(),
                  " has fewer points than its extent needs. Check that the file is complete.");
    parallelForRanges(own, pointsPerTask, [&](std::int64_t begin, std::int64_t end) {
      std::array<double, pointsPerTask> values{};
      for (int a = 0; a < 3; ++a) {
        readComponent(stored, a, begin, end - begin, values.data());
        for (std::int64_t n = begin; n < end; ++n) next[n][a] = values[n - begin];
      }
    });
    next += own;
  }
  return points;
}

ReadCells readCells(const std::vector<MeshBlock>& blocks, const CellChoice& choice) {
  CellList cells;
  cells.dimension = choice.dimension;
  cells.points = readPoints(blocks);
  std::int64_t total = 0;
  for (const MeshBlock& block : blocks) total += block.data->GetNumberOfCells();
  requireIndices(total, "cells");
  const std::int64_t firstRead = evenPartStart(total, choice.part, choice.parts);
  const std::int64_t endRead = evenPartStart(total, choice.part + 1, choice.parts);

  std::vector<Task> tasks;
  std::int64_t firstCell = 0;
  for (const MeshBlock& block : blocks) {
    vtkDataSet* data = block.data;
    std::vector<vtkCellArray*> lists;
    if (auto* poly = vtkPolyData::SafeDownCast(data))
      lists = {poly->GetLines(), poly->GetPolys(), poly->GetStrips()};
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data)) lists = {grid->GetCells()};
    for (vtkCellArray* list : lists) {
      if (list != nullptr && !list->IsValid())
        throw Error("", block.subject(), " has a damaged list of cells. Check that the file is complete.");
    }
    // Only later calls are safe on several threads.
    data->GetCellType(0);
    data->GetCellPoints(0, vtkNew<vtkIdList>());
    const Task whole{&block, std::int32_t(cells.pointCount), std::int32_t(firstCell),
                     std::max<std::int64_t>(firstRead - firstCell, 0),
                     std::min<std::int64_t>(endRead - firstCell, data->GetNumberOfCells())};
    for (vtkIdType begin = whole.begin; begin < whole.end; begin += cellsPerTask)
      tasks.push_back(
          {&block, whole.firstPoint, whole.firstCell, begin, std::min(begin + cellsPerTask, whole.end)});
    if (choice.closesSeam && choice.part == 0) closeSeam(whole, cells.points.as<Vec3d>(), tasks);
    cells.pointCount += data->GetNumberOfPoints();
    firstCell += data->GetNumberOfCells();
  }
  parallelFor(std::int64_t(tasks.size()),
              [&](std::int64_t n) { readTask(tasks[n], choice.dimension, cells.points.as<Vec3d>()); });
  return joinRuns(tasks, cells);
}

std::int64_t countLoosePoints(const std::vector<MeshBlock>& blocks, const CellList& cells) {
  std::vector<std::uint8_t> isUsed(cells.pointCount);
  for (std::int64_t cell = 0; cell < cells.cellCount; ++cell)
    cells.forEachPointOf(cell, [&](std::int32_t point) { isUsed[point] = 1; });
  std::int64_t loose = 0;
  auto first = isUsed.begin();
  const vtkNew<vtkIdList> corners;
  for (const MeshBlock& block : blocks) {
    const vtkIdType count = block.data->GetNumberOfPoints();
    // Asking VTK is slow, and needed only for the cells that were left out, such as ghosts.
    const bool isInDoubt = std::find(first, first + count, 0) != first + count;
    for (vtkIdType cell = 0; isInDoubt && cell < block.data->GetNumberOfCells(); ++cell) {
      block.data->GetCellPoints(cell, corners);
      for (const vtkIdType point : *corners) {
        if (point >= 0 && point < count) first[point] = 1;
      }
    }
    loose += std::count(first, first + count, 0);
    first += count;
  }
  return loose;
}

// A polygon becomes a fan round its centre, as the faces of the mesh do.
std::vector<PatchFacet> readPatches(const MeshBlocks& blocks) {
  std::vector<PatchFacet> facets;
  for (const MeshBlock& block : blocks.patches) {
    if (blocks.dimension == 1) {
      addEnds(block, facets);
      continue;
    }
    const CellList cells = readCells({block}, {blocks.dimension - 1}).cells;
    std::vector<Vec3d> ring;
    for (std::int64_t cell = 0; cell < cells.cellCount; ++cell) {
      ring.clear();
      cells.forEachPointOf(cell,
                           [&](std::int32_t point) { ring.push_back(cells.points.as<Vec3d>()[point]); });
      Vec3d centre{};
      for (const Vec3d& corner : ring) centre += 1.0 / double(ring.size()) * corner;
      if (ring.size() < 2 || !std::isfinite(centre.x + centre.y + centre.z)) continue;
      if (ring.size() <= 3) facets.push_back({{ring[0], ring[1], ring.back()}, block.patch});
      for (std::size_t n = 0; n < ring.size() && ring.size() > 3; ++n)
        facets.push_back({{ring[n], ring[(n + 1) % ring.size()], centre}, block.patch});
    }
  }
  return facets;
}

}  // namespace kinema
