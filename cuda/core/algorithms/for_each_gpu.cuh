#pragma once

#include <algorithm>

#include "core/algorithms/for_each_gpu.h"
#include "core/devices/cuda_calls.cuh"
#include "core/portable.h"

namespace kinema::device {

constexpr int sweepThreads = 256;
constexpr std::int64_t mostReducingBlocks = 1024;

template <class Operation>
__global__ void forEachKernel(std::int64_t count, Operation operation) {
  const std::int64_t item = std::int64_t(blockIdx.x) * sweepThreads + threadIdx.x;
  if (item < count) operation(item);
}

template <class Operation, class Result>
__global__ void __launch_bounds__(sweepThreads)
    reduceKernel(std::int64_t count, Operation operation, Result* blockResults) {
  __shared__ Result results[sweepThreads];
  Result own{};
  for (std::int64_t item = blockIdx.x * sweepThreads + threadIdx.x; item < count;
       item += gridDim.x * sweepThreads) {
    own.merge(operation(item));
  }
  results[threadIdx.x] = own;
  for (int half = sweepThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) results[threadIdx.x].merge(results[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) blockResults[blockIdx.x] = results[0];
}

template <class Operation>
void forEachItem(std::int64_t count, const Operation& operation) {
  if (count == 0) return;
  const auto blocks = unsigned(divideRoundingUp<std::int64_t>(count, sweepThreads));
  forEachKernel<<<blocks, sweepThreads, 0, cudaStream()>>>(count, operation);
  checkLaunch();
}

template <class Operation>
typename Operation::Result reduceItems(Context& context, std::int64_t count, const Operation& operation) {
  using Result = typename Operation::Result;
  if (count == 0) return Result{};
  const auto blocks = int(std::min(divideRoundingUp<std::int64_t>(count, sweepThreads), mostReducingBlocks));
  const Buffer onCard = context.device().allocate<Result>(blocks);
  reduceKernel<<<blocks, sweepThreads, 0, cudaStream()>>>(count, operation, onCard.as<Result>());
  checkLaunch();
  const Buffer onHost = context.device().download(onCard);
  Result total{};
  for (int block = 0; block < blocks; ++block) total.merge(onHost.as<Result>()[block]);
  return total;
}

}  // namespace kinema::device
