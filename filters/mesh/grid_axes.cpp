#include "filters/mesh/grid_axes.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "mesh/chart.h"
#include "vtkDataSet.h"

namespace kinema {

void requireGridAxes(const MeshBlock& block) {
  if (std::array<int, 3> size{}; structuredSizeOf(block.data, size.data())) return;
  throw Error("VelocityFrame is Grid, but the input is a ", block.data->GetClassName(),
              ", which has no axes of its own. Set VelocityFrame to World, or have the reader give a "
              "structured grid.");
}

Vec3d fromGridAxes(vtkDataSet* grid, bool onCells, std::int64_t sample, bool isInDegrees,
                   const Vec3d& components) {
  std::array<int, 3> size{};
  structuredSizeOf(grid, size.data());
  std::array<std::int64_t, 3> low{};
  for (int a = 0; a < 3; ++a) {
    const int samples = onCells ? std::max(size[a] - 1, 1) : size[a];
    low[a] = sample % samples;
    sample /= samples;
  }
  const auto placeAt = [&](const std::array<std::int64_t, 3>& at) {
    std::array<double, 3> point{};
    const auto within = [&](int a) { return std::clamp<std::int64_t>(at[a], 0, size[a] - 1); };
    grid->GetPoint(within(0) + size[0] * (within(1) + size[1] * within(2)), point.data());
    const Vec3d place{point[0], point[1], point[2]};
    return isInDegrees ? MeshChart::onUnitSphere(place) : place;
  };

  // A cell's axis is the mean of its edges, and a point's is the chord between its neighbours.
  std::array<Vec3d, 3> axes{};
  Vec3d centre{};
  for (int corner = 0; corner < (onCells ? 8 : 1); ++corner) {
    const std::array at{low[0] + (corner & 1), low[1] + (corner >> 1 & 1), low[2] + (corner >> 2)};
    const Vec3d place = placeAt(at);
    centre += place;
    for (int a = 0; a < 3; ++a) {
      std::array before = at;
      std::array after = at;
      before[a] = onCells ? low[a] : at[a] - 1;
      after[a] = low[a] + 1;
      axes[a] += placeAt(after) - placeAt(before);
    }
  }
  if (isInDegrees) {
    MeshChart sphere;
    sphere.isSpherical = true;
    for (Vec3d& axis : axes) axis = sphere.vectorToInput(unitVector(centre), axis);
    axes[2] = {0, 0, 1};
  }
  Vec3d vector{};
  for (int a = 0; a < 3; ++a) {
    const bool isThin = size[a] == 1 && !isInDegrees;
    vector += components[a] * unitVector(isThin ? cross(axes[(a + 1) % 3], axes[(a + 2) % 3]) : axes[a]);
  }
  return vector;
}

}  // namespace kinema
