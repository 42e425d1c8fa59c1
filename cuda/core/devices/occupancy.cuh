#pragma once

#include <algorithm>

#include "core/devices/cuda_calls.cuh"

namespace kinema::device {

/// How many of a kernel's blocks the card runs together.
template <class Kernel>
int blocksAtOnce(Kernel kernel, int threads) {
  int resident = 0;
  checkCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, 0),
            "starting a kernel");
  return std::max(1, resident) * cudaCardProperties().multiProcessorCount;
}

}  // namespace kinema::device
