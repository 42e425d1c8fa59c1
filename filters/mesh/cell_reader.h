// Reads the points and cells of a mesh's blocks.
#pragma once

#include "filters/mesh/mesh_blocks.h"

namespace kinema {

struct ReadCells {
  CellList cells;
  /// For each cell, its index among those of all the blocks, as std::int32_t.
  Buffer sources;
};

struct CellChoice {
  int dimension = 3;
  /// Only this even part of the cells is read.
  int part = 0;
  int parts = 1;
  /// Whether to join the ends of a structured grid that goes all the way round in longitude.
  bool closesSeam = false;
};

/// Null if the dataset has none. Throws Error if it has too few.
const unsigned char* ghostFlagsOf(vtkDataSet* data, bool onCells);

/// The points of all the blocks, one block after another, as Vec3d in host memory.
Buffer readPoints(const std::vector<MeshBlock>& blocks);

/// Leaves out ghost cells, blanked cells, and those of another dimension. Throws Error if a cell is damaged.
ReadCells readCells(const std::vector<MeshBlock>& blocks, const CellChoice& choice);

/// How many of the blocks' points no cell of any dimension has. `cells` is as read from those blocks, and may
/// have more points and cells after theirs.
std::int64_t countLoosePoints(const std::vector<MeshBlock>& blocks, const CellList& cells);

/// The facets of this rank's patches, in the input's coordinates.
std::vector<PatchFacet> readPatches(const MeshBlocks& blocks);

}  // namespace kinema
