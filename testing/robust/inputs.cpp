#include "inputs.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "vtkCellArray.h"
#include "vtkCellData.h"
#include "vtkDataObjectAlgorithm.h"
#include "vtkDoubleArray.h"
#include "vtkImageData.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkMultiBlockDataSet.h"
#include "vtkPartitionedDataSet.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"
#include "vtkRectilinearGrid.h"
#include "vtkStreamingDemandDrivenPipeline.h"
#include "vtkStringArray.h"
#include "vtkStructuredGrid.h"
#include "vtkTable.h"
#include "vtkUnstructuredGrid.h"

namespace kinema {
namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;
using Data = vtkSmartPointer<vtkDataObject>;

struct Recipe {
  Shape shape = Shape::Image;
  std::array<int, 3> size{5, 5, 5};
  int firstIndex = 0;
  int valueType = VTK_FLOAT;
  int pointType = VTK_FLOAT;
  int pointSeed = 1;  ///< 0 draws the points anew at each time step
};

vtkSmartPointer<vtkDataArray> makeArray(Dice& dice, const char* name, int type, int components,
                                        vtkIdType tuples, double low, double high) {
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(tuples);
  for (vtkIdType n = 0; n < tuples * components; ++n)
    array->SetComponent(n / components, int(n % components), low + (high - low) * dice.fraction());
  return array;
}

void addArrays(Dice& dice, vtkDataSet* data, int type) {
  const bool isReal = type == VTK_FLOAT || type == VTK_DOUBLE;
  const double low = isReal ? -1 : 0;
  const double high = isReal ? 1 : 2;
  const vtkIdType points = data->GetNumberOfPoints();
  data->GetPointData()->SetVectors(makeArray(dice, "Velocity", type, 3, points, low, high));
  data->GetPointData()->SetScalars(makeArray(dice, "Dye", type, 1, points, 0, high));
  data->GetPointData()->AddArray(makeArray(dice, "Mass", VTK_FLOAT, 1, points, 0.001, 0.01));
  data->GetPointData()->AddArray(makeArray(dice, "Mask", VTK_UNSIGNED_CHAR, 1, points, 0.7, 2));
  const vtkIdType cells = data->GetNumberOfCells();
  data->GetCellData()->AddArray(makeArray(dice, "CellVelocity", type, 3, cells, low, high));
  data->GetCellData()->AddArray(makeArray(dice, "CellDye", type, 1, cells, 0, high));
}

/// Moves points that lie between 0 and 4 near to those of a lattice. The sides stay flat.
void gatherAtLattice(vtkPoints* points, std::array<int, 3> size) {
  for (int n = 0; n < points->GetNumberOfPoints(); ++n) {
    const int index[] = {n % size[0], n / size[0] % size[1], n / size[0] / size[1]};
    double place[3];
    points->GetPoint(n, place);
    for (int axis = 0; axis < 3; ++axis)
      place[axis] =
          index[axis] + (index[axis] == 0 || index[axis] == size[axis] - 1 ? 0 : 0.1 * place[axis] - 0.2);
    points->SetPoint(n, place);
  }
}

/// Six tetrahedra in each of a lattice's cells, or two triangles on each of its squares across X. Those make
/// separate sheets.
vtkSmartPointer<vtkCellArray> simplicesOf(std::array<int, 3> size, bool isSurface) {
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  const vtkIdType row = size[0];
  const vtkIdType layer = row * size[1];
  for (vtkIdType n = 0; n < layer * (size[2] - 1); ++n) {
    if (n / row % size[1] == size[1] - 1) continue;
    if (isSurface) {
      for (const vtkIdType step : {row, layer}) cells->InsertNextCell({n, n + step, n + row + layer});
    } else if (n % row < row - 1) {
      std::array<vtkIdType, 3> steps{1, row, layer};
      for (int order = 0; order < 6; ++order, std::next_permutation(steps.begin(), steps.end()))
        cells->InsertNextCell({n, n + steps[0], n + steps[0] + steps[1], n + 1 + row + layer});
    }
  }
  return cells;
}

vtkSmartPointer<vtkDataSet> makeGeometry(Dice& dice, const Recipe& conversion) {
  int extent[6];
  for (int n = 0; n < 6; ++n) extent[n] = conversion.firstIndex + n % 2 * (conversion.size[n / 2] - 1);
  if (conversion.shape == Shape::Image) {
    auto image = vtkSmartPointer<vtkImageData>::New();
    image->SetExtent(extent);
    return image;
  }
  if (conversion.shape == Shape::Rectilinear) {
    auto grid = vtkSmartPointer<vtkRectilinearGrid>::New();
    grid->SetExtent(extent);
    std::array<vtkNew<vtkDoubleArray>, 3> axes;
    for (int axis = 0; axis < 3; ++axis) {
      for (int n = 0; n < conversion.size[axis]; ++n) axes[axis]->InsertNextValue(n + 0.03 * axis * n * n);
    }
    grid->SetXCoordinates(axes[0]);
    grid->SetYCoordinates(axes[1]);
    grid->SetZCoordinates(axes[2]);
    return grid;
  }
  const vtkIdType count = vtkIdType(conversion.size[0]) * conversion.size[1] * conversion.size[2];
  const vtkNew<vtkPoints> points;
  Dice fixed(conversion.pointSeed);
  points->SetData(
      makeArray(conversion.pointSeed > 0 ? fixed : dice, "Points", conversion.pointType, 3, count, 0, 4));
  std::array<vtkNew<vtkCellArray>, 4> cells;
  if (isTidy(conversion.shape)) {
    gatherAtLattice(points, conversion.size);
    const bool isSurface = conversion.shape == Shape::Surface;
    cells[isSurface ? 2 : 3]->DeepCopy(simplicesOf(conversion.size, isSurface));
  }
  for (vtkIdType n = 0; n + 3 < count && !isTidy(conversion.shape); ++n) {
    const vtkIdType ids[] = {n, n + 1, n + 2, n + 3};
    cells[n % 4]->InsertNextCell(n % 4 + 1, ids);
  }
  vtkSmartPointer<vtkPointSet> set;
  if (conversion.shape == Shape::Structured || conversion.shape == Shape::Curvilinear) {
    auto grid = vtkSmartPointer<vtkStructuredGrid>::New();
    grid->SetExtent(extent);
    set = grid;
  } else if (conversion.shape == Shape::Unstructured || conversion.shape == Shape::Tetrahedra) {
    auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
    grid->SetCells(VTK_TETRA, cells[3]);
    set = grid;
  } else {
    auto polygons = vtkSmartPointer<vtkPolyData>::New();
    polygons->SetVerts(cells[0]);
    polygons->SetLines(cells[1]);
    polygons->SetPolys(cells[2]);
    polygons->SetStrips(cells[3]);
    set = polygons;
  }
  set->SetPoints(points);
  return set;
}

Data makeData(Dice& dice, const Recipe& conversion) {
  if (conversion.shape == Shape::Table) {
    auto table = vtkSmartPointer<vtkTable>::New();
    table->AddColumn(makeArray(dice, "Dye", VTK_FLOAT, 1, conversion.size[0], 0, 1));
    return table;
  }
  const vtkSmartPointer<vtkDataSet> data = makeGeometry(dice, conversion);
  addArrays(dice, data, conversion.valueType);
  return data;
}

/// Puts a wild number in one place, or in all.
std::string spoilValues(Dice& dice, vtkDataArray* array) {
  if (array == nullptr || array->GetNumberOfValues() == 0) return "";
  if (array->GetDataType() != VTK_FLOAT && array->GetDataType() != VTK_DOUBLE) return "";
  const double value = dice.wildNumber();
  const bool fills = dice.oneIn(3);
  const int tuple = dice.below(array->GetNumberOfTuples());
  if (fills) array->Fill(value);
  array->SetComponent(tuple, dice.below(array->GetNumberOfComponents()), value);
  return concat(fills ? " all " : " one ", value);
}

std::string spoilGeometry(Dice& dice, vtkDataSet* data) {
  if (auto* set = vtkPointSet::SafeDownCast(data))
    return " points" + spoilValues(dice, set->GetPoints()->GetData());
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(data)) {
    vtkDataArray* axis = grid->GetYCoordinates();
    if (!dice.oneIn(3)) return " Y" + spoilValues(dice, axis);
    axis->SetNumberOfTuples(axis->GetNumberOfTuples() / 2);
    return " short Y";
  }
  auto* image = vtkImageData::SafeDownCast(data);
  const double value = dice.wildNumber();
  switch (dice.below(4)) {
    case 0:
      image->SetSpacing(1, value, 1);
      return concat(" Y spacing ", value);
    case 1:
      image->SetSpacing(value, value, value);
      return concat(" spacing ", value);
    case 2:
      image->SetOrigin(value, 0, 0);
      return concat(" origin ", value);
    default:
      image->SetDirectionMatrix(0, 1, 0, 1, value, 0, 0, 0, 1);
      return concat(" direction ", value);
  }
}

