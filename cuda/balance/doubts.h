#pragma once

#include "balance/grid_balance.h"

namespace kinema {

/// Collective. Warnings of the ways in which the grid changes what a field's conditions do.
std::vector<std::string> doubtsAbout(GridBalance& balance, const GridBalance::Solution& solution);

}  // namespace kinema
