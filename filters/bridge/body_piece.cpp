#include "bridge/body_piece.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "bridge/arrays.h"
#include "bridge/composite.h"
#include "bridge/piece_description.h"
#include "bridge/points.h"
#include "runtime/rank_lists.h"
#include "runtime/thread_pool.h"
#include "vtkCellData.h"
#include "vtkIdList.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"
#include "vtkUnsignedCharArray.h"

namespace kinema {
namespace {

constexpr std::int64_t pointsInATask = 16384;

/// Long enough that no two different bodies share one.
using Fingerprint = std::array<std::uint64_t, 2>;

void addTo(Fingerprint& print, double value) {
  value += 0.0;  // -0 is 0
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  constexpr Fingerprint factors{0xBF58476D1CE4E5B9U, 0x94D049BB133111EBU};
  for (int half = 0; half < 2; ++half) {
    print[half] ^= bits;
    for (int round = 0; round < 3; ++round)
      print[half] = (print[half] ^ print[half] >> 31U) * factors[half] + 1;
  }
}

/// The last piece of a sphere or a cone meets the first at sin 2π, which is not quite 0.
void addTo(Fingerprint& print, const Vec3d& place) {
  const double noise = 1e-14 * largestMagnitude(place);
  for (int axis = 0; axis < 3; ++axis) addTo(print, std::fabs(place[axis]) < noise ? 0 : place[axis]);
}

std::vector<Fingerprint> fingerprintsOf(vtkDataSet* data, const BodyArrays& arrays) {
  const vtkSmartPointer<vtkDataArray> coordinates = coordinatesOf(data);
  std::vector<std::pair<vtkDataArray*, int>> columns;
  // A regular grid has one point at a place, whatever values its pieces give it.
  if (data->IsA("vtkPointSet") != 0) {
    columns.emplace_back(arrays.mass.array, 0);
    columns.emplace_back(data->GetPointData()->GetGlobalIds(), 0);
    for (const auto& axis : arrays.velocity.components) columns.emplace_back(axis.found.array, axis.index);
  }
  std::vector<Fingerprint> prints(data->GetNumberOfPoints());
  parallelForRanges(data->GetNumberOfPoints(), pointsInATask, [&](std::int64_t begin, std::int64_t end) {
    std::vector<double> values(end - begin);
    std::vector<Vec3d> places(end - begin);
    for (int axis = 0; axis < 3; ++axis) {
      readComponent(coordinates, axis, begin, end - begin, values.data());
      for (std::size_t index = 0; index < places.size(); ++index) places[index][axis] = values[index];
    }
    for (std::int64_t point = begin; point < end; ++point) addTo(prints[point], places[point - begin]);
    for (const auto& [array, component] : columns) {
      if (array == nullptr || array->GetNumberOfTuples() < end) continue;
      readComponent(array, component, begin, end - begin, values.data());
      for (std::int64_t point = begin; point < end; ++point) addTo(prints[point], values[point - begin]);
    }
  });
  return prints;
}

/// Whether a lower rank has each fingerprint too. Equal ones meet on the rank that they name.
std::vector<char> findRepeats(Ranks& ranks, const std::vector<Fingerprint>& own) {
  std::vector<int> judges(own.size());
  for (std::size_t point = 0; point < own.size(); ++point)
    judges[point] = int((own[point][0] >> 32U) % ranks.size());
  const Delivery delivery(ranks, judges);
  const std::vector<Fingerprint> prints = delivery.carry(own.data());
  std::vector<std::pair<Fingerprint, std::int64_t>> sorted(prints.size());
  for (std::size_t arrival = 0; arrival < prints.size(); ++arrival)
    sorted[arrival] = {prints[arrival], arrival};
  std::sort(sorted.begin(), sorted.end());

  const std::vector<std::int64_t>& starts = delivery.arrivalStarts();
  std::vector<char> repeats(prints.size());
  std::int64_t endOfLowestRank = 0;
  for (std::size_t place = 0; place < sorted.size(); ++place) {
    const auto& [print, arrival] = sorted[place];
    if (place == 0 || print != sorted[place - 1].first)
      endOfLowestRank = *std::upper_bound(starts.begin(), starts.end(), arrival);
    repeats[arrival] = char(arrival >= endOfLowestRank);
  }
  return delivery.carryBack(std::move(repeats));
}

vtkSmartPointer<vtkDataSet> withNoPoints(const std::vector<ArrayDescription>& arrays) {
  const auto empty = vtkSmartPointer<vtkPolyData>::New();
  for (const ArrayDescription& array : arrays) {
    vtkDataSetAttributes* attributes =
        empty->GetAttributes(array.onCells ? vtkDataObject::CELL : vtkDataObject::POINT);
    const int index = attributes->AddArray(array.makeArray());
    if (array.attribute >= 0) attributes->SetActiveAttribute(index, array.attribute);
  }
  return empty;
}

vtkSmartPointer<vtkAbstractArray> tuplesOf(vtkAbstractArray* array, vtkIdList* points) {
  auto chosen = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(array->GetDataType()));
  chosen->SetName(array->GetName());
  chosen->SetNumberOfComponents(array->GetNumberOfComponents());
  chosen->CopyComponentNames(array);
  chosen->SetNumberOfTuples(points->GetNumberOfIds());
  array->GetTuples(points, chosen);
  return chosen;
}

}  // namespace

