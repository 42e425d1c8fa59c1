#include "filters/arrays/points.h"

#include "core/error.h"
#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/downloads.h"
#include "vtkDoubleArray.h"
#include "vtkIdTypeArray.h"
#include "vtkInformation.h"
#include "vtkNew.h"
#include "vtkPoints.h"
#include "vtkPolyData.h"
#include "vtkRectilinearGrid.h"

namespace kinema {
namespace {

constexpr std::int64_t idsPerTask = 1 << 16;

vtkDataArray* storedCoordinates(vtkDataSet* data) {
  auto* pointSet = vtkPointSet::SafeDownCast(data);
  return pointSet != nullptr && pointSet->GetPoints() != nullptr ? pointSet->GetPoints()->GetData() : nullptr;
}

std::array<vtkDataArray*, 3> axesOf(vtkRectilinearGrid* grid) {
  return {grid->GetXCoordinates(), grid->GetYCoordinates(), grid->GetZCoordinates()};
}

vtkIdType lengthOf(vtkDataArray* array) {
  return array != nullptr ? array->GetNumberOfTuples() : 0;
}

}  // namespace

vtkDataSet* onlyDataSet(vtkDataObject* input) {
  const std::vector<vtkDataSet*> blocks = blocksOf(input);
  if (blocks.size() == 1) return blocks.front();
  if (blocks.size() > 1) {
    throw Error("The input has ", blocks.size(),
                " blocks. Join them with Merge Blocks, or pick one with Extract Block.");
  }
  if (input->GetNumberOfElements(vtkDataObject::ROW) > 0) {
    throw Error("The input is a table, which has no points. Apply Table To Points first.");
  }
  throw Error("The input is a ", input->GetClassName(),
              ", which has no points. Convert it to a dataset first.");
}

bool hasDoublePoints(vtkDataSet* data) {
  vtkDataArray* stored = storedCoordinates(data);
  return stored != nullptr && stored->GetDataType() == VTK_DOUBLE;
}

void requireCoordinates(vtkDataArray* coordinates, int points, int axis) {
  if (lengthOf(coordinates) >= points) return;
  throw Error("The grid has ", points, " points along ", "XYZ"[axis], " but ", lengthOf(coordinates),
              " coordinates. Check that the file is complete.");
}

vtkSmartPointer<vtkDataArray> coordinatesOf(vtkDataSet* data) {
  if (vtkDataArray* stored = storedCoordinates(data)) return stored;
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(data); grid != nullptr && grid->GetNumberOfPoints() > 0) {
    // VTK reads a point's coordinates without looking at their number.
    for (int a = 0; a < 3; ++a) requireCoordinates(axesOf(grid)[a], grid->GetDimensions()[a], a);
  }
  auto computed = vtkSmartPointer<vtkDoubleArray>::New();
  computed->SetNumberOfComponents(3);
  computed->SetNumberOfTuples(data->GetNumberOfPoints());
  for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point) {
    data->GetPoint(point, computed->GetPointer(3 * point));
  }
  return computed;
}

vtkSmartPointer<vtkIdTypeArray> newIdArray(std::int64_t count, const char* name) {
  auto ids = vtkSmartPointer<vtkIdTypeArray>::New();
  lendTo(ids, allocateForFrames(cpuDevice(), count * sizeof(vtkIdType)), 1, name);
  return ids;
}

vtkSmartPointer<vtkCellArray> makeStridedCells(std::int64_t count, std::int64_t length) {
  const auto offsets = newIdArray(count + 1);
  const auto connectivity = newIdArray(count * length);
  vtkIdType* starts = offsets->GetPointer(0);
  vtkIdType* ids = connectivity->GetPointer(0);
  parallelForRanges(count, idsPerTask / length + 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t cell = begin; cell < end; ++cell) {
      starts[cell] = cell * length;
      for (std::int64_t point = 0; point < length; ++point) ids[cell * length + point] = point * count + cell;
    }
  });
  starts[count] = count * length;
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(offsets, connectivity);
  return cells;
}

void setCoordinates(vtkPolyData* output, vtkDataArray* coordinates) {
  const vtkNew<vtkPoints> points;
  // SetData makes the array forget the ranges that it came with.
  const vtkNew<vtkInformation> noted;
  noted->Copy(coordinates->GetInformation());
  points->SetData(coordinates);
  coordinates->GetInformation()->Copy(noted);
  output->SetPoints(points);
}

void borrowCoordinates(vtkPolyData* output, vtkDataArray* coordinates) {
  const auto alias = vtk::TakeSmartPointer(coordinates->NewInstance());
  alias->ShallowCopy(coordinates);
  setCoordinates(output, alias);
}

}  // namespace kinema
