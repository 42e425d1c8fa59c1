// Finds fill values that are about to be taken for data, and data about to be taken for fill values.
#pragma once

#include <string>

#include "filters/grid/subsample.h"

namespace kinema {

/// A warning for each array in doubt. With `masksLargeValues`, 1e20 and more marks a solid in any column.
std::vector<std::string> reviewFillValues(std::vector<SubsampledComponent> columns, bool masksLargeValues);

}  // namespace kinema