BodyPiece::BodyPiece(Ranks& ranks, vtkDataObject* input) : ranks_(ranks) {
  if (ranks.isAlone() || !isEmpty(input)) data_ = onlyDataSet(input);
  hasDoublePoints_ = ranks.any(data_ != nullptr && kinema::hasDoublePoints(data_));
  outline_ = ranks.isAlone() ? data_ : withNoPoints(arraysOfAll(describePieces(ranks, data_)));
  if (data_ != nullptr) return;
  data_ = outline_;
  data_->SetFieldData(input->GetFieldData());
}

BodyArrays BodyPiece::findArrays(const ArraySelection& mass, const VectorSelection& velocity) const {
  return findBodyArrays(data_, outline_, mass, velocity);
}

void BodyPiece::dropRepeats(const BodyArrays& arrays) {
  const vtkIdType count = data_->GetNumberOfPoints();
  if (ranks_.isAlone()) return;
  const vtkNew<vtkIdList> kept;
  kept->SetNumberOfIds(count);
  std::iota(kept->begin(), kept->end(), 0);
  if (ranks_.sum(count > 0 ? 1 : 0) > 1) {
    vtkUnsignedCharArray* ghosts = data_->GetPointGhostArray();
    std::vector<Fingerprint> prints = fingerprintsOf(data_, arrays);
    const auto dropIf = [&](const auto& goes) {
      vtkIdType staying = 0;
      for (vtkIdType place = 0; place < kept->GetNumberOfIds(); ++place) {
        if (goes(place)) continue;
        prints[staying] = prints[place];
        kept->SetId(staying++, kept->GetId(place));
      }
      prints.resize(staying);
      kept->SetNumberOfIds(staying);
    };
    if (ghosts != nullptr && ghosts->GetNumberOfValues() == count) {
      dropIf([&](vtkIdType point) {
        return (ghosts->GetValue(point) & vtkDataSetAttributes::DUPLICATEPOINT) != 0;
      });
    }
    const std::vector<char> repeats = findRepeats(ranks_, prints);
    dropIf([&](vtkIdType place) { return repeats[place] != 0; });
  }
  keepOnly(kept);
}

void BodyPiece::keepOnly(vtkIdList* points) {
  const bool keepsAll = points->GetNumberOfIds() == data_->GetNumberOfPoints();
  const auto kept = vtkSmartPointer<vtkPolyData>::New();
  const auto ofKept = [&](vtkAbstractArray* array) {
    return keepsAll ? vtkSmartPointer<vtkAbstractArray>(array) : tuplesOf(array, points);
  };
  setCoordinates(kept, vtkDataArray::SafeDownCast(ofKept(coordinatesOf(data_))));
  vtkPointData* arrays = data_->GetPointData();
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = arrays->GetAbstractArray(index);
    // The outline has ghost flags only if they hide something.
    const bool flagsNothing =
        array == data_->GetPointGhostArray() && outline_->GetPointGhostArray() == nullptr;
    if (flagsNothing || array->GetNumberOfTuples() < data_->GetNumberOfPoints()) continue;
    const int added = kept->GetPointData()->AddArray(ofKept(array));
    const int attribute = arrays->IsArrayAnAttribute(index);
    if (attribute >= 0) kept->GetPointData()->SetActiveAttribute(added, attribute);
  }
  kept->SetFieldData(data_->GetFieldData());
  data_ = kept;
}

}  // namespace kinema
