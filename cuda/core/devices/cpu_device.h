#pragma once

#include <memory>

#include "core/device.h"

namespace kinema {

/// The CPU, with its memory from this pool.
std::unique_ptr<Device> makeCpuDevice(MemoryPool& pool);

}  // namespace kinema
