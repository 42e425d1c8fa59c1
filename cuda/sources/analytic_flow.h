// Flows with formulas, and a dye that shows each of them well.
#pragma once

#include <array>

#include "grid/index_box.h"

namespace kinema {

enum class Flow { Abc, DoubleGyre, Rotation, Deformation };

class AnalyticFlow {
public:
  AnalyticFlow(Flow flow, const std::array<int, 3>& points);

  bool isSteady() const { return flow_ == Flow::Abc || flow_ == Flow::Rotation; }
  const std::array<double, 3>& origin() const { return origin_; }
  const std::array<double, 3>& spacing() const { return spacing_; }

  /// Writes the velocity's three components and the dye at each of these points. `duration` is the
  /// Deformation's period.
  void sample(const IndexBox& points, double time, double duration, float* velocity, float* dye) const;

private:
  Flow flow_;
  std::array<int, 3> points_;
  std::array<double, 3> origin_{};
  std::array<double, 3> spacing_{};
};

}  // namespace kinema