std::string spoilArray(Dice& dice, vtkDataSet* data) {
  vtkDataSetAttributes* arrays =
      data->GetAttributes(dice.oneIn(4) ? vtkDataObject::CELL : vtkDataObject::POINT);
  vtkDataArray* array = arrays->GetArray(dice.below(std::max(1, arrays->GetNumberOfArrays())));
  if (array == nullptr || array->GetName() == nullptr) return "";
  const std::string name = array->GetName();
  const vtkIdType tuples = array->GetNumberOfTuples();
  const auto replace = [&](int components, vtkIdType length) {
    arrays->AddArray(makeArray(dice, name.c_str(), VTK_FLOAT, components, length, 0, 1));
    return concat(" ", name, " ", length, "x", components);
  };
  switch (dice.below(9)) {
    case 0:
      arrays->RemoveArray(name.c_str());
      return " no " + name;
    case 1:
      array->SetName(nullptr);
      return " unnamed " + name;
    case 2:
      return replace(dice.among({1, 2, 4, 9}), tuples);
    case 3:
      return replace(array->GetNumberOfComponents(), dice.among<vtkIdType>({0, tuples / 2, tuples + 3}));
    case 4: {
      const vtkNew<vtkStringArray> words;
      words->SetName(name.c_str());
      words->SetNumberOfValues(tuples);
      arrays->RemoveArray(name.c_str());
      arrays->AddArray(words);
      return " text " + name;
    }
    default:
      return " " + name + spoilValues(dice, array);
  }
}

