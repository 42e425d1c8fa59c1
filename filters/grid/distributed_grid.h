// A distributed grid stands for a grid whose pieces are on several ranks. It has the whole grid's geometry
// and its arrays' names and types, so every check, default and message comes out as it does on one rank. Its
// arrays are empty: a rank fetches the part that it needs.
#pragma once

#include <memory>

#include "core/ranks.h"
#include "grid/index_box.h"
#include "vtkDataArray.h"
#include "vtkDataSet.h"
#include "vtkSmartPointer.h"

namespace kinema {

/// Collective. `piece` is this rank's input, which may be empty. Throws Error unless the pieces make one
/// grid.
vtkSmartPointer<vtkDataSet> distributedGridOf(Ranks& ranks, vtkDataObject* piece);

// Boxes here are by VTK's index axes, and count from the whole grid's first sample.

/// This rank's piece, ghosts included.
IndexBox pieceIn(vtkDataSet* distributedGrid, bool onCells);

struct ArrayPart {
  vtkSmartPointer<vtkDataArray> array;
  IndexBox box;
  Buffer storage{};
};

/// Collective. Fetches at least the values over `wanted` of a distributed grid's array. The last part fetched
/// is reused if it is still held, and covers `wanted`, on every rank.
std::shared_ptr<const ArrayPart> fetchPart(vtkDataArray* distributed, const IndexBox& wanted);

/// Collective. Whether each piece is empty or one grid, and the blocks of a composite also fill one box
/// evenly.
bool piecesMakeOneGrid(Ranks& ranks, vtkDataObject* piece);

}  // namespace kinema
