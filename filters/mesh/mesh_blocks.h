// Sorts an input's blocks into those that make the domain, and the patches that name its boundary.
#pragma once

#include <string>
#include <vector>

#include "core/ranks.h"
#include "mesh/cell_list.h"

class vtkDataArray;
class vtkDataObject;
class vtkDataSet;

namespace kinema {

struct MeshBlock {
  vtkDataSet* data;
  std::string name;  ///< empty if the input is no composite
  int patch = -1;
  /// In AMR, the boxes of finer blocks that overlap this one.
  std::vector<Bounds> covered{};

  /// "The block 'fluid'", or "The mesh".
  std::string subject() const;
};

/// This rank's blocks, which the input must outlive. The other members are the same on every rank.
struct MeshBlocks {
  std::vector<MeshBlock> domain;
  std::vector<MeshBlock> patches;
  int dimension = 0;
  std::vector<std::string> patchNames;
};

/// Collective. Throws Error if no cell has an area or a volume, unless `takesAnyDimension`.
MeshBlocks meshBlocksOf(Ranks& ranks, vtkDataObject* piece, bool takesAnyDimension = false);

/// Its cells, or its points.
std::int64_t countOf(vtkDataSet* data, bool onCells);

/// Null unless the dataset is an unstructured grid, the only kind that lists them.
vtkDataArray* listedCellTypesOf(vtkDataSet* data);

/// -1 for a type that VTK cannot make.
int dimensionOfCellType(int type);

/// The points along each index axis of an image, a rectilinear or a structured grid. False for any other.
bool structuredSizeOf(vtkDataSet* data, int size[3]);

}  // namespace kinema
