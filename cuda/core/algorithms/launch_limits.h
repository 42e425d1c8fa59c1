// How much work goes into one launch. A launch cannot be aborted, and the driver kills one that holds
// up a display for a few seconds. Work is in grid samples visited.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/device.h"

namespace kinema::device {

inline constexpr int itemBlockThreads = 128;

/// How many times its `usual` work a step must be counted as on this card. At worst it takes `most`.
inline double launchHandicap(const CardTraits& card, bool usesDouble, double usual, double most) {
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

/// In whole blocks. The work takes an H100 about 15 ms.
inline std::int64_t mostItemsPerLaunch(const CardTraits& card, double workPerItem) {
  constexpr double mostWorkPerMultiprocessor = 4e9 / 132;
  const auto affordable = std::int64_t(mostWorkPerMultiprocessor * card.multiprocessors / workPerItem);
  return std::max(affordable, fewestItemsPerLaunch(card)) / itemBlockThreads * itemBlockThreads;
}

}  // namespace kinema::device
