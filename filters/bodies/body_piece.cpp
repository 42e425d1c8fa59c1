#include "filters/bodies/body_piece.h"

#include "filters/arrays/attributes.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/points.h"
#include "filters/grid/piece_description.h"
#include "filters/parallel/distinct_points.h"
#include "vtkCellData.h"
#include "vtkIdList.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"
#include "vtkUnsignedCharArray.h"

namespace kinema {
namespace {

vtkSmartPointer<vtkDataSet> withNoPoints(const std::vector<ArrayDescription>& arrays) {
  const auto empty = vtkSmartPointer<vtkPolyData>::New();
  for (const ArrayDescription& array : arrays) {
    vtkDataSetAttributes* attributes = attributesOf(empty, array.onCells);
    const int index = attributes->AddArray(array.makeArray());
    if (array.attribute >= 0) attributes->SetActiveAttribute(index, array.attribute);
  }
  return empty;
}

}  // namespace

BodyPiece::BodyPiece(Ranks& ranks, vtkDataObject* input) : ranks_(ranks) {
  if (ranks.isAlone() || !isEmpty(input)) data_ = onlyDataSet(input);
  hasDoublePoints_ = ranks.any(data_ != nullptr && kinema::hasDoublePoints(data_));
  arraysOfAllRanks_ = ranks.isAlone() ? data_ : withNoPoints(arraysOfAll(describePieces(ranks, data_)));
  if (data_ != nullptr) return;
  data_ = arraysOfAllRanks_;
  data_->SetFieldData(input->GetFieldData());
}

BodyArrays BodyPiece::findArrays(const BodySelections& chosen) const {
  return findBodyArrays(data_, arraysOfAllRanks_, chosen);
}

void BodyPiece::dropRepeats(const BodyArrays& arrays) {
  requireWholeArrays(data_->GetPointData(), data_->GetNumberOfPoints(), "points");
  PointBlock block{data_, {{arrays.mass.array, 0}, {arrays.softening.array, 0}, {arrays.radius.array, 0}}};
  for (const auto& axis : arrays.velocity.components) block.traits.emplace_back(axis.found.array, axis.index);
  const DistinctPoints distinct = findDistinctPoints(ranks_, {block});
  warning_ = distinct.warning("The input");
  if (ranks_.isAlone() && distinct.isDropped.front().empty()) return;
  const vtkIdType count = distinct.isWholeOnEveryRank && ranks_.rank() > 0 ? 0 : data_->GetNumberOfPoints();
  const vtkNew<vtkIdList> kept;
  for (vtkIdType point = 0; point < count; ++point) {
    if (distinct.keeps(0, point)) kept->InsertNextId(point);
  }
  keepOnly(kept);
}

void BodyPiece::keepOnly(vtkIdList* points) {
  const bool keepsAll = points->GetNumberOfIds() == data_->GetNumberOfPoints();
  const auto kept = vtkSmartPointer<vtkPolyData>::New();
  const auto ofKept = [&](vtkAbstractArray* array) {
    return keepsAll ? vtkSmartPointer<vtkAbstractArray>(array) : tuplesOf(array, points);
  };
  borrowCoordinates(kept, vtkDataArray::SafeDownCast(ofKept(coordinatesOf(data_))));
  vtkPointData* arrays = data_->GetPointData();
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = arrays->GetAbstractArray(index);
    // The description of all ranks' arrays includes the ghost array only if it hides some point.
    const bool flagsNothing =
        array == data_->GetPointGhostArray() && arraysOfAllRanks_->GetPointGhostArray() == nullptr;
    if (flagsNothing) continue;
    const int added = kept->GetPointData()->AddArray(ofKept(array));
    const int attribute = arrays->IsArrayAnAttribute(index);
    if (attribute >= 0) kept->GetPointData()->SetActiveAttribute(added, attribute);
  }
  kept->SetFieldData(data_->GetFieldData());
  data_ = kept;
}

}  // namespace kinema
