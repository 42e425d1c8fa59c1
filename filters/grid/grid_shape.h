#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/vec3.h"
#include "grid/index_box.h"

class vtkDataObject;
class vtkDataSet;

namespace kinema {

inline Vec3d toVector(const std::array<double, 3>& v) {
  return {v[0], v[1], v[2]};
}

/// The image or rectilinear grid that `input` is or wraps. Throws an Error that says how to get one.
vtkDataSet* gridIn(vtkDataObject* input);

/// VTK's extents include their ends, and boxes do not.
inline IndexBox boxOfExtent(const int* extent) {
  return {{extent[0], extent[2], extent[4]}, {extent[1] + 1, extent[3] + 1, extent[5] + 1}};
}

/// The geometry of an image or a rectilinear grid, in one form and by VTK's index axes.
struct GridShape {
  struct IndexAxis {
    int points = 1;
    /// The first point's coordinate along the axis, and the mean step to the next, which may be negative.
    double first = 0;
    double spacing = 1;
    /// Each point's distance from the first in mean spacings; empty if they are evenly spaced.
    std::vector<double> nodes;
    /// The unit vector along which the coordinate grows.
    std::array<double, 3> direction{};
    /// The world axis nearest to `direction`. No two index axes share one.
    int worldAxis = 0;

    int samples(bool onCells) const { return onCells && points > 1 ? points - 1 : points; }
    double node(int i) const { return nodes.empty() ? i : nodes[i]; }
  };

  /// Throws Error if the geometry makes no sense.
  explicit GridShape(vtkDataSet* grid);

  std::int64_t samples(bool onCells) const;
  /// The lowest and highest coordinate along each world axis.
  std::array<std::array<double, 2>, 3> bounds() const;
  /// Throws Error if the grid is sheared. `process` names what needs right angles, such as "diffusion".
  void requireRightAngles(const char* process) const;

  /// Throws Error unless `later`, from another time step, is the same grid.
  void requireSame(const GridShape& later, double time) const;

  std::array<IndexAxis, 3> axes;
  std::array<double, 3> firstPoint{};
  /// Row a, dotted with a vector in the world, gives its part along axis a.
  std::array<std::array<double, 3>, 3> toAxes{};
};

/// Advice for flat data, which Resample To Image would by default give a hundred coincident layers.
std::string samplingAdvice(const std::vector<vtkDataSet*>& blocks);

}  // namespace kinema
