// A subsample from all over a grid, which is enough to check its arrays for fill values and units.
#pragma once

#include <vector>

#include "filters/grid/grid_medium.h"

namespace kinema {

/// One component of an array over the subsample. It is NaN at samples that are already known to be solid.
struct SubsampledComponent {
  VectorSource::Component source;
  bool isVelocity = false;
  std::vector<double> values{};
};

/// Collective, and the same on every rank. Columns of one association have the same samples. Values of 1e20
/// or more become NaN in the velocity, and are kept in other arrays.
std::vector<SubsampledComponent> subsample(Ranks& ranks, const GridShape& shape, const GridOptions& options,
                                           const GridMedium& medium, const std::vector<FoundArray>& evolved);

}  // namespace kinema
