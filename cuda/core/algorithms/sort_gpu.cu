#include "core/algorithms/sort_gpu.h"

#include <cub/device/device_radix_sort.cuh>

#include "core/devices/cuda_calls.cuh"

namespace kinema::device {

void radixSort(Context& context, Buffer& keys, Buffer& values, std::int64_t count) {
  const Buffer spareKeys = context.device().allocate<std::uint64_t>(count);
  const Buffer spareValues = context.device().allocate<std::int32_t>(count);
  cub::DoubleBuffer<std::uint64_t> keyPair(keys.as<std::uint64_t>(), spareKeys.as<std::uint64_t>());
  cub::DoubleBuffer<std::int32_t> valuePair(values.as<std::int32_t>(), spareValues.as<std::int32_t>());
  std::size_t bytes = 0;
  const auto sortWith = [&](void* scratch) {
    checkCuda(
        cub::DeviceRadixSort::SortPairs(scratch, bytes, keyPair, valuePair, int(count), 0, 64, cudaStream()),
        "sorting");
  };
  sortWith(nullptr);  // only sets `bytes`
  const Buffer scratch = context.device().pool().allocate(bytes);
  sortWith(scratch.as<void>());
  if (keyPair.selector != 0) keys = spareKeys;
  if (valuePair.selector != 0) values = spareValues;
}

}  // namespace kinema::device
