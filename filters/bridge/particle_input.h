// A grid's place in the world, and seeds, as the particle solver wants them.
#pragma once

#include "bridge/grid_medium.h"
#include "solvers/particle_problem.h"
#include "vtkSmartPointer.h"

class vtkFieldData;
class vtkImageData;

namespace kinema {

/// The longest time and the farthest coordinate, which leaves Single room for laps of a periodic grid.
constexpr double largestTraced = 1e30;

/// On the samples that the velocity is on.
GridLayout particleLayout(vtkDataSet* grid, const GridShape& shape, const VectorSelection& velocity,
                          const GridOptions& options);

Placement placementOf(vtkDataSet* grid, const GridShape& shape, const GridLayout& layout);

/// Three numbers a point.
template <class Real>
Buffer uploadSeeds(Device& device, vtkDataArray* points);

/// Gives `image` the grid's bounds, with `refinement` times its cells along each axis.
void refineGrid(vtkDataSet* grid, const GridShape& shape, int refinement, vtkImageData* image);

/// Gives `piece` one rank's part of `whole`, which may be empty, with ghost arrays if it has ghost levels.
/// Returns its points.
IndexBox cutPiece(vtkImageData* whole, const Ranks& ranks, int ghostLevels, vtkImageData* piece);

SeedLattice latticeOf(vtkImageData* image, const Grid& grid, const Placement& placement);

/// A copy of a host buffer of bytes.
vtkSmartPointer<vtkDataArray> byteArray(const Buffer& bytes, int type, const char* name);

/// Whether one step of a float, at the grid's bounds, is over a thousandth of a cell.
bool isTooFineForSingle(vtkDataSet* grid, const Placement& placement);

/// What a copy of one tuple of every array takes.
double bytesInATuple(vtkFieldData* arrays);

}  // namespace kinema