/// Form 0 has one block, 1 has a null block beside it, 2 has it twice, and 3 is partitioned.
Data wrap(vtkDataObject* data, int form) {
  if (form == 3) {
    auto partitions = vtkSmartPointer<vtkPartitionedDataSet>::New();
    partitions->SetPartition(0, data);
    return partitions;
  }
  auto blocks = vtkSmartPointer<vtkMultiBlockDataSet>::New();
  blocks->SetBlock(form == 0 ? 0 : 1, data);
  if (form == 2) blocks->SetBlock(0, data);
  return blocks;
}

class Player : public vtkDataObjectAlgorithm {
public:
  explicit Player(Input input) : input_(std::move(input)) {
    this->InitializeObjectBase();
    this->SetNumberOfInputPorts(0);
  }

private:
  int RequestDataObject(vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override {
    if (vtkDataObject::GetData(outputs) != nullptr) return 1;
    outputs->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(),
                                          vtk::TakeSmartPointer(input_.steps[0]->NewInstance()));
    return 1;
  }

  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override {
    vtkInformation* output = outputs->GetInformationObject(0);
    vtkInformation* first = input_.steps[0]->GetInformation();
    if (first->Has(vtkDataObject::DATA_EXTENT()) != 0)
      output->Set(Pipeline::WHOLE_EXTENT(), first->Get(vtkDataObject::DATA_EXTENT()), 6);
    if (input_.times.empty()) return 1;
    const double range[] = {input_.times.front(), input_.times.back()};
    output->Set(Pipeline::TIME_STEPS(), input_.times.data(), int(input_.times.size()));
    output->Set(Pipeline::TIME_RANGE(), range, 2);
    return 1;
  }

  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override {
    const double time = outputs->GetInformationObject(0)->Get(Pipeline::UPDATE_TIME_STEP());
    std::size_t step = 0;
    while (step + 1 < input_.times.size() && input_.times[step + 1] <= time) ++step;
    vtkDataObject* output = vtkDataObject::GetData(outputs);
    output->ShallowCopy(input_.steps[step]);
    if (!input_.times.empty())
      output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), input_.times[step]);
    return 1;
  }

  const Input input_;
};

}  // namespace

