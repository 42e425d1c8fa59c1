#include "filters/grid/piece_description.h"

#include <algorithm>

#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/field_data.h"
#include "filters/grid/grid_shape.h"
#include "vtkCellData.h"
#include "vtkImageData.h"
#include "vtkMatrix3x3.h"
#include "vtkMultiProcessStream.h"
#include "vtkPointData.h"
#include "vtkRectilinearGrid.h"
#include "vtkUnsignedCharArray.h"

namespace kinema {
namespace {

/// Writes to a stream or reads from it, so that one function lists the members that are sent.
template <bool Reading>
struct Archive {
  vtkMultiProcessStream stream;

  template <class T>
  void pass(T& value) {
    if constexpr (Reading) {
      stream >> value;
    } else {
      stream << value;
    }
  }
  template <class T>
  void pass(std::array<T, 3>& values) {
    for (T& value : values) pass(value);
  }
  template <class T>
  void pass(std::vector<T>& values) {
    auto size = int(values.size());
    pass(size);
    values.resize(size);
    for (T& value : values) pass(value);
  }
  template <class... T>
  void passAll(T&... values) {
    (pass(values), ...);
  }
  void pass(ArrayDescription& a) { passAll(a.name, a.onCells, a.dataType, a.attribute, a.componentNames); }
  void pass(PieceDescription& p) {
    passAll(p.arrays, p.texts, p.points.begin, p.points.end, p.ownPoints.begin, p.ownPoints.end,
            p.imagePlacement, p.coordinates, p.coordinateTypes);
  }
};

bool hidesSomething(vtkAbstractArray* ghosts, bool onCells) {
  auto* flags = vtkUnsignedCharArray::SafeDownCast(ghosts);
  const int hidden = onCells ? int(vtkDataSetAttributes::HIDDENCELL) : int(vtkDataSetAttributes::HIDDENPOINT);
  return flags == nullptr ||
         std::any_of(flags->Begin(), flags->End(), [&](unsigned char flag) { return (flag & hidden) != 0; });
}

void describeArrays(vtkDataSetAttributes* attributes, bool onCells, std::vector<ArrayDescription>& arrays) {
  for (int n = 0; n < attributes->GetNumberOfArrays(); ++n) {
    vtkAbstractArray* array = attributes->GetAbstractArray(n);
    ArrayDescription found{
        textOf(array->GetName()), onCells, array->GetDataType(), attributes->IsArrayAnAttribute(n), {}};
    if (found.name == vtkDataSetAttributes::GhostArrayName() && !hidesSomething(array, onCells)) continue;
    for (int c = 0; c < array->GetNumberOfComponents(); ++c)
      found.componentNames.push_back(textOf(array->GetComponentName(c)));
    arrays.push_back(found);
  }
}

/// A filter upstream may have left wrong values in the ghost layers, so those are never read.
IndexBox withoutGhosts(const IndexBox& points, vtkUnsignedCharArray* ghosts) {
  IndexBox cells = points;
  for (int a = 0; a < 3; ++a) cells.end[a] -= points.size(a) > 1 ? 1 : 0;
  if (ghosts == nullptr || ghosts->GetNumberOfValues() != cells.count()) return points;
  const auto isOwn = [](unsigned char flag) { return (flag & vtkDataSetAttributes::DUPLICATECELL) == 0; };
  const auto first = std::find_if(ghosts->Begin(), ghosts->End(), isOwn);
  if (first == ghosts->End()) return {};
  const auto last = std::find_if(std::reverse_iterator(ghosts->End()), std::reverse_iterator(first), isOwn);
  IndexBox own{cells.sampleAt(first - ghosts->Begin()), cells.sampleAt(last.base() - 1 - ghosts->Begin())};
  for (int a = 0; a < 3; ++a) own.end[a] += points.size(a) > 1 ? 2 : 1;
  return own;
}

void describeGrid(vtkDataSet* grid, PieceDescription& piece) {
  auto* image = vtkImageData::SafeDownCast(grid);
  auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid);
  if (image == nullptr && rectilinear == nullptr) return;
  const int* extent = image != nullptr ? image->GetExtent() : rectilinear->GetExtent();
  piece.points = boxOfExtent(extent);
  piece.ownPoints = withoutGhosts(piece.points, grid->GetCellGhostArray());
  if (image != nullptr) {
    std::vector<double>& placement = piece.imagePlacement;
    std::copy_n(image->GetOrigin(), 3, std::back_inserter(placement));
    std::copy_n(image->GetSpacing(), 3, std::back_inserter(placement));
    std::copy_n(image->GetDirectionMatrix()->GetData(), 9, std::back_inserter(placement));
    return;
  }
  const std::array arrays{rectilinear->GetXCoordinates(), rectilinear->GetYCoordinates(),
                          rectilinear->GetZCoordinates()};
  for (int a = 0; a < 3; ++a) {
    if (arrays[a] == nullptr) continue;
    piece.coordinateTypes[a] = arrays[a]->GetDataType();
    piece.coordinates[a].resize(std::min<vtkIdType>(arrays[a]->GetNumberOfTuples(), piece.points.size(a)));
    readComponent(arrays[a], 0, 0, std::int64_t(piece.coordinates[a].size()), piece.coordinates[a].data());
  }
}

}  // namespace

vtkSmartPointer<vtkAbstractArray> ArrayDescription::makeArray() const {
  auto array = vtk::TakeSmartPointer(
      vtkAbstractArray::CreateArray(dataType == VTK_BIT ? VTK_UNSIGNED_CHAR : dataType));
  if (!name.empty()) array->SetName(name.c_str());
  array->SetNumberOfComponents(int(componentNames.size()));
  for (int c = 0; c < int(componentNames.size()); ++c) {
    if (!componentNames[c].empty()) array->SetComponentName(c, componentNames[c].c_str());
  }
  return array;
}

std::vector<std::optional<PieceDescription>> describePieces(Ranks& ranks, vtkDataSet* piece) {
  std::vector<unsigned char> own;
  if (piece != nullptr) {
    PieceDescription description;
    for (int n = 0; n < piece->GetFieldData()->GetNumberOfArrays(); ++n) {
      const std::string name = textOf(piece->GetFieldData()->GetArrayName(n));
      if (const std::string text = fieldText(piece, name.c_str()); !text.empty())
        description.texts.insert(description.texts.end(), {name, text});
    }
    describeArrays(piece->GetPointData(), false, description.arrays);
    describeArrays(piece->GetCellData(), true, description.arrays);
    describeGrid(piece, description);
    Archive<false> archive;
    archive.pass(description);
    archive.stream.GetRawData(own);
  }
  std::vector<std::optional<PieceDescription>> pieces;
  for (const std::string& bytes : ranks.gatherBytes({own.begin(), own.end()})) {
    std::optional<PieceDescription>& next = pieces.emplace_back();
    if (bytes.empty()) continue;
    Archive<true> archive;
    archive.stream.SetRawData(std::vector<unsigned char>(bytes.begin(), bytes.end()));
    archive.pass(next.emplace());
  }
  return pieces;
}

std::vector<ArrayDescription> arraysOfAll(const std::vector<std::optional<PieceDescription>>& pieces) {
  std::vector<ArrayDescription> all;
  for (const std::optional<PieceDescription>& piece : pieces) {
    if (!piece) continue;
    for (const ArrayDescription& array : piece->arrays) {
      const auto isSame = [&](const auto& known) {
        return known.name == array.name && known.onCells == array.onCells;
      };
      if (std::none_of(all.begin(), all.end(), isSame)) all.push_back(array);
    }
  }
  return all;
}

}  // namespace kinema
