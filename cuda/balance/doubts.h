#pragma once

#include "balance/balance.h"

namespace kinema {

/// Collective. Warnings of the ways in which the grid changes what a field's conditions do.
std::vector<std::string> doubtsAbout(Balance& balance, const Balance::Solution& solution);

}  // namespace kinema
