#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "grid/index_box.h"
#include "grid/lattice.h"

namespace kinema {

class Halo;
class MeshSamples;

/// Cut is where a window ends within the whole grid; see windows/grid_window.h.
enum class Boundary { ZeroGradient, FixedValue, Periodic, Cut };

/// One axis of a grid. Positions ascend with the index, and are in units of the mean spacing.
struct Axis {
  /// The most samples along one axis.
  static constexpr int longest = 1 << 30;

  int size = 1;
  /// A further sample is stored, which repeats the first across a periodic face.
  bool endRepeats = false;
  std::array<Boundary, 2> faces{};
  /// The points' positions; empty if they are 0, 1, 2, ...
  std::vector<double> nodes;
  /// Samples lie between the points, not on them.
  bool cellCentred = false;
  /// From the last point round to the first, on a periodic axis whose ends do not repeat.
  double seamGap = 1;
  /// The length of one unit in the world; for longitude, at the equator.
  double unitLength = 1;
  /// The factor on any diffusivity along this axis.
  double anisotropy = 1;
  /// Orders sweeps and faces, so that how a grid is stored does not change the result. 3 if unused.
  int worldAxis = 3;

  bool isLatitude = false;
  double firstLatitude = 0;  ///< in radians, at position 0
  double latitudePerUnit = 0;

  /// In a window: the whole axis, the index in it of the window's first sample, and the halo's width at each
  /// end.
  std::shared_ptr<const Axis> cutFrom;
  int first = 0;
  std::array<int, 2> halo{};

  const Axis& whole() const { return cutFrom ? *cutFrom : *this; }
  int stored() const { return size + (endRepeats ? 1 : 0); }
  bool isPeriodic() const { return faces[0] == Boundary::Periodic; }
  bool hasGhost(int side) const { return cellCentred && faces[side] == Boundary::FixedValue; }
  bool isPinned(int side) const {
    return faces[side] == Boundary::Cut || (!cellCentred && faces[side] == Boundary::FixedValue);
  }

  // These two take indices along the whole axis, even in a window.
  double node(int i) const { return nodes.empty() ? i : nodes[i]; }
  double centre(int i) const { return cellCentred ? (node(i) + node(i + 1)) / 2 : node(i); }

  // These take any i: past the ends they continue periodically, or repeat the outermost.
  /// The sample that i maps to: wrapped on a periodic axis, else clamped.
  int inside(int i) const;
  /// From sample i to sample i + 1.
  double gap(int i) const;
  /// The part of that gap that lies in sample i's own cell.
  double fraction(int i) const;
  /// The volume of sample i's cell; a point on a face that is not periodic owns half a cell.
  double volume(int i) const;
  /// The area of the face between samples i and i + 1.
  double area(int i) const;
  /// How much shorter than at the equator a degree of longitude is at sample i. Never 0.
  double shrinkage(int i) const;

private:
  double width(int i) const;
  double latitudeOfFace(int i) const;
};

/// A 2D grid uses axes 0 and 2, and a 1D grid axis 0. If one axis is latitude, axis 0 may be longitude.
struct Grid {
  std::array<Axis, 3> axes;
  bool startsWithLongitude = false;
  /// Null unless the grid is distributed over ranks and this is one rank's window.
  std::shared_ptr<const Halo> halo{};
  /// Null unless the samples are a mesh's. They then lie along axis 0, with other ranks' in its last halo,
  /// and the three axes hold the anisotropy along X, Y and Z.
  std::shared_ptr<const MeshSamples> mesh{};

  /// Evenly spaced points.
  static Grid uniform(const std::array<int, 3>& sizes, Boundary boundary);

  /// How many values an array on this grid has.
  std::int64_t count() const;
  bool isFlat() const { return axes[1].stored() == 1; }
  bool needsWideIndices() const;

  // These describe the whole grid, so that every window takes the same code path.
  bool isUneven() const;
  bool hasFixedValues() const;
  bool hasGhosts() const;

  bool isWindow() const { return axes[0].cutFrom || axes[1].cutFrom || axes[2].cutFrom; }
  /// In the whole grid's indices.
  IndexBox storedBox() const;
  IndexBox ownedBox() const;
  IndexBox wholeBox() const;

  Lattice lattice() const;
  /// With the repeated ends too.
  Lattice storedLattice() const;
};

}  // namespace kinema
