#pragma once

namespace kinema {

/// What limits a step over one interval.
struct FlowScales {
  double speed = 0;  ///< the most cells crossed in a unit of time
  double shear = 0;  ///< the largest change in that speed between neighbours
  bool hasSolids = false;
};

}  // namespace kinema
