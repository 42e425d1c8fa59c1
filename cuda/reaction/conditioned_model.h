// Conditions enter a typed model as further inputs of its rates, so that stages, error control and the bound
// on the stiffness all see them.
#pragma once

#include "balance/balance_setup.h"

namespace kinema {

/// The arrays that one field's conditions come to. An Input::Kind::Term has the index `field`·count + plane.
namespace term {
enum Plane {
  gain,  ///< these two are for each unit of volume
  loss,
  /// Of the faces with a value that lie half a cell from their sample: their conductance for each unit of
  /// volume, their mean value, and that value's weight in a derivative along each of the world's axes.
  valueWeight,
  value,
  slopeX,
  slopeY,
  slopeZ,
  isHeld,
  heldValue,
  capacity,
  count
};
}  // namespace term

/// Row a, dotted with a step in the world, gives mean spacings along the grid's axis a.
using ToGrid = std::array<std::array<double, 3>, 3>;

/// Whether a grid's Fixed Value faces must be posed as conditions, which alone serve nested derivatives and
/// outputs.
bool needsFacesAsConditions(const equations::Model& model);

/// Whether the faces of a field's conditions may lie apart from their samples. On points only a solid's do.
bool facesLieApart(const BalanceSetup& setup, int field, const Grid& grid);

/// Fits the model's derivatives to the grid, fills in its members from `freeRates` on, and adds to its rates
/// the terms of the setup, in which the model's field n is `conditioned[n]`. `inputChanges` if the input has
/// several time steps. Throws Error if that takes too many arrays.
void addConditions(equations::Model& model, const BalanceSetup& setup, const std::vector<int>& conditioned,
                   const Grid& grid, const ToGrid& toGrid, bool inputChanges);

}  // namespace kinema
