#pragma once

#include <algorithm>

#include "core/algorithms/for_each_gpu.h"
#include "core/algorithms/launch_limits.h"
#include "core/devices/architecture.cuh"
#include "core/devices/cuda_calls.cuh"

namespace kinema::device {

constexpr int reducingThreads = 256;
constexpr std::int64_t mostReducingBlocks = 1024;

/// Specialised to cap an operation's registers.
template <class Operation>
constexpr int itemBlocksPerMultiprocessor = 1;

template <class Operation>
__global__ void __launch_bounds__(itemBlockThreads, itemBlocksPerMultiprocessor<Operation>)
    forEachKernel(std::int64_t begin, std::int64_t end, const KINEMA_GRID_CONSTANT Operation operation) {
  constexpr int items = itemsPerThreadOf<Operation>;
  const std::int64_t first = begin + std::int64_t(blockIdx.x) * (items * itemBlockThreads) + threadIdx.x;
#pragma unroll
  for (int n = 0; n < items; ++n) {
    if (const std::int64_t item = first + n * itemBlockThreads; item < end) operation(item);
  }
}

template <class Operation, class Result>
__global__ void __launch_bounds__(reducingThreads)
    reduceKernel(std::int64_t count, Operation operation, Result* blockResults) {
  __shared__ Result results[reducingThreads];
  Result own{};
  for (std::int64_t item = blockIdx.x * reducingThreads + threadIdx.x; item < count;
       item += gridDim.x * reducingThreads) {
    own.merge(operation(item));
  }
  results[threadIdx.x] = own;
  for (int half = reducingThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) results[threadIdx.x].merge(results[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) blockResults[blockIdx.x] = results[0];
}

template <class Operation>
void forEachItem(Context& context, std::int64_t count, const Operation& operation, ItemCost cost) {
  const CardTraits card = context.device().traits();
  const std::int64_t piece = mostItemsPerLaunch(card, cost.work * cost.costFactor);
  for (std::int64_t begin = 0; begin < count; begin += piece) {
    const std::int64_t length = std::min(piece, count - begin);
    const auto blocks =
        unsigned(divideRoundingUp<std::int64_t>(length, itemsPerThreadOf<Operation> * itemBlockThreads));
    forEachKernel<<<blocks, itemBlockThreads, 0, cudaStream()>>>(begin, begin + length, operation);
    checkLaunch();
    context.paceGpu(cost.work * double(std::max(length, fewestItemsPerLaunch(card))));
  }
}

template <class Operation>
typename Operation::Result reduceItems(Context& context, std::int64_t count, const Operation& operation) {
  using Result = typename Operation::Result;
  if (count == 0) return Result{};
  const auto blocks =
      int(std::min(divideRoundingUp<std::int64_t>(count, reducingThreads), mostReducingBlocks));
  const Buffer onCard = context.device().allocate<Result>(blocks);
  reduceKernel<<<blocks, reducingThreads, 0, cudaStream()>>>(count, operation, onCard.as<Result>());
  checkLaunch();
  const Buffer onHost = context.device().download(onCard);
  Result total{};
  for (int block = 0; block < blocks; ++block) total.merge(onHost.as<Result>()[block]);
  return total;
}

}  // namespace kinema::device

#define KINEMA_FOR_EACH_ON_DEVICE(...) \
  template void forEachItem(Context&, std::int64_t, const __VA_ARGS__&, ItemCost);
#define KINEMA_REDUCE_ITEMS_ON_DEVICE(...) \
  template __VA_ARGS__::Result reduceItems(Context&, std::int64_t, const __VA_ARGS__&);
