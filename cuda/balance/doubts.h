#pragma once

#include "balance/balance.h"

namespace kinema {

/// Collective. Warnings of the ways in which the grid changes what a field's conditions do.
std::vector<std::string> doubtsAbout(Balance& balance, const Balance::Solution& solution);

/// Collective. For a field on a mesh that is kept within bounds, and whose extremes are `low` and `high`: a
/// warning if that spoils its fluxes, or else nothing.
std::string doubtAboutClipping(Balance& balance, const Balance::Solution& solution, double low, double high,
                               const PatchFluxes& fluxes);

}  // namespace kinema
