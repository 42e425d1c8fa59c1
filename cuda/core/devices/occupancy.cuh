#pragma once

#include <algorithm>

#include "core/devices/cuda_calls.cuh"
#include "core/portable.h"

namespace kinema::device {

/// How many of a kernel's blocks the card runs together.
template <class Kernel>
int blocksAtOnce(Kernel kernel, int threads) {
  int resident = 0;
  checkCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, 0),
            "starting a kernel");
  return std::max(1, resident) * cudaCardProperties().multiProcessorCount;
}

/// For blocks that march tiles through a grid's planes. Shorter marches fill the card more evenly, but
/// each repeats the work of a margin at both ends.
inline int planesPerMarch(std::int64_t blocksAtOnce, std::int64_t tiles, int planes, int margin) {
  const auto turns = [&](int marches) {
    return divideRoundingUp(tiles * marches, blocksAtOnce) * (divideRoundingUp(planes, marches) + 2 * margin);
  };
  int best = 1;
  for (int marches = 2; marches <= std::min(planes, 1024); ++marches) {
    if (turns(marches) < turns(best)) best = marches;
  }
  return divideRoundingUp(planes, best);
}

}  // namespace kinema::device
