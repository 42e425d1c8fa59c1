// What must be known of a flow before paths are traced through it, for fields and particles alike.
#pragma once

#include "grid/axis_tables.h"
#include "grid/medium.h"

namespace kinema {

/// What limits a step over one interval.
struct FlowScales {
  double speed = 0;  ///< the most cells crossed in a unit of time
  double shear = 0;  ///< the largest change in that speed between neighbours
  bool hasSolids = false;
};

/// Collective. `axes` are the grid's tables, on the device.
template <class Real>
FlowScales findFlowScales(Context& context, const Grid& grid, const std::array<AxisTables<Real>, 3>& axes,
                          const Medium<Real>& medium);

/// Null if the card can filter the velocity; else why not, worded to follow "because".
template <class Real>
const char* obstacleToFiltering(const Context& context, const Grid& grid, const Medium<Real>& medium);

}  // namespace kinema
