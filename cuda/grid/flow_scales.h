// What must be known of a flow before paths are traced through it, for fields and particles alike.
#pragma once

#include "grid/axis_tables.h"
#include "grid/medium.h"
#include "time/flow_scales.h"

namespace kinema {

/// Collective. `axes` are the grid's tables, on the device.
template <class Real>
FlowScales findFlowScales(Context& context, const Grid& grid, const std::array<AxisTables<Real>, 3>& axes,
                          const Medium<Real>& medium);

/// Null if the card can filter the velocity; else why not, worded to follow "because".
template <class Real>
const char* obstacleToFiltering(const Context& context, const Grid& grid, const Medium<Real>& medium);

}  // namespace kinema
