#pragma once

#include <array>
#include <vector>

#include "filters/grid/grid_shape.h"
#include "grid/windows/halo.h"

namespace kinema {

inline constexpr std::array sideNames{"XMin", "XMax", "YMin", "YMax", "ZMin", "ZMax"};

/// What the user has said about a grid.
struct GridOptions {
  /// In the order XMin, XMax, YMin, YMax, ZMin, ZMax of the world.
  std::array<Boundary, 6> boundaries{};
  bool periodicEndsRepeat = false;
  bool isLongitudeLatitude = false;
  double timeScale = 1;
  double lengthScale = 1;
  std::vector<double> fillValues{};
  std::array<double, 3> anisotropy{1, 1, 1};

  /// Converts a velocity to the grid's units of length per unit of the input's time.
  double velocityScale() const { return timeScale / lengthScale; }
  /// Throws Error if an axis has just one periodic face.
  void checkPeriodicPairs() const;
};

/// Which of the factors along X, Y and Z holds along an axis. Throws Error if it lies between two that
/// differ.
double anisotropyAlong(const GridShape::IndexAxis& source, const std::array<double, 3>& factors);

/// A dataset's points or cells as the engine sees them. Values keep their order in memory: axes with one
/// sample are dropped, and an axis that descends is mirrored together with its velocity and its faces.
struct GridLayout {
  /// Throws Error if the options do not suit the shape.
  GridLayout(const GridShape& shape, bool onCells, const GridOptions& options);

  /// Makes `grid` this rank's window.
  void distribute(const Ranks& ranks, int haloWidth) { grid = windowOfRank(grid, ranks, haloWidth); }
  const Grid& wholeGrid() const { return grid.halo ? grid.halo->partition().whole() : grid; }

  /// Convert a box from the engine's axes to VTK's index axes, and back.
  IndexBox toIndexAxes(const IndexBox& box) const;
  IndexBox toEngineAxes(const IndexBox& box) const;
  /// The user's six values, from XMin to ZMax, on the engine's faces.
  FaceValues<double> toEngineFaces(const std::array<double, 6>& values) const;

  bool onCells;
  double velocityScale;
  std::vector<double> fillValues;
  Grid grid;
  /// The product of the widths along the dropped axes that are one cell thick, other than those in degrees.
  double depth = 1;
  /// For each of the engine's axes, VTK's index axis.
  std::array<int, 3> indexAxis{};
  /// For each of the engine's faces, its index among the user's six.
  std::array<std::array<int, 2>, 3> userFace{};
  /// Row a, dotted with a velocity in the world, gives the speed in mean spacings per unit of time along the
  /// engine's axis a. For longitude that is at the equator.
  std::array<std::array<double, 3>, 3> toGrid{};
};

}  // namespace kinema
