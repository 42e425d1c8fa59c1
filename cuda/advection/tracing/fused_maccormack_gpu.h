#pragma once

#include "advection/tracing/semi_lagrangian.h"
#include "core/context.h"
#include "grid/index_box.h"

namespace kinema::device {

/// The longest path that the fused kernel handles, in samples along any axis.
inline constexpr int longestFusedPath = 2;

/// False where the tiles would be mostly margin, or too few to fill a card.
inline bool suitsFusedCorrection(const IndexBox& grid) {
  return grid.count() >= 1 << 20 && grid.size(0) >= 20 && grid.size(1) >= 20 && grid.size(2) >= 4;
}

/// A whole MacCormack step in one pass, for paths up to longestFusedPath. `step.carried` is not read.
template <class Real, Sampling Mode>
void carryAndCorrect(Context& context, const CorrectCarry<Real, Mode, false>& step);

}  // namespace kinema::device
