// Transfers between the host and a device, which skip the copy when the device is the CPU.
#pragma once

#include <cstdint>

#include "core/device.h"

namespace kinema {

// These two give the buffer itself on the CPU, so nothing may write to the result.

inline Buffer readableOnHost(Device& device, const Buffer& onDevice) {
  return device.isGpu() ? device.download(onDevice) : onDevice;
}

inline Buffer readableOnDevice(Device& device, const Buffer& onHost) {
  return device.isGpu() ? device.uploadBytes(onHost.as<void>(), onHost.bytes()) : onHost;
}

/// A copy of all of a buffer.
template <class T>
std::vector<T> listOnHost(Device& device, const Buffer& list) {
  const Buffer onHost = readableOnHost(device, list);
  return {onHost.as<T>(), onHost.as<T>() + onHost.bytes() / sizeof(T)};
}

/// A buffer of `valueAt(index)` for each index below `count`, which is called from several threads.
template <class T, class ValueAt>
Buffer uploadEach(Device& device, std::int64_t count, const ValueAt& valueAt) {
  const auto fill = [&](std::int64_t first, std::int64_t length, void* const* planes) {
    for (std::int64_t n = 0; n < length; ++n) static_cast<T*>(planes[0])[n] = valueAt(first + n);
  };
  return device.upload(1, count, sizeof(T), fill).front();
}

}  // namespace kinema