vtkSmartPointer<vtkAlgorithm> Input::makeSource() const {
  return vtk::TakeSmartPointer<vtkAlgorithm>(new Player(*this));
}

Input goodInput(Shape shape, std::array<int, 3> size, int steps) {
  Dice dice(1);
  Input input;
  for (int step = 0; step < steps; ++step) {
    input.steps.push_back(makeData(dice, {shape, size}));
    if (steps > 1) input.times.push_back(step);
  }
  return input;
}

Input randomInput(Dice& dice, Shape wanted) {
  Recipe conversion;
  conversion.shape = wanted == Shape::Image && dice.oneIn(3) ? Shape::Rectilinear : wanted;
  if (dice.oneIn(12)) conversion.shape = Shape(dice.below(int(Shape::Table) + 1));
  if (isTidy(wanted) && dice.oneIn(2))
    conversion.shape = dice.among({Shape::Polygons, Shape::Structured, Shape::Unstructured,
                                   Shape::Curvilinear, Shape::Tetrahedra, Shape::Surface});
  for (int& size : conversion.size) {
    size = dice.oneIn(90) ? 0 : dice.among({1, 2, 3, 4, 5, 9});
    // A large mesh is slow to prepare, and a thin lattice has no tetrahedra.
    if (isTidy(wanted) && !dice.oneIn(8)) size = std::clamp(size, 2, 5);
  }
  const bool isLarge = wanted == Shape::Image && dice.oneIn(30);
  if (isLarge) conversion.size = largeGrid;
  conversion.firstIndex = dice.among({0, 0, -3, 1000});
  conversion.valueType = dice.among({VTK_FLOAT, VTK_FLOAT, VTK_DOUBLE, VTK_DOUBLE, VTK_SHORT, VTK_BIT});
  conversion.pointType = dice.among({VTK_FLOAT, VTK_FLOAT, VTK_DOUBLE, VTK_DOUBLE, VTK_INT});
  conversion.pointSeed = dice.oneIn(3) ? 0 : 1 + dice.below(1000);

  Input input;
  input.isLarge = isLarge;
  input.description =
      concat("shape ", int(conversion.shape), " ", conversion.size[0], "x", conversion.size[1], "x",
             conversion.size[2], " types ", conversion.valueType, ",", conversion.pointType);
  if (dice.oneIn(3)) {
    input.times = {0, dice.oneIn(6) ? dice.wildNumber() : 0.4, 1};
    input.description += concat(" times 0,", input.times[1], ",1");
  }
  const int form = dice.below(32);
  if (form < 4) input.description += concat(" composite ", form);
  for (std::size_t step = 0; step < std::max<std::size_t>(1, input.times.size()); ++step) {
    std::string faults;
    if (step > 0 && dice.oneIn(16)) faults = concat(" width ", conversion.size[0] = dice.below(4));
    const Data data = makeData(dice, conversion);
    auto* set = vtkDataSet::SafeDownCast(data);
    while (set != nullptr && dice.oneIn(input.times.empty() ? 3 : 6))
      faults += dice.oneIn(4) ? spoilGeometry(dice, set) : spoilArray(dice, set);
    if (!faults.empty()) input.description += concat(" [step ", step, faults, "]");
    input.hasWildValues |= !faults.empty();
    input.steps.push_back(form < 4 ? wrap(data, form) : data);
  }
  return input;
}

}  // namespace kinema
