#include "filters/particles/seed_points.h"

#include <algorithm>

#include "core/error.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/points.h"
#include "filters/grid/piece_description.h"
#include "filters/parallel/distinct_points.h"
#include "particles/seed_owners.h"
#include "vtkDoubleArray.h"
#include "vtkIdList.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

struct Block {
  vtkDataSet* data;
  vtkSmartPointer<vtkDataArray> coordinates;
  std::vector<bool> isKept;
};

std::vector<Block> blocksToJoin(const std::vector<vtkDataSet*>& datasets, const DistinctPoints& distinct) {
  std::vector<Block> blocks;
  for (std::size_t b = 0; b < datasets.size(); ++b) {
    Block& block = blocks.emplace_back(Block{datasets[b], coordinatesOf(datasets[b]), distinct.isDropped[b]});
    block.isKept.resize(block.data->GetNumberOfPoints());
    block.isKept.flip();
  }
  return blocks;
}

std::int64_t countKept(const std::vector<Block>& blocks) {
  std::int64_t count = 0;
  for (const Block& block : blocks) count += std::count(block.isKept.begin(), block.isKept.end(), true);
  return count;
}

void keepOnly(const SeedRange& part, std::vector<Block>& blocks) {
  std::int64_t seed = 0;
  for (Block& block : blocks) {
    for (auto&& isKept : block.isKept) {
      if (!isKept) continue;
      isKept = seed >= part.first && seed < part.first + part.count;
      ++seed;
    }
  }
}

vtkAbstractArray* findIn(const Block& block, const ArrayDescription& wanted) {
  vtkPointData* arrays = block.data->GetPointData();
  vtkAbstractArray* array = wanted.name.empty() && wanted.attribute >= 0
                                ? arrays->GetAbstractAttribute(wanted.attribute)
                                : arrays->GetAbstractArray(wanted.name.c_str());
  const bool fits = array != nullptr && array->GetDataType() == wanted.dataType &&
                    array->GetNumberOfComponents() == int(wanted.componentNames.size()) &&
                    array->GetNumberOfTuples() == block.data->GetNumberOfPoints();
  return fits ? array : nullptr;
}

/// Collective. Fills in the coordinates and the arrays.
void join(Ranks& ranks, const std::vector<Block>& blocks, SeedPoints& seeds) {
  std::vector<vtkNew<vtkIdList>> kept(blocks.size());
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    for (vtkIdType n = 0; n < blocks[b].data->GetNumberOfPoints(); ++n) {
      if (blocks[b].isKept[n]) kept[b]->InsertNextId(n);
    }
  }
  const std::int64_t count = countKept(blocks);
  const auto fill = [&](vtkAbstractArray* joined, const auto& sourceIn) {
    joined->SetNumberOfTuples(count);
    vtkIdType next = 0;
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      vtkAbstractArray* source = sourceIn(blocks[b]);
      for (const vtkIdType n : *kept[b]) joined->SetTuple(next++, n, source);
    }
  };
  seeds.coordinates = vtkSmartPointer<vtkDoubleArray>::New();
  seeds.coordinates->SetNumberOfComponents(3);
  fill(seeds.coordinates, [](const Block& block) { return block.coordinates.Get(); });

  for (const ArrayDescription& array :
       arraysOfAll(describePieces(ranks, blocks.empty() ? nullptr : blocks.front().data))) {
    const auto sourceIn = [&](const Block& block) { return findIn(block, array); };
    if (array.onCells || ranks.any(!std::all_of(blocks.begin(), blocks.end(), sourceIn))) continue;
    const vtkSmartPointer<vtkAbstractArray> joined = array.makeArray();
    fill(joined, sourceIn);
    const int index = seeds.arrays->AddArray(joined);
    if (array.attribute >= 0) seeds.arrays->SetActiveAttribute(index, array.attribute);
  }
}

}  // namespace

SeedPoints seedPointsOf(Ranks& ranks, vtkDataObject* piece) {
  std::vector<vtkDataSet*> datasets;
  if (!isEmpty(piece)) datasets = blocksOf(piece);
  if (!isEmpty(piece) && datasets.empty()) datasets = {onlyDataSet(piece)};  // throws, with advice
  for (vtkDataSet* data : datasets)
    requireWholeArrays(data->GetPointData(), data->GetNumberOfPoints(), "points");
  const auto isImplicit = [](vtkDataSet* data) { return vtkPointSet::SafeDownCast(data) == nullptr; };
  SeedPoints seeds{nullptr, vtkSmartPointer<vtkPointData>::New(), 0,
                   ranks.any(std::any_of(datasets.begin(), datasets.end(), hasDoublePoints)),
                   ranks.any(std::any_of(datasets.begin(), datasets.end(), isImplicit))};
  std::vector<PointBlock> given;
  given.reserve(datasets.size());
  for (vtkDataSet* data : datasets) given.push_back({data});
  const DistinctPoints distinct = findDistinctPoints(ranks, given);
  seeds.warning = distinct.warning("SeedSource");
  if (ranks.isAlone() && datasets.size() == 1 && distinct.isDropped.front().empty()) {
    seeds.coordinates = coordinatesOf(datasets.front());
    seeds.arrays->ShallowCopy(datasets.front()->GetPointData());
  } else {
    std::vector<Block> blocks = blocksToJoin(datasets, distinct);
    if (distinct.isWholeOnEveryRank) keepOnly(evenPart(countKept(blocks), ranks), blocks);
    join(ranks, blocks, seeds);
  }
  seeds.count = std::int64_t(ranks.sum(double(seeds.coordinates->GetNumberOfTuples())));
  if (seeds.count == 0) throw Error("Every point is a ghost. Remove the array vtkGhostType.");
  return seeds;
}

}  // namespace kinema
