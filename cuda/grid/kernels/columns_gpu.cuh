// One thread takes a column of samples, and computes them all before it stores any. That
// keeps enough loads in flight to fill the memory bus, and a stencil's planes are loaded only once.
#pragma once

#include "core/algorithms/ordered_bits.h"
#include "core/devices/architecture.cuh"
#include "core/devices/cuda_calls.cuh"
#include "grid/kernels/launch_gpu.h"
#include "grid/lattice.h"

namespace kinema::device {

inline constexpr int blockThreads = 256;

struct Origin {
  int j;
  int k;
};

template <int Column, int Axis = 2>
__device__ __forceinline__ int3 columnStart(Origin origin) {
  return make_int3((blockIdx.x * blockDim.x + threadIdx.x) * (Axis == 0 ? Column : 1),
                   origin.j + (blockIdx.y * blockDim.y + threadIdx.y) * (Axis == 1 ? Column : 1),
                   origin.k + (blockIdx.z * blockDim.z + threadIdx.z) * (Axis == 2 ? Column : 1));
}

/// False where the loads of a whole column would spill registers.
template <class Operation>
inline constexpr bool holdsAColumn = true;

template <class Operation, class Choice>
__global__ void __launch_bounds__(blockThreads, Choice::blocksPerMultiprocessor)
    runKernel(const Operation operation, const Origin origin) {
  constexpr int column = Choice::column;
  constexpr int axis = Choice::axis;
  constexpr int reach = Operation::reach;
  const Lattice& lattice = operation.lattice;
  const int3 start = columnStart<column, axis>(origin);
  if (start.x >= lattice.size[0] || start.y >= lattice.size[1] || start.z >= lattice.size[2]) return;
  const Sample first = lattice.sample(start.x, start.y, start.z);
  const auto nth = [&](int n) {
    Sample s = first;
    s.at[axis] += n;
    s.index += axis == 0 ? n : n * lattice.stride[axis];
    return s;
  };

  if (holdsAColumn<Operation> && first.at[axis] >= reach &&
      first.at[axis] + column + reach <= lattice.size[axis] && column > 1) {
    constexpr int inner = reach > 0 ? 1 << axis : 0;
    decltype(operation.template compute<inner>(first)) results[column];
#pragma unroll
    for (int n = 0; n < column; ++n) results[n] = operation.template compute<inner>(nth(n));
#pragma unroll
    for (int n = 0; n < column; ++n) operation.store(nth(n).index, results[n]);
    return;
  }
#pragma unroll 1
  for (int n = 0; n < (column == 1 ? 1 : min(column, lattice.size[axis] - first.at[axis])); ++n) {
    operation.store(nth(n).index, operation.template compute<0>(nth(n)));
  }
}

/// Calls `launch(blocks, threads, origin)` until the grid is covered, in pieces that keep Abort prompt.
void forEachLaunch(Context& context, const Lattice& lattice, int column, int columnAxis,
                   const std::function<void(dim3, dim3, Origin)>& launch);

/// How many samples a thread takes, the blocks that must fit on an H100's multiprocessor, which caps
/// registers, and the axis that the samples lie along.
template <int Column, int Blocks, int Axis = 2>
struct Tuned {
  static constexpr int column = Column;
  static constexpr int axis = Axis;
  static constexpr int blocksPerMultiprocessor = residentBlocks(Blocks, blockThreads);

  template <class Operation>
  static auto kernel() {
    return runKernel<Operation, Tuned>;
  }
};

/// Specialised beside an operation's instantiation, by measurement.
template <class Operation>
struct Tuning : Tuned<4, 1> {};

template <class Operation>
void run(Context& context, const Operation& operation) {
  using Choice = Tuning<Operation>;
  const auto kernel = Choice::template kernel<Operation>();
  forEachLaunch(context, operation.lattice, Choice::column, Choice::axis,
                [&](dim3 blocks, dim3 threads, Origin origin) {
                  kernel<<<blocks, threads, 0, cudaStream()>>>(operation, origin);
                });
}

inline constexpr int reduceColumn = 16;

template <class Operation>
__global__ void __launch_bounds__(blockThreads)
    reduceMaxKernel(const Operation operation, const Origin origin, unsigned long long* overall) {
  const Lattice& lattice = operation.lattice;
  const int3 start = columnStart<reduceColumn>(origin);
  decltype(operation.template compute<0>(Sample{})) own;
  for (auto& value : own.value) value = -INFINITY;
  const auto reduce = [&](auto inner) {
#pragma unroll 4
    for (int n = 0; n < reduceColumn; ++n) {
      // Looking at the last plane again changes no maximum, and leaves the loop without a branch.
      const int k = inner != 0 ? start.z + n : min(start.z + n, lattice.size[2] - 1);
      const auto result = operation.template compute<inner>(lattice.sample(start.x, start.y, k));
#pragma unroll
      for (int m = 0; m < own.count; ++m) own.value[m] = larger(own.value[m], result.value[m]);
    }
  };
  if (start.x < lattice.size[0] && start.y < lattice.size[1]) {
    constexpr int reach = Operation::reach;
    const int room = min(min(start.y, lattice.size[1] - 1 - start.y),
                         min(start.z, lattice.size[2] - start.z - reduceColumn));
    if (reach > 0 && room >= reach) {
      reduce(std::integral_constant<int, (reach > 0 ? 0b110 : 0)>());
    } else {
      reduce(std::integral_constant<int, 0>());
    }
  }
  const unsigned lane = (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
#pragma unroll
  for (int n = 0; n < own.count; ++n) {
    auto value = own.value[n];
    for (int distance = 16; distance > 0; distance /= 2)
      value = larger(value, __shfl_xor_sync(~0U, value, distance));
    const unsigned long long key = orderedBits(double(value));
    // A stale read only costs an atomic that changes nothing.
    if (lane == 0 && key > overall[n]) atomicMax(overall + n, key);
  }
}

/// Gives `launch` four running maxima on the card, and returns them afterwards.
std::array<double, 4> collectMaxima(Context& context, const std::function<void(unsigned long long*)>& launch);

template <class Operation>
std::array<double, 4> reduceMax(Context& context, const Operation& operation) {
  return collectMaxima(context, [&](unsigned long long* overall) {
    forEachLaunch(context, operation.lattice, reduceColumn, 2, [&](dim3 blocks, dim3 threads, Origin origin) {
      reduceMaxKernel<<<blocks, threads, 0, cudaStream()>>>(operation, origin, overall);
    });
  });
}

}  // namespace kinema::device

#define KINEMA_RUN_ON_DEVICE(...) template void run(Context&, const __VA_ARGS__&);
#define KINEMA_REDUCE_ON_DEVICE(...) template std::array<double, 4> reduceMax(Context&, const __VA_ARGS__&);
