#include "device/body_sweeps.h"

#include <algorithm>

#include "math/body_output.h"
#include "math/body_steps.h"
#include "runtime/cuda_calls.cuh"

namespace kinema::device {
namespace {

constexpr int blockThreads = 256;
constexpr std::int64_t mostReducingBlocks = 1024;

template <class Operation>
__global__ void forEachKernel(std::int64_t count, Operation operation) {
  const std::int64_t body = std::int64_t(blockIdx.x) * blockThreads + threadIdx.x;
  if (body < count) operation(body);
}

template <class Operation, class Result>
__global__ void __launch_bounds__(blockThreads)
    reduceKernel(std::int64_t count, Operation operation, Result* blockResults) {
  __shared__ Result results[blockThreads];
  Result own{};
  for (std::int64_t body = blockIdx.x * blockThreads + threadIdx.x; body < count;
       body += gridDim.x * blockThreads) {
    own.merge(operation(body));
  }
  results[threadIdx.x] = own;
  for (int half = blockThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) results[threadIdx.x].merge(results[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) blockResults[blockIdx.x] = results[0];
}

}  // namespace

template <class Operation>
void forEachBody(std::int64_t count, const Operation& operation) {
  const auto blocks = unsigned(divideRoundingUp<std::int64_t>(count, blockThreads));
  forEachKernel<<<blocks, blockThreads, 0, cudaStream()>>>(count, operation);
  checkLaunch();
}

template <class Operation>
typename Operation::Result reduceBodies(Context& context, std::int64_t count, const Operation& operation) {
  using Result = typename Operation::Result;
  const auto blocks = int(std::min(divideRoundingUp<std::int64_t>(count, blockThreads), mostReducingBlocks));
  const Buffer onCard = context.device().allocate<Result>(blocks);
  reduceKernel<<<blocks, blockThreads, 0, cudaStream()>>>(count, operation, onCard.as<Result>());
  checkLaunch();
  const Buffer onHost = context.device().download(onCard);
  Result total{};
  for (int block = 0; block < blocks; ++block) total.merge(onHost.as<Result>()[block]);
  return total;
}

#define KINEMA_INSTANTIATE(Field)                                                          \
  template void forEachBody(std::int64_t, const PredictBodies<Field>&);                    \
  template QuickestBody reduceBodies(Context&, std::int64_t, const CorrectBodies<Field>&); \
  template BodyTotals reduceBodies(Context&, std::int64_t, const ExportBodies<Field>&);
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

}  // namespace kinema::device
