#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "core/context.h"
#include "core/ranks.h"

namespace kinema {

enum class DeviceRequest { Auto, Cpu, Cuda };

/// In bytes; doubles, so that an absurd request cannot overflow.
struct MemoryNeed {
  double working = 0;  ///< the peak on the device, inputs and the frame being delivered included
  double frame = 0;    ///< one frame of output, which a GPU run also needs on the host
  /// What else the job needs and a GPU lacks, worded to follow "because"; empty if nothing.
  std::string obstacle{};
  /// For a job that can stream: the device memory of the thinnest slab, and the memory that stays on the
  /// host.
  double thinnestSlab = 0;
  double besideSlabs = 0;
  bool usesDouble = false;
};

struct DeviceChoice {
  Device* device = nullptr;    ///< where the state lives
  std::string description;     ///< the device's name, any note on slow Double, and why Auto skipped a GPU
  std::size_t spareBytes = 0;  ///< left within the limit once the need is met
  Streaming streaming{};
  /// For the device's MemoryPool::Ceiling: the user's limit, on top of what the pool had lent already.
  std::size_t ceilingBytes = SIZE_MAX;
};

/// A note to append to a card's name if Double is slow on it; else empty.
std::string noteOnDouble(const Device& device);

using FindCard = std::function<Device*(std::string& whyNone)>;

/// Picks the device before anything is allocated, or throws Error with the MiB needed and available.
/// `limitBytes` 0 means what is free. `dropCaches` is called before deciding that a job does not fit.
/// Collective: all ranks get the same kind of device, and the same spareBytes.
DeviceChoice chooseDevice(DeviceRequest request, std::size_t limitBytes,
                          const std::function<MemoryNeed(const Device&)>& needOn,
                          const std::function<void()>& dropCaches = {}, Ranks& ranks = oneRank(),
                          const FindCard& findCard = findGpu);

}  // namespace kinema
