// Finds the signs that a velocity, its coordinates and its times are in units that disagree.
#pragma once

#include <string>

#include "filters/grid/subsample.h"

class vtkDataObject;

namespace kinema {

/// What is known about a velocity's file that its dataset does not show.
struct UnitClues {
  /// The names that the file gives its X and Y; empty if they are unknown.
  std::array<std::string, 2> axisNames{};
  /// The usual gap between the velocity's time steps; 0 if it is steady.
  double timeStep = 0;
  bool timesAreTheFiles = true;
};

struct DomainExtent {
  std::array<std::array<double, 2>, 3> bounds;
  double spacing;  ///< a grid's widest, or a mesh's typical one; in metres on a sphere
};

/// Whether X and Y seem to be longitude and latitude. `axisNames` is as in UnitClues, and `array` names one
/// that lies on them.
bool looksLikeDegrees(const std::array<std::array<double, 2>, 3>& bounds,
                      const std::array<std::string, 2>& axisNames, const std::string& array);

DomainExtent extentOf(const GridShape& shape, const GridOptions& options);

/// `grid` has the field data in which readers put units, such as `time_units`.
std::vector<std::string> reviewUnits(vtkDataObject* grid, const DomainExtent& extent,
                                     const GridOptions& options,
                                     const std::vector<SubsampledComponent>& columns, const UnitClues& clues);

/// How to exchange a grid's X and Y, as a sentence.
extern const char* const howToSwapAxes;

}  // namespace kinema
