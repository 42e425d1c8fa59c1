#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "core/algorithms/scan.h"
#include "core/algorithms/sort.h"
#include "core/devices/cuda_calls.cuh"

namespace kinema::device {
namespace {

/// CUB's algorithms are called twice: with no scratch memory, they only say how much they need.
template <class Call>
void withScratch(Context& context, const char* activity, const Call& call) {
  std::size_t bytes = 0;
  checkCuda(call(nullptr, bytes), activity);
  const Buffer scratch = context.device().pool().allocate(bytes);
  checkCuda(call(scratch.as<void>(), bytes), activity);
}

}  // namespace

void radixSort(Context& context, Buffer& keys, Buffer& values, std::int64_t count, int keyBits) {
  const Buffer spareKeys = context.device().allocate<std::uint64_t>(count);
  const Buffer spareValues = context.device().allocate<std::int32_t>(count);
  cub::DoubleBuffer<std::uint64_t> keyPair(keys.as<std::uint64_t>(), spareKeys.as<std::uint64_t>());
  cub::DoubleBuffer<std::int32_t> valuePair(values.as<std::int32_t>(), spareValues.as<std::int32_t>());
  withScratch(context, "sorting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keyPair, valuePair, int(count), 0, keyBits,
                                           cudaStream());
  });
  if (keyPair.selector != 0) keys = spareKeys;
  if (valuePair.selector != 0) values = spareValues;
}

void exclusiveScan(Context& context, std::uint32_t* counts, std::int64_t size) {
  withScratch(context, "counting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, counts, counts, int(size), cudaStream());
  });
}

}  // namespace kinema::device
