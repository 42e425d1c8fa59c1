// Turns placed particles into a count and a concentration for each cell.
#pragma once

#include "concentration/tally_passes.h"

namespace kinema {

struct CellTally {
  Buffer counts;          ///< a double for each cell
  Buffer concentrations;  ///< likewise
  Strays strays;
};

/// Everything is on the context's device, and `weights` may be empty. The same particles give the same bits
/// in any order. Throws Error if a concentration is not finite.
CellTally tallyCells(Context& context, const CellBins& bins, const Buffer& placements, const Buffer& weights,
                     std::int64_t count);

/// What tallyCells takes at most, its result included.
double tallyBytes(double particles, double cells, bool hasWeights);

}  // namespace kinema
