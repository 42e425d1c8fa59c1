// Any input's cells as the engine's bins.
#pragma once

#include <array>
#include <memory>

#include "concentration/concentration.h"

class vtkDataObject;
class vtkDataSet;

namespace kinema {

class PreparedMesh;

inline constexpr const char* hasOnlyPoints =
    "The input has only points, and a concentration needs cells with a volume, an area or a length. Make "
    "Input the grid, mesh or surface, and Particles the points.";

struct InputCells {
  std::shared_ptr<CellBins> bins;
  std::shared_ptr<PreparedMesh> mesh;  ///< null for a grid
  /// The blocks whose cells the bins number, one block after another. They last as long as the input.
  std::vector<vtkDataSet*> blocks;
  std::array<std::array<double, 2>, 3> bounds{};  ///< of all ranks
  /// Whether every rank has the whole input, and this one leaves it to the first.
  bool isCopy = false;
};

/// Collective. Reuses what `earlier` has prepared if the mesh is the same.
InputCells inputCellsOf(Ranks& ranks, vtkDataObject* piece, bool isLongitudeLatitude,
                        const InputCells& earlier);

GhostCells ghostCellsOf(const std::vector<vtkDataSet*>& blocks, bool isLongitudeLatitude);

}  // namespace kinema
