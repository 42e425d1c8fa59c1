// Any input's cells as the engine's bins.
#pragma once

#include <array>
#include <memory>

#include "concentration/concentration.h"

class vtkDataObject;
class vtkDataSet;

namespace kinema {

class PreparedMesh;

/// Ends the message about an input that has no cells to count in.
inline constexpr const char* needOfCells =
    "a concentration needs cells with an area or a volume. Make Input the grid, mesh or surface, and "
    "Particles "
    "the points. To give a line an area, apply Linear Extrusion.";

struct InputCells {
  std::shared_ptr<Bins> bins;
  std::shared_ptr<PreparedMesh> mesh;  ///< null for a grid
  /// The blocks whose cells the bins number, one block after another. They last as long as the input.
  std::vector<vtkDataSet*> blocks;
  std::array<std::array<double, 2>, 3> bounds{};  ///< of all ranks
  /// Whether every rank has the whole input, and this one leaves it to the first.
  bool isCopy = false;
};

/// Collective. Reuses what `earlier` has prepared if the mesh is the same.
InputCells cellsOf(Ranks& ranks, vtkDataObject* piece, bool isLongitudeLatitude, const InputCells& earlier);

GhostCells ghostCellsOf(const std::vector<vtkDataSet*>& blocks, bool isLongitudeLatitude);

}  // namespace kinema
