// How much work goes into one launch. A launch cannot be aborted, and the driver kills one that holds
// up a display for a few seconds. Work is in grid samples visited.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/device.h"

namespace kinema::device {

inline constexpr int itemBlockThreads = 128;

/// The factor on a step's `usual` work when a launch is sized for this card. It allows for slow Double and,
/// under a watchdog, for the step's worst case, `most`.
inline double launchCostFactor(const CardTraits& card, bool usesDouble, double usual, double most) {
  constexpr double toleratedOverrun = 8;
  return (usesDouble ? std::max(1, card.doubleSlowdown / 2) : 1) *
         (card.hasWatchdog ? std::max(1.0, most / usual / toleratedOverrun) : 1);
}

/// Fewer items would leave part of the card idle, and take as long.
inline std::int64_t fewestItemsPerLaunch(const CardTraits& card) {
  return std::min(1 << 16, 4 * itemBlockThreads * card.multiprocessors);
}

inline int mostStepsPerLaunch(double workPerStep) {
  constexpr double mostWorkPerThread = 1 << 16;
  return int(std::max(1.0, mostWorkPerThread / workPerStep));
}

/// A whole number of thread blocks, whose work takes an H100 about 15 ms.
inline std::int64_t mostItemsPerLaunch(const CardTraits& card, double workPerItem) {
  constexpr double mostWorkPerMultiprocessor = 4e9 / 132;
  const auto affordable = std::int64_t(mostWorkPerMultiprocessor * card.multiprocessors / workPerItem);
  return std::max(affordable, fewestItemsPerLaunch(card)) / itemBlockThreads * itemBlockThreads;
}

}  // namespace kinema::device
