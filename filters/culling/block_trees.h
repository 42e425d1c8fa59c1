#pragma once

#include <map>
#include <vector>

#include "core/devices/device_choice.h"
#include "culling/cell_tree.h"
#include "filters/culling/cell_extraction.h"

class vtkDataObject;

namespace kinema {

/// A tree for each vtkPolyData of an input, kept for as long as its points and cells have the same values.
class BlockTrees {
public:
  /// Drops the trees that `input` does not need, and returns whether it needs a `build`. An input whose
  /// modification times are unchanged is not read. `editTime` is the upstream pipeline's. Throws Error unless
  /// the input is polygonal data, or a composite of it.
  bool syncWithInput(vtkDataObject* input, vtkMTimeType editTime);

  static MemoryNeed needOf(vtkDataObject* input);

  /// For the adopted input: builds the trees that are not yet on the context's device.
  void build(Context& context, vtkDataObject* input);

  /// For the adopted input. `output` is of the same class.
  void cull(Context& context, const Frustum& frustum, Keep keep, vtkDataObject* input, vtkDataObject* output);

  void clear();

  std::int64_t treesBuilt() const { return treesBuilt_; }

private:
  struct Block {
    vtkMTimeType time = 0;
    std::size_t geometry = 0;
    std::vector<vtkIdType> mixedIds;
  };

  /// The keys are never dereferenced. A new dataset at a reused address is told apart by its later time.
  std::map<const vtkPolyData*, Block> blocks_;
  std::map<std::size_t, CellTree> treeOfGeometry_;
  const Device* device_ = nullptr;
  CellExtractor extractor_;
  std::int64_t treesBuilt_ = 0;
};

}  // namespace kinema
