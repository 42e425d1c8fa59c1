// Turns placed particles into a count and a concentration for each cell.
#pragma once

#include "concentration/tally_passes.h"

namespace kinema {

/// What radixSort holds for each key and its value.
inline constexpr double sortedPairBytes = 2 * (sizeof(std::uint64_t) + sizeof(std::int32_t));

struct Tally {
  Buffer counts;          ///< a double for each cell
  Buffer concentrations;  ///< likewise
  Strays strays;
};

/// Everything is on the context's device, and `weights` may be empty. The same particles give the same bits
/// in any order. Throws Error if a concentration is not finite.
Tally tallyCells(Context& context, const Bins& bins, const Buffer& placements, const Buffer& weights,
                 std::int64_t count);

/// What tallyCells takes at most, its result included.
double tallyBytes(double particles, double cells, bool hasWeights);

}  // namespace kinema
