#pragma once

#include "volumes/control_volumes.h"

namespace kinema {

/// Past this ratio, a diffusivity is taken to jump, and the field to bend.
inline bool isSameMaterial(double one, double other) {
  return one > 0 && one <= 2 * other && other <= 2 * one;
}

/// The normal equations of a fit of a gradient to differences along some directions.
class GradientFit {
public:
  void add(const Vec3d& direction, double weight);

  /// Call after the last `add`. Returns how many independent directions there are, up to `most`.
  int factor(int most);
  /// The same for directions of like weight, among which a weak one is only noise.
  int factorDirections(int most);
  /// The pseudo-inverse times a vector, within the `rank` strongest directions.
  Vec3d solve(const Vec3d& vector, int rank);

private:
  void findAxes();

  bool isInverted_ = false;  ///< then `axes_` are the rows of the inverse
  Vec3d rows_[3] = {};
  Vec3d axes_[3] = {};
  double strengths_[3] = {};
};

/// For each link, what the difference to its neighbour adds to the sample's gradient, which is exact for a
/// linear field. On a surface or a line it lies along that. `isFluid` is in host memory, and may be null.
/// With `closesBoundary`, the derivative across a cell's boundary faces is fitted to 0.
Buffer gradientWeights(Context& context, const ControlVolumes& volumes, const std::uint32_t* isFluid,
                       bool closesBoundary);

/// For each vertex that is `wanted`, the weights of the cells' samples in its value. They add up to 1, and
/// fit a linear field exactly if the cells nearby allow that. Only cells whose `conductivity` is at least
/// half of the vertex's largest are used, since a field bends where materials meet. That may be null.
Rows<Coupling<double>> vertexWeights(Context& context, const ControlVolumes& volumes,
                                     const double* conductivity,
                                     const std::function<bool(std::int64_t vertex)>& wanted);

/// The weights in the derivative along `direction` of a linear fit to the cells round some vertices. The
/// material, and on a curved surface the plane, are those of the cell `root`.
std::vector<Coupling<double>> derivativeWeights(const ControlVolumes& volumes, const double* conductivity,
                                                std::int32_t root, const std::vector<std::int32_t>& vertices,
                                                const Vec3d& direction);

}  // namespace kinema
