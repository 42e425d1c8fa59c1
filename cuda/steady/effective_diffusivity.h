#pragma once

#include "steady/steady_state.h"

namespace kinema {

/// Along each of the world's axes; NaN along one that was not asked for.
struct EffectiveDiffusivity {
  double volumeFraction = 0;
  std::array<double, 3> diffusivity{};
  std::array<double, 3> tortuosity{};
  SteadyField lastAxis;  ///< its report covers every axis
};

/// Collective. Holds 1 and 0 on two opposite faces of a grid of cells, for each of `worldAxes` in turn. The
/// medium's diffusivity is multiplied by `diffusivity`.
template <class Real>
EffectiveDiffusivity findEffectiveDiffusivity(Context& context, const Grid& grid,
                                              const GridPlacement& placement, const MediumView& medium,
                                              double diffusivity, const std::vector<int>& worldAxes,
                                              double tolerance);

}  // namespace kinema
