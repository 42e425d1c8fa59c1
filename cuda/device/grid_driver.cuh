// One thread takes a column of samples along axis 2, and computes them all before it stores any. That
// keeps enough loads in flight to fill the memory bus, and a stencil's planes are loaded only once.
#pragma once

#include "device/grid.h"
#include "math/grid_operations.h"
#include "math/lattice.h"
#include "runtime/cuda_calls.cuh"

namespace kinema::device {

inline constexpr int blockThreads = 256;

/// How many such blocks a multiprocessor of the architecture being compiled holds.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 750
inline constexpr int mostResidentBlocks = 4;
#elif __CUDA_ARCH__ <= 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int mostResidentBlocks = 8;
#else
inline constexpr int mostResidentBlocks = 6;
#endif

/// How many samples a thread takes, and the blocks that must fit on a multiprocessor, which caps registers.
template <int Column, int Blocks>
struct Tuned {
  static constexpr int column = Column;
  static constexpr int blocksPerMultiprocessor = Blocks < mostResidentBlocks ? Blocks : mostResidentBlocks;
};

/// Specialised beside an operation's instantiation, by measurement.
template <class Operation>
struct Tuning : Tuned<4, 1> {};

struct Origin {
  int j;
  int k;
};

template <int Column>
__device__ __forceinline__ int3 columnStart(Origin origin) {
  return make_int3(blockIdx.x * blockDim.x + threadIdx.x, origin.j + blockIdx.y * blockDim.y + threadIdx.y,
                   origin.k + (blockIdx.z * blockDim.z + threadIdx.z) * Column);
}

template <class Operation, class Choice>
__global__ void __launch_bounds__(blockThreads, Choice::blocksPerMultiprocessor)
    runKernel(const Operation operation, const Origin origin) {
  constexpr int column = Choice::column;
  constexpr int reach = Operation::reach;
  const Lattice& lattice = operation.lattice;
  const int3 start = columnStart<column>(origin);
  if (start.x >= lattice.size[0] || start.y >= lattice.size[1]) return;

  if (column > 1 && start.z >= reach && start.z + column + reach <= lattice.size[2]) {
    constexpr int inner = reach > 0 ? 0b100 : 0;
    const Sample first = lattice.sample(start.x, start.y, start.z);
    decltype(operation.template compute<inner>(first)) results[column];
#pragma unroll
    for (int n = 0; n < column; ++n) {
      results[n] = operation.template compute<inner>(
          {{start.x, start.y, start.z + n}, first.index + n * lattice.stride[2]});
    }
#pragma unroll
    for (int n = 0; n < column; ++n) operation.store(first.index + n * lattice.stride[2], results[n]);
    return;
  }
#pragma unroll 1
  for (int k = start.z; k < min(start.z + column, lattice.size[2]); ++k) {
    const Sample s = lattice.sample(start.x, start.y, k);
    operation.store(s.index, operation.template compute<0>(s));
  }
}

/// Calls `launch(blocks, threads, origin)` until the grid is covered, in pieces that keep Abort prompt.
void forEachLaunch(Context& context, const Lattice& lattice, int column,
                   const std::function<void(dim3, dim3, Origin)>& launch);

template <class Choice, class Operation>
void runTuned(Context& context, const Operation& operation) {
  forEachLaunch(context, operation.lattice, Choice::column, [&](dim3 blocks, dim3 threads, Origin origin) {
    runKernel<Operation, Choice><<<blocks, threads, 0, cudaStream()>>>(operation, origin);
  });
}

template <class Operation>
void run(Context& context, const Operation& operation) {
  runTuned<Tuning<Operation>>(context, operation);
}

/// Maps a double's bits to an integer of the same order, and back.
__host__ __device__ inline long long inOrder(long long bits) {
  return bits < 0 ? bits ^ 0x7FFFFFFFFFFFFFFFLL : bits;
}

inline constexpr int surveyColumn = 16;

template <class Operation>
__global__ void __launch_bounds__(blockThreads)
    surveyKernel(const Operation operation, const Origin origin, long long* overall) {
  const Lattice& lattice = operation.lattice;
  const int3 start = columnStart<surveyColumn>(origin);
  decltype(operation.template compute<0>(Sample{})) own;
  for (auto& value : own.value) value = -INFINITY;
  if (start.x < lattice.size[0] && start.y < lattice.size[1]) {
#pragma unroll 4
    for (int n = 0; n < surveyColumn; ++n) {
      // Looking at the last plane again changes no maximum, and leaves the loop without a branch.
      const int k = min(start.z + n, lattice.size[2] - 1);
      const auto result = operation.template compute<0>(lattice.sample(start.x, start.y, k));
#pragma unroll
      for (int m = 0; m < own.count; ++m) own.value[m] = larger(own.value[m], result.value[m]);
    }
  }
  const unsigned lane = (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
#pragma unroll
  for (int n = 0; n < own.count; ++n) {
    auto value = own.value[n];
    for (int distance = 16; distance > 0; distance /= 2)
      value = larger(value, __shfl_xor_sync(~0U, value, distance));
    const long long key = inOrder(__double_as_longlong(value));
    // A stale read only costs an atomic that changes nothing.
    if (lane == 0 && key > overall[n]) atomicMax(overall + n, key);
  }
}

/// Gives `launch` four running maxima on the card, and returns them afterwards.
std::array<double, 4> collectMaxima(Context& context, const std::function<void(long long*)>& launch);

template <class Operation>
std::array<double, 4> survey(Context& context, const Operation& operation) {
  return collectMaxima(context, [&](long long* overall) {
    forEachLaunch(context, operation.lattice, surveyColumn, [&](dim3 blocks, dim3 threads, Origin origin) {
      surveyKernel<<<blocks, threads, 0, cudaStream()>>>(operation, origin, overall);
    });
  });
}

}  // namespace kinema::device

#define KINEMA_RUN_ON_DEVICE(...) template void run(Context&, const __VA_ARGS__&);
#define KINEMA_SURVEY_ON_DEVICE(...) template std::array<double, 4> survey(Context&, const __VA_ARGS__&);
