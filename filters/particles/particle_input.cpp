#include "filters/particles/particle_input.h"

#include <algorithm>
#include <limits>

#include "core/error.h"
#include "filters/arrays/arrays.h"
#include "filters/grid/grid_velocity.h"
#include "vtkDataSet.h"

namespace kinema {

GridLayout particleLayout(vtkDataSet* grid, const GridShape& shape, const VectorSelection& velocity,
                          const GridOptions& options) {
  return {shape, findGridVelocity(grid, shape, velocity).isOnCells(), options};
}

Placement placementOf(const GridShape& shape, const GridLayout& layout) {
  Placement placement{toVector(shape.firstPoint), {}, {}, {}, 1 / layout.velocityScale};
  for (int a = 0; a < 3; ++a) {
    const double length = shape.axes[a].spacing * (shape.axes[a].points - 1);
    for (const double reach : {placement.origin[a], length}) {
      if (std::abs(reach) <= largestTraced) continue;
      throw Error("The grid reaches ", reach, ", and particles need coordinates that are finite and at most ",
                  largestTraced, ". Correct or rescale its origin, spacing or coordinates.");
    }
  }
  for (int a = 0; a < 3; ++a) {
    for (int v = 0; v < 3; ++v) {
      const GridShape::IndexAxis& source = shape.axes[v];
      if (source.worldAxis != layout.grid.axes[a].worldAxis) continue;
      placement.basis[a] = source.spacing * toVector(source.direction);
      placement.dual[a] = 1 / source.spacing * toVector(shape.toAxes[v]);
      placement.trueLength[a] =
          std::copysign(layout.grid.axes[a].unitLength, source.spacing) * toVector(source.direction);
    }
  }
  return placement;
}

template <class Real>
Buffer uploadSeeds(Device& device, vtkDataArray* points, std::optional<double> middleLongitude) {
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    std::vector<double> values(count);
    for (int w = 0; w < 3; ++w) {
      readComponent(points, w, first, count, values.data());
      for (std::int64_t n = 0; n < count; ++n) {
        if (w == 0 && middleLongitude && std::abs(values[n] - *middleLongitude) <= 900)
          values[n] -= 360 * std::round((values[n] - *middleLongitude) / 360);
        if (std::isfinite(values[n]) && std::abs(values[n]) > std::numeric_limits<Real>::max()) {
          throw Error("A seed lies at ", values[n],
                      ", which is too far for Single. Set Precision to Double.");
        }
        static_cast<Real*>(planes[0])[3 * n + w] = Real(values[n]);
      }
    }
  };
  return device.upload(1, points->GetNumberOfTuples(), 3 * sizeof(Real), fill).front();
}

template Buffer uploadSeeds<float>(Device&, vtkDataArray*, std::optional<double>);
template Buffer uploadSeeds<double>(Device&, vtkDataArray*, std::optional<double>);

bool isTooFineForSingle(const GridShape& shape, const Placement& placement) {
  const auto bounds = shape.bounds();
  return std::any_of(std::begin(placement.dual), std::end(placement.dual), [&](const Vec3d& dual) {
    double cells = 0;
    for (int w = 0; w < 3; ++w)
      cells += std::abs(dual[w]) * std::max(std::abs(bounds[w][0]), std::abs(bounds[w][1]));
    return cells * std::numeric_limits<float>::epsilon() > 1e-3;
  });
}

}  // namespace kinema
