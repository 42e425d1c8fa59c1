#include "filters/culling/block_trees.h"

#include <algorithm>

#include "core/error.h"
#include "filters/arrays/field_data.h"
#include "filters/culling/poly_mesh.h"
#include "vtkCellArray.h"
#include "vtkCompositeDataIterator.h"
#include "vtkDataObjectTree.h"
#include "vtkInformation.h"
#include "vtkNew.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

struct Leaf {
  vtkPolyData* data;
  std::string where;  ///< the start of a message about it
};

Error notPolygonal(const std::string& subject, vtkDataObject* data) {
  return Error("", subject, " is a ", data->GetClassName(), ", and Frustum Cull takes polygonal data. Apply ",
               data->IsA("vtkTable") != 0 ? "Table To Points" : "Extract Surface", " first.");
}

std::vector<Leaf> leavesOf(vtkDataObject* input) {
  if (auto* plain = vtkPolyData::SafeDownCast(input)) return {{plain, ""}};
  auto* composite = vtkDataObjectTree::SafeDownCast(input);
  if (composite == nullptr) throw notPolygonal("The input", input);
  std::vector<Leaf> leaves;
  const auto block = vtk::TakeSmartPointer(composite->NewIterator());
  for (block->InitTraversal(); block->IsDoneWithTraversal() == 0; block->GoToNextItem()) {
    vtkDataObject* data = block->GetCurrentDataObject();
    const char* name = block->HasCurrentMetaData() != 0
                           ? block->GetCurrentMetaData()->Get(vtkCompositeDataSet::NAME())
                           : nullptr;
    const std::string subject =
        name != nullptr ? concat("Block \"", name, "\"") : concat("Block ", block->GetCurrentFlatIndex());
    if (auto* polygons = vtkPolyData::SafeDownCast(data)) {
      leaves.push_back({polygons, subject + ": "});
    } else if (data->GetNumberOfElements(vtkDataObject::CELL) +
                   data->GetNumberOfElements(vtkDataObject::ROW) >
               0) {
      throw notPolygonal(subject, data);
    }
  }
  return leaves;
}

vtkMTimeType lastTouched(vtkPolyData* data) {
  vtkMTimeType time = data->GetMTime();
  for (vtkCellArray* cells : cellArraysOf(data)) {
    time = std::max({time, cells->GetMTime(), cells->GetOffsetsArray()->GetMTime(),
                     cells->GetConnectivityArray()->GetMTime()});
  }
  return time;
}

}  // namespace

MemoryNeed BlockTrees::needOf(vtkDataObject* input) {
  MemoryNeed need;
  double building = 0;
  for (const Leaf& leaf : leavesOf(input)) {
    const std::int64_t cells = firstCellsOf(leaf.data).back();
    need.working += meshBytes(leaf.data) + CellTree::keptBytes(cells);
    building = std::max(building, CellTree::temporaryBytes(cells));
  }
  need.working += building;
  return need;
}

bool BlockTrees::syncWithInput(vtkDataObject* input, vtkMTimeType editTime) {
  const std::vector<Leaf> leaves = leavesOf(input);
  std::map<const vtkPolyData*, Block> blocks;
  std::map<std::size_t, CellTree> trees;
  // The blocks are moved out first, so that an exception below leaves no stale entry.
  auto knownBlocks = std::exchange(blocks_, {});
  bool complete = device_ != nullptr;
  for (const Leaf& leaf : leaves) {
    if (blocks.count(leaf.data) != 0) continue;
    // A source may refill its arrays without marking them modified, so executing again counts as a change.
    const vtkMTimeType time = std::max({lastTouched(leaf.data), input->GetUpdateTime(), editTime});
    Block& block = blocks[leaf.data] = std::move(knownBlocks[leaf.data]);
    if (block.time != time) block = {time, geometryHash(leaf.data), mixedCellIds(leaf.data)};
    trees.insert(treeOfGeometry_.extract(block.geometry));
    complete = complete && trees.count(block.geometry) != 0;
  }
  blocks_ = std::move(blocks);
  treeOfGeometry_ = std::move(trees);
  return !complete;
}

void BlockTrees::build(Context& context, vtkDataObject* input) {
  const std::vector<Leaf> leaves = leavesOf(input);
  if (std::exchange(device_, &context.device()) != &context.device()) treeOfGeometry_.clear();
  for (std::size_t index = 0; index < leaves.size(); ++index) {
    const Leaf& leaf = leaves[index];
    const std::size_t geometry = blocks_.at(leaf.data).geometry;
    if (treeOfGeometry_.count(geometry) != 0) continue;
    context.setProgress(double(index) / double(leaves.size()));
    try {
      treeOfGeometry_.try_emplace(geometry, context, uploadMesh(context.device(), leaf.data));
    } catch (const Error& error) {
      throw Error("", leaf.where, error.what());
    }
    ++treesBuilt_;
  }
}

void BlockTrees::cull(Context& context, const Frustum& frustum, Keep keep, vtkDataObject* input,
                      vtkDataObject* output) {
  const auto cullBlock = [&](vtkPolyData* from, vtkPolyData* to) {
    const Block& block = blocks_.at(from);
    extractor_.extract(context, from, treeOfGeometry_.at(block.geometry).cull(context, frustum, keep),
                       block.mixedIds, to);
    passFieldData(from, to);
  };
  auto* composite = vtkDataObjectTree::SafeDownCast(input);
  if (composite == nullptr)
    return cullBlock(vtkPolyData::SafeDownCast(input), vtkPolyData::SafeDownCast(output));

  auto* culled = vtkDataObjectTree::SafeDownCast(output);
  culled->CopyStructure(composite);
  const auto block = vtk::TakeSmartPointer(composite->NewIterator());
  for (block->InitTraversal(); block->IsDoneWithTraversal() == 0; block->GoToNextItem()) {
    const vtkNew<vtkPolyData> part;
    if (auto* polygons = vtkPolyData::SafeDownCast(block->GetCurrentDataObject())) cullBlock(polygons, part);
    culled->SetDataSet(block, part);
  }
  passFieldData(input, output);
}

void BlockTrees::clear() {
  blocks_.clear();
  treeOfGeometry_.clear();
  device_ = nullptr;
  extractor_ = {};
}

}  // namespace kinema
