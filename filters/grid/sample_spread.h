// A spread of a grid's samples, which is enough to judge its arrays by.
#pragma once

#include <vector>

#include "filters/grid/grid_medium.h"

namespace kinema {

/// One component of an array at those samples. It is NaN at the ones that are already known to be solid.
struct SpreadColumn {
  VectorSource::Component source;
  bool isVelocity = false;
  std::vector<double> values{};
};

/// Collective, and the same on every rank. Columns of one association have the same samples. Values of 1e20
/// or more stay in an array that is no velocity.
std::vector<SpreadColumn> spreadOf(Ranks& ranks, const GridShape& shape, const GridOptions& options,
                                   const GridMedium& medium, const std::vector<FoundArray>& evolved);

}  // namespace kinema
