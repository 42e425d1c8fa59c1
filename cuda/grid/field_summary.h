#pragma once

#include "core/ranks.h"
#include "grid/grid.h"
#include "grid/links.h"

namespace kinema {

struct FieldSummary {
  double low = infinity<double>;
  double high = -infinity<double>;
};

/// Collective. Over the fluid samples, from host memory. `links` is null if nothing is solid.
template <class Real>
FieldSummary summarize(Ranks& ranks, const Grid& grid, const Real* values, const Links* links);

}  // namespace kinema
